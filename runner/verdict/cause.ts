import type { Exchange, FailureCause } from '../../docker/protocol/failure.ts';
import type { ReportedResult } from '../../docker/protocol/frames.ts';

/** The cause of a failed attempt, in the light of what the site had answered. */
export function causeOf(result: ReportedResult): FailureCause {
  const { cause, state } = result.failure ?? { cause: 'script' };
  if (cause === 'locator' && awaitedPage(result)) return 'timeout';
  const followsFromAnswer = cause === 'script' || (cause === 'locator' && state === 'missing');
  return followsFromAnswer && badAnswer(result) ? 'http' : cause;
}

/** The request that the failing call made itself, or else the site's last word on what the call was about. */
export function answerBehind({ failure, answers = {} }: ReportedResult): Exchange | undefined {
  if (failure?.request?.status !== undefined) return failure.request;
  // The page then shows what came before, or the browser's own account of the failure.
  if (['dns', 'connection', 'tls'].includes(failure?.cause ?? '')) return failure?.request;
  // A page may have answered and then never finished loading, or have been an error with no content.
  if (failure?.request)
    return failure.request.method || answers.next ? failure.request : (answers.page ?? failure.request);
  return failure?.element ? answers.page : (answers.api ?? answers.page);
}

function badAnswer(result: ReportedResult): boolean {
  return (answerBehind(result)?.status ?? 0) >= 400;
}

/** The page that the test was being taken to, if its wait ran out while that had not answered. */
export function awaitedPage({ failure, answers }: ReportedResult): Exchange | undefined {
  return failure?.waitedMs !== undefined && !failure.request ? answers?.next : undefined;
}
