import type { Frame } from '../../docker/protocol/frames.ts';
import type { Deadline } from '../deadline.ts';
import type { Job } from '../plan/job.ts';
import type { JobFile } from '../source/job-file.ts';

/** Somewhere that jobs run. Nothing outside this folder asks which one it is. Every method rejects with a `Fault`. */
export interface Backend extends AsyncDisposable {
  /** How many jobs of one run may go side by side. */
  readonly width: number;
  /** Reaches the worker, and refuses settings with which no job could run there. It comes before all but `check`. */
  connect(): Promise<void>;
  /** Resolves once the worker has answered. */
  ping(): Promise<void>;
  /** Gives a job its project's dependencies. */
  install(job: Job): Promise<Runtime>;
  /** Delivers the folder, starts the program and streams its output. Resolves once nothing of the job is left. */
  run(job: Job, session: Session): Promise<Exit>;
  /** Adds a file to the folder of a job that is running. Absent if there is no way in. */
  hand?(job: Job, file: JobFile): Promise<void>;
  /** Connects, and tries each link on the way to the browser. */
  check(tryLink: TryLink): Promise<void>;
  /**
   * Removes what it keeps between runs for these jobs, or for the whole task. It never rejects, since what is kept also
   * removes itself when idle.
   */
  release(jobs?: readonly Job[]): Promise<void>;
}

/** A job that is ready to run, and what the wording of its faults needs to know. */
export interface Runtime {
  job: Job;
  /** Where the browser should be, as in `image x` or `this machine`. */
  place: string;
  memoryLimitMb?: number;
  /** The image whose browsers match the Playwright that was installed, if the job runs on another. */
  matchingImage?: string;
  /** The version that the project asks for, if it gets the image's Playwright instead. */
  wantedPlaywright?: string;
  /** The project's files that were left out because they are Git LFS pointers. */
  lfsPointers?: string[];
}

/** The runner's side of one job. */
export interface Session {
  nonce: string;
  deadline: Deadline;
  /** Takes the program's stdout. */
  onOutput(chunk: Buffer): void;
  /** Takes the program's stderr, which only explains a program that could not start. */
  onErrorOutput(chunk: Buffer): void;
  /** Has `listener` called with each of the job's frames. */
  watch(listener: (frame: Frame) => void): void;
  /** The job had to wait this long for a place. */
  onQueued(waitedMs: number): void;
  /** The job runs, but not quite as it was asked to. */
  onWarning(message: string): void;
}

export interface Exit {
  /** The program's exit code, where the backend learnt it. */
  code?: number;
}

/** Tries one link and shows the finding. Rethrows a failure, since the links after it depend on it. */
export type TryLink = <T>(link: string, attempt: () => Promise<T>, finding: (found: T) => string) => Promise<T>;
