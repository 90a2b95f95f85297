import { MAX_ERROR_BYTES, type Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { Execution, Observations, ObservedJob } from '../harvest/observations.ts';
import { lfsPointerWarnings } from './blame/lfs-pointers.ts';
import { faultVerdicts, judgeJob } from './judge-job.ts';
import type { JudgeOptions } from './judge-test.ts';
import { merge, type Part } from './merge.ts';
import type { Verdicts } from './verdicts.ts';

/** Decides for each test whether its site is up, down or not measured, and why. Pure. */
export function judge({ jobs, warnings, fault }: Observations, options: JudgeOptions): Verdicts {
  const { redactor } = options;
  if (fault) return faultVerdicts(fault, redactor);

  // A shard or a project may well get no test. Only a run with none at all has a fault.
  const busy = jobs.filter((job) => !('execution' in job && hadNoTests(job.execution)));
  const parts = (busy.length > 0 ? busy : jobs.slice(0, 1)).map((job) => partOf(job, options));
  const verdicts = merge(parts, jobs.length > 1 && busy.length > 0);
  const ours = [...warnings, ...(busy.length > 0 ? idleProjects(jobs, busy) : [])];
  const lfsPointers = new Set(jobs.flatMap(({ planned }) => planned.needs?.lfsPointers ?? []));
  return withWarnings(verdicts, [...ours, ...lfsPointerWarnings(verdicts, [...lfsPointers])], redactor);
}

export function withWarnings(verdicts: Verdicts, warnings: readonly string[], redactor: Redactor): Verdicts {
  const masked = warnings.map((warning) => redactor.text(warning, MAX_ERROR_BYTES));
  return { ...verdicts, warnings: [...new Set([...verdicts.warnings, ...masked])] };
}

/** Whether a container that is kept between runs is in doubt. A run that gave way to another must leave it alone. */
export function doubtsWorker({ fault }: Verdicts): boolean {
  return fault !== undefined && fault.kind !== 'busy';
}

function partOf(job: ObservedJob, options: JudgeOptions): Part {
  const label = options.redactor.line(job.planned.label, 300);
  const folder = options.redactor.name(job.planned.titleFolder ?? '');
  if ('fault' in job) return { label, folder, verdicts: faultVerdicts(job.fault, options.redactor), total: 0 };
  const verdicts = judgeJob(job.execution, job.planned.titleParts, options);
  return { label, folder, verdicts, total: job.execution.journal.total };
}

/** Whether a job ran to its end, and all that is wrong with it is that no test fell to it. */
export function hadNoTests({ journal }: Execution): boolean {
  const { end, playwright, total, errors, health } = journal;
  const ended = end?.reason === 'finished' && !end.fault && !health.limit && playwright !== undefined;
  const setUp = journal.setup.attempts.every(({ result }) => result?.status === 'passed');
  return ended && setUp && total === 0 && errors.every(({ kind }) => kind === 'no-tests');
}

function idleProjects(jobs: readonly ObservedJob[], busy: readonly ObservedJob[]): string[] {
  const pathOf = ({ planned }: ObservedJob): string | undefined => planned.needs?.project.path;
  const running = new Set(busy.map(pathOf));
  return jobs.map(pathOf).flatMap((path) => (running.has(path) ? [] : `The project ${path} has no test to run.`));
}
