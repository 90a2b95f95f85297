/**
 * Playwright still decides when a screenshot is due, and attaches it; we take it. This needs its own screenshots to be
 * calls with `caret: 'initial'` that are internal or, in older versions, have a timeout of 5 s, and their files
 * to be called `test-failed-N.png`.
 */

import { readFileSync, writeFileSync } from 'node:fs';
import type { BrowserContext, Page } from '@playwright/test';
import { failurePicture, openSessions, sendSnapshot, treeOf } from '../../evidence/page-capture.ts';
import { concealer } from '../../evidence/secrets.ts';
import { pageOfError } from '../../recorder/recorder.ts';
import { type Interceptor, onCall } from './calls.ts';
import { onContext } from './instrumentation.ts';
import { runningTest } from './running-test.ts';
import { attemptMs, pauseClock } from './steady-clock.ts';
import { onTeardown } from './test-body.ts';
import { onWorkerEvent } from './worker-events.ts';
import { reportHook } from './worker-frames.ts';

interface Attempt {
  bodyEnded: boolean;
  captures: Map<Page, { picture: Buffer; tree?: string; atMs: number; url: string }>;
  attached: string[];
}

const newAttempt = (): Attempt => ({
  bodyEnded: false,
  captures: new Map(),
  attached: [],
});

const closing = new WeakSet<BrowserContext>();
let attempt = newAttempt();

/** Gives each failure of this worker a screenshot and a tree of the page that failed, in time that counts for no test. */
export function takeFailureScreenshots(keepsErrorContext: boolean): void {
  // Playwright would wait 5 s for the outline of a stuck page, to write it in a file that nobody gets.
  if (!keepsErrorContext) process.env.PLAYWRIGHT_NO_COPY_PROMPT = '1';
  const hooked = onCall(intercept) && onContext({ created: openSessions, closeRequested: pauseUntilClosed });
  reportHook('screenshots', hooked);

  onWorkerEvent('testBegin', () => {
    attempt = newAttempt();
  });
  onTeardown({
    begins: () => {
      attempt.bodyEnded = true;
    },
  });
  onWorkerEvent('attach', ({ path }) => {
    if (path && /test-failed-\d+\.png$/.test(path)) attempt.attached.push(path);
  });
  onWorkerEvent('testEnd', ({ testId, status, errors }) => {
    const page = pageOfError(errors?.[0]?.message, status === 'timedOut');
    const captured = page && attempt.captures.get(page);
    if (!captured || !errors?.length) return;
    const { picture, url, ...snapshot } = captured;
    makeLast(picture, attempt.attached);
    sendSnapshot(testId, url, { ...snapshot, failed: true });
  });
}

/** A step's picture is ours, and has a `scale`. */
const intercept: Interceptor = ({ page, method, params, internal }, proceed) => {
  const isPlaywrights = params.caret === 'initial' && !params.scale && (internal || params.timeout === 5000);
  if (!page || method !== 'screenshot' || !isPlaywrights) return proceed();
  // Secrets are looked for only in the viewport.
  if (concealer()) params.fullPage = false;
  return screenshot(page, proceed);
};

async function screenshot(page: Page, proceed: () => Promise<unknown>): Promise<{ binary: Buffer }> {
  // Playwright takes one of each page that closes, in case the test goes on to fail. This one has passed.
  if (closing.has(page.context()) && attempt.bodyEnded && !runningTest()?.info().errors.length)
    throw new Error('No screenshot is needed.');
  const [{ captures }, atMs, url] = [attempt, attemptMs(), page.url()];
  const resumeClock = pauseClock();
  try {
    const ordinary = (): Promise<Buffer> => proceed().then((answer) => (answer as { binary: Buffer }).binary);
    // An old Playwright makes no tree, which must not cost the picture.
    const [binary, tree] = await Promise.all([failurePicture(page, ordinary), treeOf(page).catch(() => undefined)]);
    captures.set(page, { picture: binary, tree, atMs, url });
    return { binary };
  } finally {
    resumeClock();
  }
}

/** Closing a context is when its screenshots, trace and video are saved. */
function pauseUntilClosed(context: BrowserContext): void {
  closing.add(context);
  context.once('close', pauseClock());
}

/** Playwright attaches a screenshot of every page, in no fixed order, and the last is the one that is reported. */
function makeLast(picture: Buffer, paths: readonly string[]): void {
  try {
    const [own, last] = [paths.findLast((path) => readFileSync(path).equals(picture)), paths.at(-1)];
    if (!last || own === last) return;
    // After a `beforeAll`, Playwright can give two pages one file name.
    if (own) writeFileSync(own, readFileSync(last));
    writeFileSync(last, picture);
  } catch {
    // The test has removed its own files.
  }
}
