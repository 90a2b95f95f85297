/**
 * What the runner keeps of a transaction for 13 months, since Pandora purges its runs within weeks: a file
 * `timeline-<YYYY-MM>/<agent name>.json` in the run store for each month, by UTC.
 */
import { DAY_MS } from './periods.ts';
import { type RunRecord, type RunVerdict, STATE_OF } from './run-record.ts';

export const TIMELINE_FOLDER = 'timeline-';
export const KEPT_MONTHS = 13;

export interface TimelineFile {
  v: 1;
  /** Oldest first. */
  stretches: Stretch[];
  /** How long the passed runs took, by the number of the day since 1970. */
  days: Record<string, Histogram>;
}

/** Runs with one result, each of which came before the one before it was overdue. */
export interface Stretch extends Pick<RunRecord, 'hours' | 'error'> {
  result: Result;
  /** The `at` of its first run, and of its last. */
  from: number;
  last: number;
  /** When the last run's result no longer holds, unless another run comes first. */
  until: number;
  runs: number;
  /** The `since` of its first run, which may know of a time that the reader has not loaded. */
  since?: number;
}

export type Result = 'up' | 'down' | Exclude<RunVerdict, 'passed' | 'flaky' | 'partial' | 'failed' | 'not-run'>;

/** How many runs fell into each class of times. A class is 2% wide, so its middle is within 1% of every time in it. */
export type Histogram = Record<string, number>;

const CLASS_RATIO = 1.02;
const MAX_ERROR_LENGTH = 200;

type Timed = Pick<RunRecord, 'at' | 'verdict'> & Partial<RunRecord>;

export function stretchOf({ at, verdict, since, hours, error }: Timed, until: number): Stretch {
  const state = STATE_OF[verdict];
  const result = state === 'unmeasured' ? (verdict as Result) : state;
  const gist = result === 'down' ? error?.trim().split('\n', 1)[0]?.slice(0, MAX_ERROR_LENGTH) : undefined;
  return { result, from: at, last: at, until, runs: 1, since, hours, error: gist?.toWellFormed() };
}

/** In order, with each that carries on the one before it joined to that. */
export function joined(stretches: readonly Stretch[]): Stretch[] {
  const all: Stretch[] = [];
  for (const next of stretches.toSorted((a, b) => a.from - b.from)) {
    const last = all.at(-1);
    if (last?.result !== next.result || last.hours !== next.hours || next.from > last.until) all.push({ ...next });
    else {
      last.runs += next.runs;
      last.error ??= next.error;
      if (next.since !== undefined) last.since = Math.min(last.since ?? next.since, next.since);
      if (next.last > last.last) Object.assign(last, { last: next.last, until: next.until });
    }
  }
  return all;
}

export function monthOf(at: number): string {
  return new Date(at).toISOString().slice(0, 7);
}

/** The file of the run's month, after that run. */
export function withRun(file: TimelineFile | undefined, run: Timed & { until: number }): TimelineFile {
  const days = { ...file?.days };
  if (STATE_OF[run.verdict] === 'up' && run.ms !== undefined) {
    const [day, kind] = [
      Math.floor(run.at / DAY_MS),
      Math.round(Math.log(Math.max(1, run.ms)) / Math.log(CLASS_RATIO)),
    ];
    days[day] = { ...days[day], [kind]: (days[day]?.[kind] ?? 0) + 1 };
  }
  return { v: 1, stretches: joined([...(file?.stretches ?? []), stretchOf(run, run.until)]), days };
}

/** Each class's time in milliseconds, and how many runs took it. */
export function timesIn(histograms: readonly Histogram[]): [ms: number, runs: number][] {
  const sums = new Map<string, number>();
  for (const histogram of histograms) {
    for (const [kind, runs] of Object.entries(histogram)) sums.set(kind, (sums.get(kind) ?? 0) + runs);
  }
  return [...sums].map(([kind, runs]) => [CLASS_RATIO ** Number(kind), runs]);
}
