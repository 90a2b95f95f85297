import { writeFileSync } from 'node:fs';
import type { BrowserContext, Page, Request } from '@playwright/test';
import { reportHook } from '../playwright/hook-reports.ts';
import { onCall } from '../playwright/internals/calls.ts';
import { onContext } from '../playwright/internals/instrumentation.ts';
import { runningTest } from '../playwright/internals/running-test.ts';
import { onWorkerEvent } from '../playwright/internals/worker-events.ts';
import { Itinerary } from './itinerary.ts';
import { visitsFile } from './visits-file.ts';

/** In the words of Chromium, Firefox and WebKit. */
const CANCELLED = /ERR_ABORTED|NS_BINDING_ABORTED|cancell?ed|interrupted/i;

/** Notes the pages that each test of this worker visits. */
export function trackVisits(): void {
  let itinerary: Itinerary | undefined;
  onWorkerEvent('testBegin', ({ testId }) => {
    const own: Itinerary = new Itinerary(() => {
      if (!hasSteps()) save(visitsFile(process.env.TEST_WORKER_INDEX, testId), own);
    });
    itinerary = own;
  });
  // Without it, a test that goes back to an earlier tab stays in the phase of the later one.
  onCall(({ page, internal }, proceed) => {
    if (page && !internal) itinerary?.used(page, page.url());
    return proceed();
  });

  const created = (context: BrowserContext): void => {
    context.on('page', (page) => {
      // A popup has left about:blank by the time that it is announced.
      itinerary?.showed(page, page.url());
      page.on('framenavigated', (frame) => frame.parentFrame() || itinerary?.showed(page, frame.url()));
    });
    context.on('request', (request) => {
      const page = navigatedBy(request);
      if (page) itinerary?.requested(page, request.url(), request.redirectedFrom() !== null);
    });
    context.on('requestfailed', (request) => {
      const page = navigatedBy(request);
      if (page && CANCELLED.test(request.failure()?.errorText ?? '')) itinerary?.cancelled(page, request.url());
    });
  };
  reportHook('requests', onContext({ created }));
}

/** A test that fails before its first step must not get other phases than it has when it passes. */
function hasSteps(): boolean {
  return /\.step\s*\(/.test(String(runningTest()?.info().fn));
}

function navigatedBy(request: Request): Page | undefined {
  try {
    return request.isNavigationRequest() && !request.frame().parentFrame() ? request.frame().page() : undefined;
  } catch {
    // A popup's first request has no frame yet.
    return undefined;
  }
}

function save(file: string, { visits }: Itinerary): void {
  try {
    writeFileSync(file, JSON.stringify(visits));
  } catch {
    // A full disk costs the phases, and must not fail the test.
  }
}
