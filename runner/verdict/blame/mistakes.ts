/** The failures that come from the test or its task. They are looked for only in a test that has never passed. */
import type { ReportedError } from '../../../docker/protocol/failure.ts';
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
  redactor: Redactor;
}

export const UNAWAITED = { step: 'a step', assertion: 'an assertion', call: 'a call' } as const;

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

  const isCertain = first?.kind === 'mistake' || first?.kind === 'missing-file';
  // These two may follow from a site that answered with an error.
  const isLikely = (first?.kind === 'argument' || first?.kind === 'download') && siteAnsweredWell;
  if (!isCertain && !isLikely) return undefined;
  if (first.unset?.length) {
    const message = `The test reads ${first.unset.join(', ')}, which the task does not set: ${error}`;
    return fault(message, "Add it to the task's variables or secrets.");
  }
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
