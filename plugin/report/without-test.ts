import type { AgentMemory } from '../memory/task-memory.ts';
import type { Agent } from './agent.ts';
import { runnerStatus } from './agents-for.ts';
import { type Stamp, withRunRecord } from './run-record.ts';

/** So long that what a retired test last sent never goes unknown, which would raise the alert for a silent monitor. */
const RETIRED_INTERVAL_SECONDS = 10 * 365 * 86_400;

const NO_TEST = {
  'off-hours': "No test runs outside the task's active hours.",
  retired: 'The task no longer has this test.',
};

/** An agent with only a record and `Runner status`, which say why no test ran. Its other modules keep their values. */
export function withoutTest(
  { name, alias, streak, tags }: AgentMemory,
  verdict: keyof typeof NO_TEST,
  stamp: Stamp,
): Agent {
  const intervalSeconds = verdict === 'retired' ? RETIRED_INTERVAL_SECONDS : undefined;
  const agent = { name, alias, intervalSeconds, modules: [{ ...runnerStatus([]), description: NO_TEST[verdict] }] };
  return withRunRecord(agent, { verdict, attempts: 0, phases: [] }, { ...stamp, tags }, streak).agent;
}
