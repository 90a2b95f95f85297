import type { Frame } from '../../docker/protocol/frames.ts';
import { CODE_ID, USED_CODE_ANNOTATION } from '../../docker/protocol/one-time-codes.ts';
import type { Runtime } from '../backends/backend.ts';
import type { Fault } from '../fault.ts';
import type { PlannedJob } from '../plan/plan.ts';
import type { Journal } from './journal.ts';

/** What happened in a run, with no opinion on whose failure anything is. Its texts are not masked yet. */
export interface Observations {
  jobs: ObservedJob[];
  warnings: string[];
  /** What kept every job from starting. */
  fault?: Fault;
}

/** A job that ran, or the fault that kept it from starting. */
export type ObservedJob = { planned: PlannedJob } & ({ execution: Execution } | { fault: Fault });

/** What is known of a job once it is over, however it ended. */
export interface Execution {
  runtime: Omit<Runtime, 'job'>;
  journal: Journal;
  /** What the backend or the deadline threw. */
  fault?: Fault;
  exitCode?: number;
  /** The end of the output that was not frames. */
  stray: string;
  /** When it ended or was cut off, on the journal's clock. */
  endedAtMs: number;
  /** The time that the run was given, and how much of it went on waiting for a place. */
  totalMs: number;
  queuedMs: number;
}

/** Sees each frame once the journal has it. `location` is empty or absent for a task that names none. */
export type Observer = (frame: Frame, journal: Readonly<Journal>, location?: string, job?: PlannedJob) => void;

export function journalsOf({ jobs }: Observations): Journal[] {
  return jobs.flatMap((job) => ('execution' in job ? job.execution.journal : []));
}

/** The ids of the one-time codes that the tests were handed. */
export function codesUsedIn(observations: Observations): string[] {
  return journalsOf(observations)
    .flatMap(({ tests }) => [...tests.values()].flatMap(({ attempts }) => attempts))
    .flatMap(({ result }) => result?.annotations ?? [])
    .flatMap(({ type, description = '' }) =>
      type === USED_CODE_ANNOTATION && CODE_ID.test(description) ? description : [],
    );
}
