/** What the job's program tells the runner. Both come from one build, so it has no version. */

import type { EventsFrame } from './events.ts';
import type { FileFrame, SnapshotFrame } from './evidence.ts';
import type { Failure, ReportedError, WorkerNotes } from './failure.ts';
import type { HealthFrame } from './health.ts';
import type { HookFrame } from './hooks.ts';

/** Tests past this many are left out of a run's result. */
export const MAX_TESTS = 1000;

/** The longest screenshot, as a data URI, that Pandora is given: it stores every new one. */
export const MAX_SCREENSHOT_BYTES = 300_000;

/** The `id` under which a config's `globalSetup` is reported, as if it were a test. */
export const GLOBAL_SETUP = 'globalSetup';

/** How long a job may go on with no test running, as in `globalSetup` or while it loads the files. */
export const MAX_IDLE_MS = 300_000;

/**
 * Whether an attempt that is stopped after `ranMs` has had its time: its own timeout, or half the run's. Before that it
 * says nothing of its site, and one hung site must not take healthy ones down.
 */
export function hadItsTime(ranMs: number, timeoutMs: number, runMs: number): boolean {
  return ranMs >= Math.min(timeoutMs || Number.POSITIVE_INFINITY, runMs / 2);
}

export type Frame =
  | { type: 'hello'; node: string }
  /** Sent every second, so that a test that hangs can be told from a worker that does. */
  | { type: 'alive'; load?: Load }
  | { type: 'plan'; playwright: string; tests: PlannedTest[]; total: number }
  /** A test waits for its permit. */
  | { type: 'ask'; id: string }
  | { type: 'begin'; id: string }
  /** A step began or ended. `index` counts the steps of the attempt. */
  | { type: 'step'; id: string; index: number; step: ReportedStep }
  | ({ type: 'where'; id: string } & AttemptStage)
  | { type: 'result'; id: string; expectedStatus: Status; result: ReportedResult }
  | { type: 'screenshot'; id: string; attempt: number; uri: string }
  /** The entry of Playwright's JSON report, which overrides what earlier frames said. */
  | { type: 'record'; id: string; expectedStatus: Status; results: Pick<ReportedResult, 'status' | 'duration'>[] }
  /** An error from work that a test left running, which came after that test's result. */
  | { type: 'stray'; id: string; error: ReportedError; failure: Failure }
  /** An error outside any test. */
  | { type: 'error'; error: ReportedError; failure?: Failure }
  | { type: 'warning'; message: string }
  | HealthFrame
  | HookFrame
  | EventsFrame
  | SnapshotFrame
  | FileFrame
  | JobEnd;

/** What a job asks of its worker, by which the engine's queue lets other runs start. */
export interface Load {
  /** The cores that the container used or waited for since the last such frame. Absent if the kernel keeps no account. */
  cores?: number;
  /** The memory that the whole worker has available. */
  freeMb: number;
}

export interface AttemptStage {
  /** The hook or fixture that an attempt is in, if any. */
  where?: string;
  /** That is Playwright starting the browser or opening a page, in which the site has no part. */
  opening?: boolean;
}

export interface JobEnd {
  type: 'end';
  reason: 'finished' | 'deadline' | 'stopped';
  /** The deadline was that of `MAX_IDLE_MS`, and not the run's. */
  idle?: boolean;
  /** The end of what Playwright printed outside its tests. */
  output: string;
  /** Set when the program itself could not do its part. */
  fault?: { kind: 'image' | 'proxy' | 'internal'; message: string; remedy: string };
}

export type Status = 'passed' | 'failed' | 'timedOut' | 'skipped' | 'interrupted';

export interface PlannedTest {
  id: string;
  /** Playwright's project name, empty when there is only the default one. */
  project: string;
  /** Another of the config's projects runs the same test. */
  inSeveralProjects?: boolean;
  /** The same for all the tests of a serial group. */
  serial?: string;
  /** Relative to where Playwright starts. */
  file: string;
  /** The titles of the `describe` blocks, then the test's. */
  titles: string[];
  tags?: string[];
  expectedStatus: Status;
  annotations: Annotation[];
  timeoutMs: number;
  retries: number;
  /** The names of the files that its own body writes. One that is computed is empty. */
  writes?: string[];
}

/** One attempt at a test. Keys that Playwright's JSON report also has keep its names and its milliseconds. */
export interface ReportedResult extends WorkerNotes {
  status: Status;
  duration: number;
  /** Negative when no worker ever took the test. */
  workerIndex: number;
  errors: ReportedError[];
  /** Absent if it passed. */
  failure?: Failure;
  annotations: Annotation[];
  attachments: { name: string; contentType: string; path?: string }[];
  /** stdout and stderr, as they came. */
  output: string;
  /** When the body ended or was given up on, counted like a step's `startMs`. */
  bodyEndMs: number;
  /** The hook or fixture in which the first error arose. */
  failedIn?: string;
  /** Its time went on Playwright's own fixtures, and not on the site. */
  neverBegan?: boolean;
  /** Its worker was ended, because it was blocked and could not notice this timeout. */
  ignoredTimeoutMs?: number;
  /** Steps past the bound were not sent. */
  stepsCut?: boolean;
}

export interface ReportedStep {
  title: string;
  /** 0 for a step written directly in the test's body. */
  depth: number;
  /** Since the attempt began. */
  startMs: number;
  /** -1 until it ends. */
  duration: number;
  error?: ReportedError;
  skipped?: boolean;
  /** It is inside `expect.toPass` or `expect.poll`, so a later step of its name may be another try. */
  retried?: boolean;
}

export interface Annotation {
  type: string;
  description?: string;
}

/** Ends the nonce on a line that more lines of the same frame follow, and on a frame's last line. */
export const MORE = '+';
export const LAST = '.';

/** Keeps a line within PIPE_BUF, so that no other writer to the same pipe can land inside it. */
const BYTES_PER_LINE = 2952;

/** A frame as ASCII lines. Each starts with a line break too, in case another writer left a line open. */
export function* frameLines(nonce: string, frame: Frame): Generator<string> {
  const bytes = Buffer.from(JSON.stringify(frame));
  for (let start = 0; start < bytes.length; start += BYTES_PER_LINE) {
    const end = start + BYTES_PER_LINE;
    yield `\n${nonce}${end < bytes.length ? MORE : LAST}${bytes.toString('base64', start, end)}\n`;
  }
}
