/**
 * What the `Run record` module holds: one run of one transaction, as JSON. Pandora stores a value only when it changes
 * and keeps no history of descriptions, so a run cannot be put together again from the other modules.
 *
 * Keys may be added without a new version, and so may causes and kinds of fault. Every text has been redacted, and is
 * plain: a reader must escape it. `v`, `at`, `verdict`, `ms`, `since` and `until` come first and in that order, and
 * `interval` follows `task`, so that a query need read only the start.
 */
export interface RunRecord {
  v: typeof RUN_RECORD_VERSION;
  /** When the run ended, in epoch milliseconds by the runner's clock. It identifies the run. */
  at: number;
  verdict: RunVerdict;
  /** The test's own time. Absent if it did not run, or was not timed. */
  ms?: number;
  /** The `at` of the first run in this state. Runs that were not measured do not interrupt `up` or `down`. */
  since: number;
  /** When the next run is overdue, and this result no longer holds. Absent from the records of version 1.0.0. */
  until?: number;
  /**
   * The last measured run in another state. Absent if the runner remembers none, and the state may then be older than
   * `since`.
   */
  other?: RunReference;
  /** When the run began, in epoch milliseconds. */
  began: number;
  /** The md5 of the task's id. */
  task: string;
  /** Seconds between scheduled runs. Absent for a task that is run by hand or by cron. */
  interval?: number;
  /** The expression of a task that runs by cron. */
  cron?: string;
  /** The task's active hours, as `normalHours` returns them. */
  hours?: string;
  /** Playwright's tags of the test, each with its `@`. */
  tags?: string[];
  /** The cause of a failure. Tests that fail for one cause have one `key`. */
  culprit?: { key: string; text: string };
  /** What `What changed` warns of, in a run that passed. */
  changed?: string;
  /** The commit that the test came from, for a project in git. */
  commit?: string;
  /** What `Failure cause` holds, or the kind of a fault. */
  cause?: string;
  /** Why it failed or was not measured, the gist on the first line. For a flaky test, its first error. */
  error?: string;
  /** The phase in which that error arose. Empty if a phase failed but the error arose in none. Version 1.0.0 lacks it. */
  step?: string;
  /** What to do about a fault. */
  remedy?: string;
  attempts: number;
  /** In order. Those that a failure kept it from reaching come last. */
  phases: RecordedPhase[];
  /** Page metrics, by the names in `PAGE_MEASURES`. */
  page?: Record<string, number>;
  /** The test's own metrics. */
  metrics?: Record<string, number | string>;
  /** What else went wrong in the page during a run that failed. */
  clues?: { failedRequests?: string[]; consoleErrors?: string[] };
  /** Whether `Last error screenshot` got a picture in this run. */
  screenshot?: true;
  /** For a task with locations: the one that `ms` and `phases` come from, and each that took part or was out. */
  from?: string;
  locations?: RecordedLocation[];
  /** Whether anything was shortened or left out to keep to `MAX_RECORD_BYTES`. */
  cut?: true;
}

export interface RecordedPhase {
  name: string;
  /** Absent if it passed. */
  status?: 'failed' | 'skipped' | 'unreached';
  /** Milliseconds from the start of the test. Absent, like `ms`, if it did not run or was not timed. */
  start?: number;
  ms?: number;
}

/** Its `error` is only the gist. */
export interface RecordedLocation extends Pick<RunRecord, 'verdict' | 'ms' | 'error'> {
  name: string;
}

export type RunReference = Pick<RunRecord, 'at' | 'verdict'>;

/**
 * `flaky` passed on a retry, `partial` failed in too few locations to count, `not-run` was prevented by an earlier
 * failure, and `fault` is the monitor's own. No test ran for `off-hours`, nor for `retired`, which is the last record
 * of a test that was renamed or removed.
 */
export type RunVerdict = keyof typeof STATE_OF;

export type RunState = (typeof STATE_OF)[RunVerdict];

/** `up` and `down` are the 1 and 0 of `Global status`, which an `unmeasured` run does not send. */
export const STATE_OF = {
  passed: 'up',
  flaky: 'up',
  partial: 'up',
  failed: 'down',
  'not-run': 'down',
  skipped: 'unmeasured',
  fault: 'unmeasured',
  'off-hours': 'unmeasured',
  retired: 'unmeasured',
} as const;

export const RUN_RECORD_VERSION = 1;
export const RUN_RECORD_MODULE = 'Run record';
export const RUN_RECORD_MARKER = 'pw:run';
export const MAX_RECORD_BYTES = 8000;

/** For a run to start, end and be stored. */
const GRACE_MS = 60_000;

/** When a result no longer holds. Pandora allows two intervals, each counted from the end of the run before. */
export function overdueAt(run: Pick<RunRecord, 'at' | 'ms' | 'until' | 'interval'>, usualInterval: number): number {
  return run.until ?? Math.round(run.at + 2 * (run.interval ?? usualInterval) * 1000 + (run.ms ?? 0) + GRACE_MS);
}

/** Undefined for a text that is not a record of this version. */
export function parseRunRecord(json: string): RunRecord | undefined {
  try {
    const record = JSON.parse(json) as RunRecord;
    const known = record.v === RUN_RECORD_VERSION && Object.hasOwn(STATE_OF, record.verdict);
    return known && Number.isFinite(record.at) && Array.isArray(record.phases) ? record : undefined;
  } catch {
    return undefined;
  }
}
