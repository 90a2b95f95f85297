/**
 * Playwright still decides when a screenshot is due, and attaches it; we take it. This needs its own screenshots to be
 * internal calls with `caret: 'initial'`, and their files to be called `test-failed-N.png`.
 */

import { readFileSync, writeFileSync } from 'node:fs';
import type { BrowserContext, CDPSession, Page } from '@playwright/test';
import { pageOfError } from '../../recorder/recorder.ts';
import { capture } from '../capture.ts';
import { type Interceptor, onCall } from './calls.ts';
import { onContext, unnoticed } from './instrumentation.ts';
import { runningTest } from './running-test.ts';
import { pauseClock } from './steady-clock.ts';
import { onTeardown } from './test-body.ts';
import { onWorkerEvent } from './worker-events.ts';
import { reportHook } from './worker-frames.ts';

interface Attempt {
  bodyEnded: boolean;
  pictures: Map<Page, Buffer>;
  attached: string[];
}

const newAttempt = (): Attempt => ({
  bodyEnded: false,
  pictures: new Map(),
  attached: [],
});

/** For the pages of Chromium that have not crashed. */
const sessions = new WeakMap<Page, CDPSession>();
const closing = new WeakSet<BrowserContext>();
let attempt = newAttempt();

/** Gives each failure of this worker a screenshot of the page that failed, in time that counts for no test. */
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
  onWorkerEvent('testEnd', ({ status, errors }) => {
    const page = pageOfError(errors?.[0]?.message, status === 'timedOut');
    const picture = page && attempt.pictures.get(page);
    if (picture) makeLast(picture, attempt.attached);
  });
}

const intercept: Interceptor = ({ page, method, params, internal }, proceed) => {
  if (page && internal && method === 'screenshot' && params.caret === 'initial') return screenshot(page, proceed);
  return proceed();
};

async function screenshot(page: Page, proceed: () => Promise<unknown>): Promise<{ binary: Buffer }> {
  // Playwright takes one of each page that closes, in case the test goes on to fail. This one has passed.
  if (closing.has(page.context()) && attempt.bodyEnded && !runningTest()?.info().errors.length)
    throw new Error('No screenshot is needed.');
  const { pictures } = attempt;
  const resumeClock = pauseClock();
  try {
    const ordinary = proceed().then((answer) => (answer as { binary: Buffer }).binary);
    const session = sessions.get(page);
    const binary = await (session ? capture(session, ordinary) : ordinary);
    pictures.set(page, binary);
    return { binary };
  } finally {
    resumeClock();
  }
}

function openSessions(context: BrowserContext): void {
  const open = (page: Page): Promise<void> =>
    unnoticed(context, async () => {
      // Other browsers have no such session, and refuse.
      sessions.set(page, await context.newCDPSession(page));
      page.once('crash', () => sessions.delete(page));
    });
  context.pages().forEach(open);
  context.on('page', open);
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
