import type { TaskMemory } from '../memory/task-memory.ts';
import { type Schedule, steadyInterval } from '../task/schedule.ts';
import type { Task } from '../task/task.ts';
import { nextOpening } from '../view/formats/active-hours.ts';
import type { Report } from './agent.ts';
import { taskId } from './identity.ts';
import { validityOf } from './next-run.ts';
import { withoutTest } from './without-test.ts';

/**
 * What to tell Pandora in place of a run, if the task is outside its active hours. That is nothing as a rule, since the
 * last run within them has said how long its results hold. Pure.
 */
export function offHoursReport(
  { name, hours, fault }: Pick<Task, 'name' | 'hours' | 'fault'>,
  before: TaskMemory | undefined,
  schedule: Schedule,
  nowMs: number,
): { report: Report; learnt?: TaskMemory } | undefined {
  // A mistake in the task is reported at once, to whoever has just made it.
  const opening = hours && !fault ? nextOpening(hours, nowMs) : nowMs;
  if (opening === nowMs) return undefined;

  const { until, intervalSeconds } = validityOf(nowMs, 0, schedule, hours);
  const isCovered = before?.hours === hours && (before?.untilMs ?? 0) > opening;
  const stamp = {
    at: nowMs,
    began: nowMs,
    task: taskId(name),
    interval: steadyInterval(schedule),
    cron: schedule.cron,
    hours,
    until,
  };
  const agents = (isCovered ? [] : (before?.agents ?? [])).map((agent) => withoutTest(agent, 'off-hours', stamp));
  const summary = {
    'Outside active hours': `No test runs until ${new Date(opening).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
  };
  return {
    report: { summary, info: [], agents: agents.map((agent) => ({ ...agent, intervalSeconds })) },
    learnt: before && { ...before, endedAtMs: nowMs, hours, untilMs: isCovered ? before.untilMs : until },
  };
}
