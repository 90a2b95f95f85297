/** A task's memory is read once, before its run, and written once, after it. */
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { TestName } from '../../runner/verdict/verdicts.ts';
import { agentOf, md5 } from '../report/identity.ts';
import { StateStore } from '../state/store.ts';
import type { Schedule } from '../task/schedule.ts';
import type { Task } from '../task/task.ts';
import { BASELINES, recallBaselines, type StoredBaseline } from './baselines.ts';
import { readTaskMemory } from './migrate.ts';
import { apart, type Claim, Ownership } from './ownership.ts';
import { sweep } from './sweep.ts';
import { type AgentMemory, newAgent, TASK_MEMORY, type TaskMemory } from './task-memory.ts';

/** What a task's earlier runs mean for this one. */
export interface Memory {
  /** Also holds what all tasks share: pinned host keys, used one-time codes and cached audits. */
  state: StateStore;
  /** Absent before the task's first run. */
  task?: TaskMemory;
  baselines: StoredBaseline[];
  /** What is remembered of a test, before its agent has been claimed. */
  of(test: TestName, redactor: Redactor): AgentMemory | undefined;
  /** Gives each test its agent. */
  claim<Name extends TestName>(tests: readonly Name[], redactor: Redactor): Promise<Claim<Name>[]>;
}

/** The parts of a memory that a run has changed. */
type Learnt = Partial<Pick<Memory, 'task' | 'baselines'>>;

type NamedTask = Pick<Task, 'name' | 'settings'>;

export async function recall(task: NamedTask, schedule: Schedule, state = new StateStore()): Promise<Memory> {
  const stored = await readTaskMemory(state, md5(task.name));
  const agents = new Map(stored?.agents.map((agent) => [agent.name, agent]));
  const ownership = new Ownership(task, schedule, agents, state);
  const under = (test: TestName, redactor: Redactor): AgentMemory | undefined =>
    agents.get(agentOf(test, task.settings.agent_prefix, redactor).name);
  return {
    state,
    task: stored,
    baselines: await recallBaselines(state, task.name),
    of: (test, redactor) => under(test, redactor) ?? under(apart(test, task.name, redactor), redactor),
    claim: (tests, redactor) => ownership.claim(tests, redactor),
  };
}

/** For a run that has no past and leaves none, such as one that somebody makes by hand to try a test. */
export function noMemory({ settings }: NamedTask, state = new StateStore()): Memory {
  return {
    state,
    baselines: [],
    of: () => undefined,
    claim: async (tests, redactor) =>
      tests.map((test) => ({ test, agent: newAgent(agentOf(test, settings.agent_prefix, redactor)) })),
  };
}

/** Stores what a run has learnt, if anything. Resolves to the warnings of all that the run did with the store. */
export async function storeMemory(
  { name }: NamedTask,
  { state }: Memory,
  { task, baselines }: Learnt,
): Promise<string[]> {
  if (task) await state.write(TASK_MEMORY, md5(name), task);
  if (baselines) await state.write(BASELINES, md5(name), baselines);
  await sweep(state, Date.now());
  return state.warnings;
}
