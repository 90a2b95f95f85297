/** How a trial is going. The runner rewrites `trials/<id>.json` in the run store, and the editor polls it. */
import type { RunDetails } from './run-details.ts';
import type { RunRecord } from './run-record.ts';

export const TRIALS_FOLDER = 'trials';

/** What the console puts in a trial's macro: the trial's id, and the md5 of the task that it is a draft of. */
export const TRIAL_ID: RegExp = /^([0-9a-f]{32})(?: ([0-9a-f]{32}))?$/;

/** Every text has been redacted, and is plain. */
export interface TrialProgress {
  v: 1;
  /** When it was written, which is every few seconds while the runner lives. */
  at: number;
  /** The tests that have begun, each with the steps of its latest attempt. */
  tests: { title: string; steps: LiveStep[] }[];
  /** Present once the trial has ended. */
  results?: TrialResult[];
  warnings?: string[];
}

export interface LiveStep {
  title: string;
  depth: number;
  /** Absent while it runs. */
  ms?: number;
  failed?: boolean;
}

/** One test's, or the fault that kept all from running. */
export interface TrialResult {
  title: string;
  run: Pick<RunRecord, 'at' | 'verdict'> & Partial<RunRecord>;
  details?: RunDetails;
  /** A data URI. */
  screenshot?: string;
  /** The line of the test file at which it failed. */
  line?: number;
  /** What would find the element that the failing line could not. */
  locator?: string;
  annotations?: { type: string; description?: string }[];
}
