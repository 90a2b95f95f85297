import { JOB, type JobSpec } from '../../docker/protocol/job-spec.ts';
import type { Project } from '../analysis/discover/project.ts';
import type { JobFile } from '../source/job-file.ts';
import { PROGRAMS } from './programs.ts';

/** A folder and the way to run Playwright in it. The backend adds the programs and `job.json` when it delivers it. */
export interface Job {
  image: string;
  /** Tells apart the jobs of a run that has several. */
  part?: string;
  /** The user's files. The jobs of one folder share this list, which may be long. */
  files: readonly JobFile[];
  /** Our own files, which replace any of the user's at the same path. */
  generated: JobFile[];
  /** The project whose dependencies it needs. */
  needs?: Needs;
  spec: Omit<JobSpec, 'nonce' | 'budgetMs' | 'modules'>;
}

export interface Needs {
  /** The folder of this machine that `project`'s paths start from. */
  root: string;
  /** What names that folder from run to run. */
  origin: string;
  project: Project;
  /** Links to the `node_modules` folders that the project has on this machine. */
  modules: readonly JobFile[];
  /** The files that were left out because they are Git LFS pointers. */
  lfsPointers: string[];
}

/** Everything in the job's folder. `job.json` comes last, so that the budget starts once the rest has arrived. */
export function* folderOf(job: Job, late: () => Pick<JobSpec, 'nonce' | 'budgetMs' | 'modules'>): Generator<JobFile> {
  yield* PROGRAMS;
  const ours = new Set(job.generated.map(({ path }) => path));
  for (const file of job.files) if (!ours.has(file.path)) yield file;
  yield* job.generated;
  yield { path: JOB.spec, content: JSON.stringify({ ...job.spec, ...late() } satisfies JobSpec) };
}
