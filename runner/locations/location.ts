import { createHash } from 'node:crypto';
import type { JobOptions } from '../../docker/protocol/job-spec.ts';
import type { Backend } from '../backends/backend.ts';
import type { Deadline } from '../deadline.ts';
import type { Observations } from '../harvest/observations.ts';
import type { PlannedJob } from '../plan/plan.ts';
import type { Verdicts } from '../verdict/verdicts.ts';

/** A place to measure from. */
export interface Location {
  /** Empty for the one worker of a task that names no locations. */
  name: string;
  backend: Backend;
  /** The backend's own branch of the run's deadline, so that it can be given up alone. */
  deadline: Deadline;
}

/** Where a task measures from, in the order of its list, and how they share the work. */
export interface Locations extends AsyncDisposable {
  list: Location[];
  policy: Policy;
}

export interface Policy {
  mode: 'failover' | 'confirm' | 'all';
  /** How many locations must see a test fail. Absent means a majority of those that measured it. */
  quorum?: number;
}

/** What one location made of the jobs that it was given. It may be used twice: to take over, and to confirm. */
export interface LocationResult {
  location: string;
  observations: Observations;
  verdicts: Verdicts;
  /** It was given every job whose tests no location had listed before. */
  whole: boolean;
}

/** What all the locations observed, as if they were one worker. */
export function observedIn(results: readonly LocationResult[]): Observations {
  return { jobs: results.flatMap(({ observations }) => observations.jobs), warnings: [] };
}

/** A job as it runs at a location. */
export function jobAt({ name }: Location, job: PlannedJob, options: Partial<JobOptions> = {}): PlannedJob {
  const spec = { ...job.spec, options: { ...job.spec.options, ...options } };
  if (!name) return { ...job, spec };
  // Two locations may share an engine, which takes only some characters in a container's name.
  const tag = createHash('md5').update(name).digest('hex').slice(0, 8);
  const part = job.part ? `${tag}-${job.part}` : tag;
  return { ...job, part, spec: { ...spec, env: { ...spec.env, PANDORA_LOCATION: name } } };
}
