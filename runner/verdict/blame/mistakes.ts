/** The failures that come from the test or its task. They are looked for only in a test that has never passed. */
import type { ReportedError, UnsetVariable } from '../../../docker/protocol/failure.ts';
import type { ReportedResult } from '../../../docker/protocol/frames.ts';
import type { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { Fault } from '../../fault.ts';
import { placeOf } from '../error-text.ts';
import { loadFault } from './job-faults.ts';

/** A failed attempt, with the facts that most rules ask for. */
export interface FailureFacts {
  result: ReportedResult;
  /** Playwright's first error. */
  first?: ReportedError;
  /** The attempt's first error in words. */
  error: string;
  /** We could see the site's answers, and none that the failure may follow from was bad. */
  siteAnsweredWell: boolean;
  /** The same, but an answer from 400 to 499 is allowed. A wrong password or address gets one from a healthy site. */
  siteWorked: boolean;
  redactor: Redactor;
}

const MAX_VARIABLES = 5;

export const UNAWAITED = { step: 'a step', assertion: 'an assertion', call: 'a call', work: 'some work' } as const;

export function mistakeFault(failed: FailureFacts): Fault | undefined {
  const { result, first, error, siteAnsweredWell, redactor } = failed;
  const fault = (message: string, remedy: string): Fault => new Fault('script', message, { remedy });
  if (result.unawaited) {
    const { what, location } = result.unawaited;
    return fault(
      `The test ended while ${UNAWAITED[what]} that it never awaited was still running${placeOf(location, redactor)}.`,
      'Put await before it. In a loop, use for...of in place of forEach.',
    );
  }
  if (result.workerIndex < 0) return loadFault(error);
  if (!first) return undefined;

  const unset = variablesBehind(first, failed).slice(0, MAX_VARIABLES);
  if (unset.length > 0) {
    const message = `The test reads ${unset.map(({ name }) => name).join(', ')}, which the task does not set: ${error}`;
    return fault(message, "Add it to the task's variables or secrets.");
  }
  const isCertain = first.kind === 'mistake' || first.kind === 'missing-file';
  // These two may follow from a site that answered with an error.
  const isLikely = (first.kind === 'argument' || first.kind === 'download') && siteAnsweredWell;
  if (!isCertain && !isLikely) return undefined;
  if (first.needsBaseUrl) {
    const message = `The test gives an address that is not whole, with no baseURL: ${error}`;
    return fault(message, 'Give the whole address, or set baseURL with test.use().');
  }
  if (first.kind === 'download') {
    return fault(
      `The test opens an address that is a download, not a page: ${error}`,
      "To check a download, use await expect(await request.get(address)).toBeOK(), or click its link and wait for page.waitForEvent('download').",
    );
  }
  return fault(
    `The test has a mistake: ${error}`,
    'Mend it, or add what it lacks, and try it with pandora_playwright test.',
  );
}

/** That a variable is unset proves nothing: the failure must point to it. */
function variablesBehind(
  first: ReportedError,
  { result, siteAnsweredWell, siteWorked }: FailureFacts,
): UnsetVariable[] {
  const { kind, message, needsBaseUrl, unset = [] } = first;
  const [line = ''] = message.split('\n');
  const isOwnError = !kind && result.failure?.cause === 'script';
  const said = kind === 'argument' ? message : isOwnError ? line : '';
  const gotNothing = /undefined|invalid URL/i.test(said) || /\/\/undefined\b/.test(line);
  const named = unset.filter(
    ({ name, optional, onLine, forBaseUrl }) =>
      (said !== '' && line.split(/\W+/).includes(name)) ||
      (onLine && !optional && gotNothing) ||
      (forBaseUrl && needsBaseUrl),
  );
  if (named.length > 0) return named;
  // The value may have come by way of a constant or a helper, but then it may also have come from the site.
  const wasRefused = kind === 'argument' && message.includes('undefined') && siteAnsweredWell;
  if (!wasRefused && !(result.usedUndefined && siteWorked)) return [];
  const own = unset.filter(({ name }) => result.usedUndefined?.includes(name));
  return own.length > 0 ? own : unset.filter(({ optional }) => !optional);
}

/** For a test that passes only because its site is quick. */
export function missingAwaitWarning(
  { missingAwait }: ReportedResult,
  title: string,
  redactor: Redactor,
): string | undefined {
  if (!missingAwait) return undefined;
  return `"${title}" has an assertion or a step that it does not await${placeOf(missingAwait, redactor)}, so it can fail on a healthy site. Put await before it.`;
}
