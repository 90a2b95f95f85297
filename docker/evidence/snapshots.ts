/** Takes each step's picture and accessibility tree, for the tests whose last ones are out of date. */
import type { Page } from '@playwright/test';
import { within } from '../common/fallbacks.ts';
import { type Interceptor, onCall } from '../playwright/internals/calls.ts';
import { onContext, unnoticed } from '../playwright/internals/instrumentation.ts';
import { runningTest } from '../playwright/internals/running-test.ts';
import { attemptMs, pauseClock } from '../playwright/internals/steady-clock.ts';
import { onTeardown } from '../playwright/internals/test-body.ts';
import { onWorkerEvent } from '../playwright/internals/worker-events.ts';
import { MAX_PICTURES_BYTES, MAX_SNAPSHOTS } from '../protocol/evidence.ts';
import { sendSnapshot, stepPicture, treeOf } from './page-capture.ts';

/** The longest that a test waits for one snapshot. After that it gets no more. */
const MAX_WAIT_MS = 3000;

/** A page that is still loading or busy after this long gets no snapshot at that point. */
const MAX_ANSWER_MS = 500;

/** Calls that may leave a page. One that no step ends on gets its snapshot before the first of them. */
const LEAVING = ['click', 'dblclick', 'tap', 'press', 'keyboardPress', 'goto', 'goBack', 'close'];

interface Attempt {
  id: string;
  left: number;
  pictureBytesLeft: number;
  openSteps: Set<string>;
  /** The page that the test has used since the last snapshot. */
  used?: Page;
  lastUrl?: string;
}

interface PendingSnapshot {
  /** Settles when the page first answers, or has had its time. */
  answered: Promise<unknown>;
  done: Promise<void>;
}

let attempt: Attempt | undefined;
let pending: PendingSnapshot | undefined;

/**
 * A snapshot is taken beside the test, whose next call on a page waits for it. So a listener that the test adds straight
 * after a step still hears what that step set off.
 */
export function takeSnapshots(exceptFor: readonly string[], withPictures: boolean): void {
  onCall(holdCall);
  onContext({ closeRequested: () => pending && waitUncounted(pending) });
  onWorkerEvent('testBegin', ({ testId: id }) => {
    const pictureBytesLeft = withPictures ? MAX_PICTURES_BYTES : 0;
    attempt = exceptFor.includes(id) ? undefined : { id, left: MAX_SNAPSHOTS, pictureBytesLeft, openSteps: new Set() };
  });
  onWorkerEvent('stepBegin', ({ stepId, category }) => category === 'test.step' && attempt?.openSteps.add(stepId));
  onWorkerEvent('stepEnd', ({ stepId, error }) => {
    if (attempt?.openSteps.delete(stepId) && attempt.openSteps.size === 0 && !error) begin(attempt.used);
  });
  onTeardown({
    begins: ({ errors }) => {
      if (errors.length === 0) begin(attempt?.used);
      attempt = undefined;
    },
  });
}

const holdCall: Interceptor = ({ page, method, internal }, proceed) => {
  if (!page || internal) return proceed();
  if (LEAVING.includes(method) && page.url() !== attempt?.lastUrl) begin(page);
  if (attempt) attempt.used = page;
  return pending ? waitUncounted(pending).then(proceed) : proceed();
};

/** The wait for a snapshot is in neither the test's times nor its timeout. That for a busy page is the site's. */
async function waitUncounted({ answered, done }: PendingSnapshot): Promise<void> {
  await answered;
  const resumeClock = pauseClock();
  await done;
  resumeClock();
  // This has Playwright set its timer anew, from the time that has now been used.
  const info = runningTest()?.info();
  info?.setTimeout(info.timeout);
}

function begin(page: Page | undefined): void {
  if (!attempt || !page || pending || attempt.left === 0 || page.isClosed() || !page.url().startsWith('http')) return;
  attempt.left--;
  [attempt.used, attempt.lastUrl] = [undefined, page.url()];
  const [own, atMs] = [attempt, attemptMs()];
  const answered = within(
    MAX_ANSWER_MS,
    unnoticed(page, () => page.evaluate('0')).then(() => true),
  );
  const done = answered.then(async (isReady) => {
    if (isReady) await take(own, page, atMs);
    pending = undefined;
  });
  pending = { answered, done };
}

async function take(own: Attempt, page: Page, atMs: number): Promise<void> {
  const url = page.url();
  let taken: [tree?: string, picture?: string] | undefined;
  const work = unnoticed(page, async () => {
    taken = await Promise.all([treeOf(page), own.pictureBytesLeft > 0 ? stepPicture(page) : undefined]);
  });
  await within(MAX_WAIT_MS, work);
  const [tree, picture] = taken ?? [];
  own.pictureBytesLeft -= picture?.length ?? 0;
  if (!taken) own.left = 0;
  else sendSnapshot(own.id, url, { atMs, tree, picture: own.pictureBytesLeft >= 0 ? picture : undefined });
}
