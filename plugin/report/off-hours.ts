import type { TaskMemory } from '../memory/task-memory.ts';
import { type Schedule, steadyInterval } from '../task/schedule.ts';
import type { Task } from '../task/task.ts';
import { nextOpening } from '../view/formats/active-hours.ts';
import type { Agent, Report } from './agent.ts';
import { alertTemplates, readyForAlerts } from './alerts.ts';
import { taskId } from './identity.ts';
import { inGroups } from './module-group.ts';
import { validityOf } from './next-run.ts';
import { withoutTest } from './without-test.ts';

/**
 * What to tell Pandora in place of a run, if the task is outside its active hours. That is nothing as a rule, since the
 * last run within them has said how long its results hold. Pure.
 */
export function offHoursReport(
  { name, hours, fault, settings }: Pick<Task, 'name' | 'hours' | 'fault' | 'settings'>,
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
  const told = (before?.agents ?? []).map((agent) => ({
    ...readyForAlerts(inGroups(withoutTest(agent, 'off-hours', stamp)), alertTemplates(settings)),
    intervalSeconds,
  }));
  const agents = isCovered ? [] : [...told, ...prolonged(before?.sent, told, intervalSeconds, nowMs)];
  const summary = {
    'Outside active hours': `No test runs until ${new Date(opening).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
  };
  return {
    report: { summary, info: [], agents, isOffHours: true },
    learnt: before && { ...before, endedAtMs: nowMs, hours, untilMs: isCovered ? before.untilMs : until },
  };
}

/** What to remember of a run's agents, in case the hours are set or changed before the next. */
export function withoutValues(agents: readonly Agent[]): Agent[] {
  const current = agents.filter(({ record }) => record?.verdict !== 'retired');
  return current.map(({ name, alias, modules }) => ({
    name,
    alias,
    // An asynchronous module never goes unknown.
    modules: modules.flatMap(({ description, status, ...module }) =>
      module.type === 'async_string' ? [] : { ...module, data: '' },
    ),
  }));
}

/**
 * The last run's other modules, with no value and a longer interval. Pandora counts two intervals from a module's last
 * value, and takes the interval from its agent, so they go under a second entry for that.
 */
function prolonged(sent: TaskMemory['sent'], told: readonly Agent[], fromNowSeconds: number, nowMs: number): Agent[] {
  if (!sent) return [];
  const intervalSeconds = fromNowSeconds + Math.ceil(Math.max(0, nowMs - sent.atMs) / 2000);
  return sent.agents.flatMap((agent) => {
    const fresh = told.find(({ name }) => name === agent.name)?.modules.map(({ name }) => name);
    const modules = agent.modules.filter(({ name }) => !fresh?.includes(name));
    return modules.length > 0 ? { ...agent, modules, intervalSeconds } : [];
  });
}
