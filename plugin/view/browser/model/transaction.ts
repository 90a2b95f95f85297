import type { Period } from '../../formats/periods.ts';
import { overdueAt, RUN_RECORD_MARKER, type RunVerdict } from '../../formats/run-record.ts';
import { joined, type Stretch, stretchOf } from '../../formats/timeline-file.ts';
import type { Agent } from './answers.ts';
import { latestFromModules, moduleOf, SAME_RUN_MS, STORED_WITHIN_MS } from './from-modules.ts';
import { type Run, readRecord, stateOf } from './run.ts';
import { type Timeline, timelineOf } from './timeline.ts';

/** What the page says of a transaction, the most urgent first. */
export const CONDITIONS = {
  down: 'Down',
  fault: 'Monitor fault',
  stale: 'No recent data',
  suspended: 'Suspended',
  changed: 'Up, but changed',
  flaky: 'Flaky',
  skipped: 'Skipped',
  up: 'Up',
  maintenance: 'Maintenance',
  'off-hours': 'Outside its hours',
  paused: 'Paused',
  disabled: 'Disabled',
  retired: 'Retired',
} as const;

export type Condition = keyof typeof CONDITIONS;

export const VERDICTS: Record<RunVerdict, { label: string; condition: Condition }> = {
  passed: { label: 'Passed', condition: 'up' },
  flaky: { label: 'Passed on a retry', condition: 'flaky' },
  partial: { label: 'Failed in some locations', condition: 'flaky' },
  failed: { label: 'Failed', condition: 'down' },
  'not-run': { label: 'Not run', condition: 'down' },
  skipped: { label: 'Skipped', condition: 'skipped' },
  fault: { label: 'Monitor fault', condition: 'fault' },
  'off-hours': { label: 'Outside its hours', condition: 'off-hours' },
  retired: { label: 'Retired', condition: 'retired' },
};

export interface Transaction {
  agent: Agent;
  title: string;
  /** At the end of the timeline. */
  condition: Condition;
  since?: number;
  latest?: Run;
  timeline: Timeline;
}

/** What is known of a transaction before its latest run, oldest first. */
export interface EarlierRuns {
  runs: readonly Run[];
  /** From the runner's timeline files. */
  stretches: readonly Stretch[];
}

/** With no past, its timeline has only the moment before `now`. */
export function transactionOf(agent: Agent, now: number, past?: EarlierRuns, period?: Period): Transaction {
  const title = agent.alias.replace(/^Playwright - /, '') || agent.name;
  const { latest, heardAt } = latestRun(agent);
  // The earliest of the clocks, so that neither a late delivery nor a runner's fast clock makes old data look new.
  const stretches = latest
    ? stretchesUpTo(latest, Math.min(latest.at, heardAt + SAME_RUN_MS, now - 1), agent, past)
    : [];
  const timeline = timelineOf(stretches, agent, period ?? { from: Math.min(latest?.at ?? now, now - 1), to: now });
  const { state = 'stale', since } = timeline.spans.at(-1) ?? {};
  const known = { agent, title, latest, timeline };
  // A scheduled downtime may be what disabled it.
  if (agent.disabled && state !== 'maintenance' && state !== 'retired') return { ...known, condition: 'disabled' };
  if (state !== 'up' || !latest) return { ...known, condition: state, since };
  return { ...known, condition: latest.changed ? 'changed' : VERDICTS[latest.verdict].condition, since };
}

/** Whether its latest result no longer says how the site is, and so must not look healthy. */
export function isOutdated({ condition }: Pick<Transaction, 'condition'>): boolean {
  return !['down', 'fault', 'changed', 'flaky', 'skipped', 'up'].includes(condition);
}

/** Ends with the latest run that Pandora has, as of `endedAt`: the runner's files may know of one that never arrived. */
function stretchesUpTo(latest: Run, endedAt: number, agent: Agent, past?: EarlierRuns): Stretch[] {
  const interval = latest.interval ?? agent.interval;
  const kept = (past?.stretches ?? [])
    .filter(({ from }) => from < endedAt)
    .map((stretch) => (stretch.last < endedAt ? stretch : { ...stretch, last: endedAt - 1, runs: stretch.runs - 1 }));
  const isKept = ({ at, rebuilt }: Run): boolean =>
    kept.some(({ from, last }) => at >= from && at <= last + (rebuilt ? STORED_WITHIN_MS : 0));
  const others = (past?.runs ?? []).filter((run) => run.at < endedAt && !isKept(run));
  return joined([
    ...kept,
    ...others.map((run) => stretchOf(run, overdueAt(run, interval))),
    stretchOf({ ...latest, at: endedAt }, overdueAt(latest, interval) - (latest.at - endedAt)),
  ]);
}

/** A record that cannot be read, or that the modules have moved on from, gives way to them. */
function latestRun(agent: Agent): { latest?: Run; heardAt: number } {
  const module = moduleOf(agent, RUN_RECORD_MARKER);
  const recorded = module && readRecord(module.value);
  const newestAt = Math.max(...['wux:global_status', 'pw:runner_status'].map((kind) => moduleOf(agent, kind)?.at ?? 0));
  if (!recorded || module.at < newestAt - SAME_RUN_MS) return { latest: latestFromModules(agent), heardAt: newestAt };
  if (recorded.other) return { latest: recorded, heardAt: module.at };

  // The runner remembers no other state, and perhaps nothing at all. Pandora knows when the status last changed.
  const { since = Infinity, ...rebuilt } = latestFromModules(agent) ?? recorded;
  const isOlder = stateOf(rebuilt) === stateOf(recorded) && since < (recorded.since ?? 0) - SAME_RUN_MS;
  return { latest: isOlder ? { ...recorded, since } : recorded, heardAt: module.at };
}
