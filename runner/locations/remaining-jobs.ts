/** What is left for the next location to run, given the results so far. Pure. */

import { groupBy, sumOf } from '../../docker/common/lists.ts';
import type { PlannedTest } from '../../docker/protocol/frames.ts';
import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { JournalAttempt } from '../harvest/journal.ts';
import type { Execution } from '../harvest/observations.ts';
import type { PlannedJob } from '../plan/plan.ts';
import { hadNoTests } from '../verdict/judge.ts';
import { testName } from '../verdict/judge-job.ts';
import { hasFailed } from '../verdict/verdicts.ts';
import type { LocationResult } from './location.ts';

/** One time that a job was started. */
interface JobStart {
  result: LocationResult;
  planned: PlannedJob;
  execution: Execution;
}

export interface Remainder {
  /** The jobs, each narrowed to its tests that are unmeasured and may be run. */
  jobs: PlannedJob[];
  /** The identities of the unmeasured tests that may not: running them would repeat what had begun. */
  withheld: string[];
}

export function remainder(jobs: readonly PlannedJob[], results: readonly LocationResult[]): Remainder {
  const measured = identitiesIn(results);
  const left: Remainder = { jobs: [], withheld: [] };
  for (const job of jobs) {
    const starts = startsOf(job, results);
    const tests = listingIn(starts);
    if (!tests) {
      const mayRun = starts.filter(ranUnseen).length <= (Number(job.spec.options.overrides.retries) || 0);
      if (mayRun && !starts.some(wasBlocked)) left.jobs.push(job);
      continue;
    }
    const identity = (test: PlannedTest): string => identityOf(job, test);
    const mayRun = (test: PlannedTest): boolean =>
      sumOf(starts, (start) => timesBegun(test, identity(test), start)) <= test.retries;
    const wanted = groupsOf(tests).filter((group) => group.some((test) => !measured.has(identity(test))));
    const free = wanted.filter((group) => group.every(mayRun));
    const held = wanted.filter((group) => !free.includes(group));
    left.jobs.push(...narrowed(job, free.flat()));
    left.withheld.push(...held.flat().map(identity));
  }
  return left;
}

/** The jobs, each narrowed to its tests that failed elsewhere and that `location` has not measured. */
export function toConfirm(
  jobs: readonly PlannedJob[],
  results: readonly LocationResult[],
  location: string,
): PlannedJob[] {
  const measured = identitiesIn(results.filter((result) => result.location === location));
  const failures = results.flatMap(({ verdicts }) => verdicts.tests.filter(hasFailed));
  const doubted = new Set(failures.map(({ identity }) => identity).filter((identity) => !measured.has(identity)));
  return jobs.flatMap((job) => {
    const starts = startsOf(job, results);
    const tests = listingIn(starts);
    const blockedIn = starts.filter(wasBlocked).map(({ result }) => result.location);
    if (blockedIn.length > 0 && !tests) return blockedIn.includes(location) ? [] : [job];
    const isDoubted = (test: PlannedTest): boolean => doubted.has(identityOf(job, test));
    const wanted = groupsOf(tests ?? []).filter((group) => group.some(isDoubted));
    return narrowed(job, wanted.flat());
  });
}

/** Whether all of a job's tests are known by name. One whose title changes from load to load never is. */
export function wasListed(job: PlannedJob, results: readonly LocationResult[]): boolean {
  const starts = startsOf(job, results);
  const tests = starts.flatMap(({ execution }) => [...execution.journal.tests.values()]);
  const renamed = tests.some(({ attempts }) => attempts[0]?.result?.errors[0]?.kind === 'title-changed');
  return listingIn(starts) !== undefined && !renamed;
}

/** The site failed the job's `globalSetup` or its loading, before its tests could be listed. That is a measurement of them all. */
function wasBlocked({ result, execution }: JobStart): boolean {
  return result.verdicts.blocked !== undefined && execution.journal.tests.size === 0 && !hadNoTests(execution);
}

function identityOf({ titleParts }: PlannedJob, test: PlannedTest): string {
  return testName(titleParts(test), new Redactor()).identity;
}

function identitiesIn(results: readonly LocationResult[]): Set<string> {
  return new Set(results.flatMap(({ verdicts }) => verdicts.tests.map(({ identity }) => identity)));
}

function startsOf({ label }: PlannedJob, results: readonly LocationResult[]): JobStart[] {
  return results.flatMap((result) =>
    result.observations.jobs.flatMap((job) =>
      job.planned.label === label && 'execution' in job ? { ...job, result } : [],
    ),
  );
}

/** A job is narrowed only once it has been listed, so its first listing is all of it. */
function listingIn(starts: readonly JobStart[]): PlannedTest[] | undefined {
  // A shard may get no test, while a file that does not load gives none but errors.
  const isListed = (execution: Execution): boolean => execution.journal.tests.size > 0 || hadNoTests(execution);
  const journal = starts.find(({ execution }) => isListed(execution))?.execution.journal;
  return journal && [...journal.tests.values()].map(({ planned }) => planned);
}

/** The tests that run only together. One of a serial group would fail without those before it. */
function groupsOf(tests: readonly PlannedTest[]): PlannedTest[][] {
  return [...groupBy(tests, (test) => test.serial ?? test.id).values()];
}

function narrowed(job: PlannedJob, tests: readonly PlannedTest[]): PlannedJob[] {
  if (tests.length === 0) return [];
  // The tests are one shard's already, and older versions of Playwright would shard them again.
  const args = [...job.spec.args, '--last-failed', '--shard=1/1'];
  return [{ ...job, spec: { ...job.spec, args, options: { ...job.spec.options, only: tests.map(({ id }) => id) } } }];
}

/** How often a test may have acted on the site during one start of its job. */
function timesBegun({ id }: PlannedTest, identity: string, start: JobStart): number {
  const { journal } = start.execution;
  const attempts = journal.tests.get(id)?.attempts ?? [];
  if (attempts.length === 0) {
    const { only } = start.planned.spec.options;
    return Number(journal.asked.has(id) || (ranUnseen(start) && (only?.includes(id) ?? true)));
  }
  const kind = start.result.verdicts.unmeasured.find((test) => test.identity === identity)?.fault.kind;
  const hadNoBrowser = ({ result, steps }: JournalAttempt): boolean =>
    (kind === 'browser' || kind === 'image') && steps.length === 0 && Boolean(result?.failedIn ?? result?.neverBegan);
  return attempts.filter((attempt) => !wasPassedOver(attempt) && !hadNoBrowser(attempt)).length;
}

/** Whether the job went out of sight while it was free to go on with any of its tests. */
function ranUnseen({ planned, execution: { journal, fault } }: JobStart): boolean {
  if (!fault || journal.node === undefined) return false;
  const unasked = [...journal.tests].some(
    ([id, { attempts }]) => !journal.asked.has(id) && !attempts.every(wasPassedOver),
  );
  return !planned.spec.options.askFirst || unasked;
}

function wasPassedOver({ result }: JournalAttempt): boolean {
  return result?.status === 'skipped';
}
