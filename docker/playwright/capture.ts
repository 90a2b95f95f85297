import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession } from '@playwright/test';

/** When each way to take a screenshot is started, if the earlier ones have given nothing yet. Those keep running. */
const LAST_FRAME_AT_MS = 500;
const INTERRUPT_AT_MS = 1200;

/** Only a starved worker takes this long, and it had better be late than have no screenshot. */
const GIVE_UP_MS = 5000;

/** Chromium never paints a document that was stopped in its head. Its visitor sees a blank page, and so shall we. */
const END_BLANK_PAGE = `if (!document.body) { document.open(); document.write('<body>'); document.close(); }`;

/**
 * A PNG of a page in Chromium, whatever it is waiting for. Playwright's `ordinary` screenshot needs the page's main
 * thread and its fonts. `session` must be older than the trouble: a page in an endless loop takes no new one.
 */
export async function capture(session: CDPSession, ordinary: Promise<Buffer>): Promise<Buffer> {
  const over = new AbortController();
  const after = (ms: number): Promise<void> => sleep(ms, undefined, { signal: over.signal });
  const ways = [
    ordinary,
    after(LAST_FRAME_AT_MS).then(() => lastFrame(session, over.signal)),
    after(INTERRUPT_AT_MS)
      .then(() => interrupt(session, over.signal))
      .then(() => session.send('Page.captureScreenshot'))
      .then(({ data }) => Buffer.from(data, 'base64')),
  ];
  const late = after(GIVE_UP_MS).then(() => Promise.reject(new Error('The page gave no picture.')));
  try {
    return await Promise.race([Promise.any(ways), late]);
  } finally {
    over.abort();
  }
}

/** The compositor still has what the page last painted, behind a dialog or a busy script. */
function lastFrame(session: CDPSession, over: AbortSignal): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const onFrame = ({ data }: { data: string }): void => resolve(Buffer.from(data, 'base64'));
    session.on('Page.screencastFrame', onFrame).send('Page.startScreencast', { format: 'png' }).catch(reject);
    over.addEventListener('abort', () => {
      session
        .off('Page.screencastFrame', onFrame)
        .send('Page.stopScreencast')
        .catch(() => {});
    });
  });
}

/** A page that has never painted is held up by a style sheet or a script, and paints once it is rid of them. */
export async function interrupt(session: CDPSession, over?: AbortSignal): Promise<void> {
  const idle = session.send('Runtime.evaluate', { expression: '0' });
  // On an idle page it is the next script that would be ended, which may be the test's clean-up.
  const busy = await Promise.race([idle.then(() => false), sleep(200, true, { signal: over })]);
  if (busy) {
    await session.send('Runtime.terminateExecution');
  } else {
    await session.send('Runtime.evaluate', { expression: END_BLANK_PAGE });
    await session.send('Page.stopLoading');
  }
}
