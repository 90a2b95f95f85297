/** Takes each step's picture and accessibility tree, for the tests whose last ones are out of date. */
import type { Page } from '@playwright/test';
import { type Interceptor, onCall } from '../playwright/internals/calls.ts';
import { onContext, unnoticed } from '../playwright/internals/instrumentation.ts';
import { runningTest } from '../playwright/internals/running-test.ts';
import { attemptMs, pauseClock } from '../playwright/internals/steady-clock.ts';
import { onTeardown } from '../playwright/internals/test-body.ts';
import { onWorkerEvent } from '../playwright/internals/worker-events.ts';
import { MAX_PICTURES_BYTES, MAX_SNAPSHOTS } from '../protocol/evidence.ts';
import { sendSnapshot, stepPicture, treeOf } from './page-capture.ts';
import { within } from './within.ts';

/** The longest that a test waits for one snapshot. After that it gets no more. */
const MAX_WAIT_MS = 3000;

/** Calls that may leave a page. One that no step ends on gets its snapshot before the first of them. */
const LEAVING = ['click', 'dblclick', 'tap', 'press', 'keyboardPress', 'goto', 'goBack', 'close'];

interface Attempt {
  id: string;
  left: number;
  pictureBytes: number;
  openSteps: Set<string>;
  /** The page that the test has used since the last snapshot. */
  used?: Page;
  lastUrl?: string;
}

let attempt: Attempt | undefined;
let taking: Promise<void> | undefined;

/**
 * A snapshot is taken beside the test, whose next call on a page waits for it. So a listener that the test adds straight
 * after a step still hears what that step set off.
 */
export function takeSnapshots(exceptFor: readonly string[]): void {
  onCall(holdCall);
  onContext({ closeRequested: () => taking && waitUncounted() });
  onWorkerEvent('testBegin', ({ testId: id }) => {
    attempt = exceptFor.includes(id) ? undefined : { id, left: MAX_SNAPSHOTS, pictureBytes: 0, openSteps: new Set() };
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
  return taking ? waitUncounted().then(proceed) : proceed();
};

/** The wait is in neither the test's times nor its timeout. */
async function waitUncounted(): Promise<void> {
  const resumeClock = pauseClock();
  await taking;
  resumeClock();
  // This has Playwright set its timer anew, from the time that has now been used.
  const info = runningTest()?.info();
  info?.setTimeout(info.timeout);
}

function begin(page: Page | undefined): void {
  const own = attempt;
  if (!own || !page || taking || own.left === 0 || page.isClosed() || !page.url().startsWith('http')) return;
  own.left--;
  [own.used, own.lastUrl] = [undefined, page.url()];
  const [atMs, url] = [attemptMs(), page.url()];
  let taken: [string | undefined, string | undefined] | undefined;
  const work = unnoticed(page, async () => {
    taken = await Promise.all([treeOf(page), own.pictureBytes < MAX_PICTURES_BYTES ? stepPicture(page) : undefined]);
  });
  taking = within(MAX_WAIT_MS, work).then(() => {
    taking = undefined;
    const [tree, picture] = taken ?? [];
    if (!taken) own.left = 0;
    own.pictureBytes += picture?.length ?? 0;
    const fitting = own.pictureBytes <= MAX_PICTURES_BYTES ? picture : undefined;
    if (taken) sendSnapshot(own.id, url, { atMs, tree, picture: fitting });
  });
}
