import type { EventLog } from '../../docker/protocol/events.ts';
import { MAX_SNAPSHOTS, type Snapshot } from '../../docker/protocol/evidence.ts';
import type { Failure, ReportedError } from '../../docker/protocol/failure.ts';
import {
  type AttemptStage,
  type Frame,
  GLOBAL_SETUP,
  type JobEnd,
  MAX_IDLE_MS,
  type PlannedTest,
  type ReportedResult,
  type ReportedStep,
  type Status,
} from '../../docker/protocol/frames.ts';
import type { HealthReport } from '../../docker/protocol/health.ts';
import { HOOKS, type HooksHeld } from '../../docker/protocol/hooks.ts';

export interface JournalTest {
  planned: PlannedTest;
  expectedStatus: Status;
  attempts: JournalAttempt[];
}

export interface JournalAttempt extends AttemptStage {
  /** On the runner's clock. */
  beganAtMs: number;
  steps: ReportedStep[];
  /** Absent while it runs, and for good if the run is cut off. */
  result?: ReportedResult;
  /** The changes to its event log, as they came. */
  events: Partial<EventLog>[];
  screenshot?: string;
  snapshots?: Snapshot[];
  health?: HealthReport;
  /** The first error of work that it left running. */
  stray?: { error: ReportedError; failure: Failure };
}

export type EndedAttempt = JournalAttempt & { result: ReportedResult; log?: EventLog };

const SETUP: PlannedTest = {
  id: GLOBAL_SETUP,
  project: '',
  file: '',
  titles: [GLOBAL_SETUP],
  expectedStatus: 'passed',
  annotations: [],
  timeoutMs: MAX_IDLE_MS / 2,
  retries: 0,
};

/** Everything that a job's frames have said so far, by test. */
export class Journal {
  readonly tests = new Map<string, JournalTest>();
  /** The config's `globalSetup`, with no attempt if there is none. */
  readonly setup: JournalTest = { planned: SETUP, expectedStatus: 'passed', attempts: [] };
  readonly errors: ReportedError[] = [];
  /** What the first of those errors says. */
  failure?: Failure;
  readonly warnings = new Set<string>();
  /** The ids of the tests that asked for a permit, and so may have begun. */
  readonly asked = new Set<string>();
  readonly hooks: HooksHeld = {};
  /** Set once the program has started. */
  node?: string;
  /** Set once the test files have loaded. */
  playwright?: string;
  /** How many tests Playwright found, which may be more than were planned. */
  total = 0;
  /** Playwright got as far as writing its report. */
  recorded = false;
  /** Of the time since the last attempt ended. */
  health: HealthReport = {};
  end?: JobEnd;
  firstFrameAtMs = 0;
  lastFrameAtMs = 0;

  add(frame: Frame, nowMs: number): void {
    if (this.end) return;
    this.lastFrameAtMs = nowMs;
    switch (frame.type) {
      case 'hello':
        this.node = frame.node;
        this.firstFrameAtMs = nowMs;
        break;
      case 'jobHealth':
        this.health = frame.report;
        break;
      case 'plan':
        this.playwright = frame.playwright;
        // After a failed `globalSetup` there are two listings, one of them empty.
        this.total = Math.max(this.total, frame.total);
        for (const planned of frame.tests)
          this.tests.set(planned.id, { planned, expectedStatus: planned.expectedStatus, attempts: [] });
        break;
      case 'ask':
        this.asked.add(frame.id);
        break;
      case 'hook':
        if (Object.hasOwn(HOOKS, frame.hook)) this.hooks[frame.hook] = frame.held && this.hooks[frame.hook] !== false;
        break;
      case 'error':
        this.errors.push(frame.error);
        this.failure ??= frame.failure;
        break;
      case 'warning':
        this.warnings.add(frame.message);
        break;
      case 'alive':
      case 'file':
        break;
      case 'end':
        this.end = frame;
        break;
      default: {
        this.recorded ||= frame.type === 'record';
        const test = frame.id === GLOBAL_SETUP ? this.setup : this.tests.get(frame.id);
        if (test) addToTest(test, frame, nowMs);
      }
    }
  }
}

function addToTest(test: JournalTest, frame: Extract<Frame, { id: string }>, nowMs: number): void {
  const attempt = test.attempts['attempt' in frame ? frame.attempt : test.attempts.length - 1];
  if (frame.type === 'begin') test.attempts.push({ beganAtMs: nowMs, steps: [], events: [] });
  if (frame.type === 'result' || frame.type === 'record') test.expectedStatus = frame.expectedStatus;
  if (!attempt) return;
  switch (frame.type) {
    case 'step':
      if (frame.index >= 0 && frame.index <= attempt.steps.length) attempt.steps[frame.index] = frame.step;
      break;
    case 'snapshot':
      attempt.snapshots = [...(attempt.snapshots ?? []).slice(-MAX_SNAPSHOTS), frame.snapshot];
      break;
    case 'events':
      attempt.events.push(frame.changes);
      break;
    case 'where':
      attempt.where = frame.where;
      attempt.opening = frame.opening;
      break;
    case 'result':
      attempt.result = { ...frame.result };
      break;
    case 'screenshot':
      attempt.screenshot = frame.uri;
      break;
    case 'stray':
      attempt.stray ??= frame;
      break;
    case 'health':
      attempt.health = frame.report;
      break;
    case 'record':
      for (const [index, { result }] of test.attempts.entries()) {
        // The report also calls an attempt skipped that ended only after it was written, as under `globalTimeout`.
        if (result && frame.results[index]?.status !== 'skipped') Object.assign(result, frame.results[index]);
      }
  }
}
