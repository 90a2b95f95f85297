/** How an attempt counts when something other than the test ended it: a deadline, a limit, a full disk, a hook of ours. */
import type { Failure, ReportedError } from '../../../docker/protocol/failure.ts';
import { hadItsTime, type ReportedResult } from '../../../docker/protocol/frames.ts';
import type { JournalAttempt, JournalTest } from '../../harvest/journal.ts';
import type { Execution } from '../../harvest/observations.ts';
import { codeWaitMs } from '../code-waits.ts';
import { wasReachedByPages } from './attempt-faults.ts';
import { wasCutOff } from './job-faults.ts';
import { UNAWAITED } from './mistakes.ts';

/** A test that `globalTimeout` stops sooner than this has not reached the site. */
const LEAST_RUN_MS = 1000;

/** The result by which an attempt is judged. Nothing, if it was stopped before it could say anything of its site. */
export function resultOf(attempt: JournalAttempt, test: JournalTest, execution: Execution): ReportedResult | undefined {
  const hasEnded = attempt.result && attempt.result.status !== 'interrupted';
  const result = hasEnded ? withStrayError(attempt) : stoppedResult(attempt, test, execution);
  if (!result || result.status === 'passed' || result.status === 'skipped') return result;
  if (lostOnlyEvidence(result)) return { ...result, status: 'passed', errors: [] };

  const limit = attempt.health?.limit;
  if (limit && wasReachedByPages(limit, result)) {
    const { memoryLimitMb } = execution.runtime;
    const memory = `all of the container's ${memoryLimitMb ? `${memoryLimitMb} MB of ` : ''}memory`;
    const message = `The site's pages took ${limit.kind === 'memory' ? memory : "all of the container's processes"}.`;
    return prefaced(result, { message }, { cause: 'crash' });
  }
  if (result.ignoredTimeoutMs !== undefined) {
    const message = `Test timeout of ${result.ignoredTimeoutMs}ms exceeded, while its code blocked Playwright's worker.`;
    const failure = { cause: 'timeout', waitedMs: result.ignoredTimeoutMs } as const;
    return prefaced({ ...result, status: 'timedOut', errors: [] }, { message }, failure);
  }
  if (!result.unawaited) return result;
  const { what, location } = result.unawaited;
  const message = `The test ended before ${UNAWAITED[what]} that it never awaited had passed.`;
  // Closing the page is what ended it, which is no crash.
  const hasCause = result.failure && result.failure.cause !== 'crash' && result.errors.length > 0;
  return prefaced(result, { message, location }, hasCause ? result.failure : { cause: 'assertion' });
}

/** Whether all that failed was the saving of evidence, on a full disk. */
export function lostOnlyEvidence({ status, bodyPassed, unawaited, errors }: ReportedResult): boolean {
  const onlyDisk = errors.length > 0 && errors.every(({ kind, location }) => kind === 'no-space' && !location);
  return status === 'failed' && bodyPassed === true && !unawaited && onlyDisk;
}

/** A pass does not stand if work that it left running has failed since. */
function withStrayError({ result, stray }: JournalAttempt): ReportedResult | undefined {
  if (!stray || result?.status !== 'passed') return result;
  const { error, failure } = stray;
  return {
    ...result,
    status: 'failed',
    errors: [error],
    failure,
    unawaited: { what: 'work', location: error.location },
  };
}

/** For an attempt that Playwright interrupted, or never ended. */
function stoppedResult(attempt: JournalAttempt, test: JournalTest, execution: Execution): ReportedResult | undefined {
  if (attempt.opening) return undefined;
  const { journal, endedAtMs, totalMs } = execution;
  const ranMs = endedAtMs - attempt.beganAtMs;
  const own = attempt.result ?? blankResult(ranMs, attempt.where);
  const timedOut = (error: ReportedError): ReportedResult =>
    prefaced({ ...own, status: 'timedOut' }, error, own.failure ?? { cause: 'timeout', waitedMs: ranMs });

  // The config's own limit on the whole run is as much a limit on the site as a test's timeout is.
  const globalTimeout = journal.errors.find(({ kind }) => kind === 'global-timeout');
  if (globalTimeout) return ranMs >= LEAST_RUN_MS ? timedOut(globalTimeout) : undefined;
  if (wasCutOff(execution) && hadItsTime(ranMs - codeWaitMs(attempt.steps, ranMs), test.planned.timeoutMs, totalMs))
    return timedOut({
      message: `Still running after ${Math.round(ranMs / 1000)} s, when the run's deadline cut it off.`,
    });
  // Short of memory, the kernel may end Playwright itself.
  const limit = attempt.health?.limit;
  return limit && wasReachedByPages(limit, own) ? { ...own, status: 'failed' } : undefined;
}

/** A failure of which Playwright has told us nothing. */
export function blankResult(ranMs: number, failedIn?: string): ReportedResult {
  const nothing = { errors: [], annotations: [], attachments: [], output: '' };
  return { status: 'failed', duration: ranMs, bodyEndMs: ranMs, workerIndex: 0, failedIn, ...nothing };
}

function prefaced(result: ReportedResult, error: ReportedError, failure: Failure | undefined): ReportedResult {
  return { ...result, errors: [{ ...error, kind: 'preface' }, ...result.errors], failure };
}
