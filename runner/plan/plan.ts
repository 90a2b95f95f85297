import type { PlannedTest } from '../../docker/protocol/frames.ts';
import type { Forward, JobOptions, JobSpec } from '../../docker/protocol/job-spec.ts';
import type { Fault } from '../fault.ts';
import type { TestFiles } from '../source/source.ts';
import type { Job } from './job.ts';

/** The jobs of one run. A pasted file is a plan of one job. Disposing of it removes what was fetched for it. */
export interface Plan extends PlannedJobs, AsyncDisposable {
  /** Absent if the source could not be fetched. */
  files?: TestFiles;
  /** Why there is no job. */
  fault?: Fault;
  /** The parts of each test's full title, as far as they are sure without running anything. */
  staticTitles(): Promise<string[][]>;
}

export interface PlannedJobs {
  jobs: PlannedJob[];
  warnings: string[];
}

export interface PlannedJob extends Job {
  /** Names the job to people, and is unique in its plan. */
  label: string;
  /** The parts of a test's full title, from which its agent gets its name. */
  titleParts(test: PlannedTest): string[];
  /** What stands before a file's own path in those titles, such as `apps/shop/`. */
  titleFolder?: string;
}

/** What a task and its command ask of a run. */
export interface PlanRequest extends Pick<JobSpec, 'env' | 'network'>, PlanFlags {
  /** Why the task cannot run. Its tests are still read, so that their agents can be told. */
  fault?: Fault;
  image: string;
  options: JobOptions;
  /** Those of `options.overrides` that win over a project's own config. */
  projectOverrides: JobOptions['overrides'];
  shards: number;
  /** The only test files of a project to run. Absent means all. */
  files?: string[];
  /** Chooses tests by tag or title, as Playwright's `--grep` does. */
  grep?: string;
  /** The only ones of a config's Playwright projects to run. Absent means all. */
  projectNames?: string[];
  /** The config file to run by, from the folder that was named. Absent means each project's usual one. */
  config?: string;
}

/** What only a command line can ask for. */
export interface PlanFlags {
  /** More arguments for `playwright test`. */
  args?: string[];
  /** Which of a folder's projects to run. Absent means all. */
  projectDirs?: string[];
  /** Starts the detected dev server of a project whose config has none. */
  serve?: boolean;
  forwards?: Forward[];
}

/** Plans one kind of `TestFiles`. */
export interface Planner extends Pick<Plan, 'staticTitles'> {
  /** Throws a `Fault` for tests that cannot run. */
  jobs(): PlannedJobs;
}

/** What a single test file is called in its job. Pandora hands it over under a name with no `.ts`. */
export const PASTED_TEST = 'task.spec.ts';
