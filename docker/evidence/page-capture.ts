/** Pictures and accessibility trees of a page, with the task's secrets taken out before they go anywhere. */
import { isDeepStrictEqual } from 'node:util';
import type { BrowserContext, CDPSession, Page } from '@playwright/test';
import { within } from '../common/fallbacks.ts';
import { capture, interrupt } from '../playwright/capture.ts';
import { unnoticed } from '../playwright/internals/instrumentation.ts';
import { sendToReporter } from '../playwright/internals/worker-frames.ts';
import { jobDir } from '../playwright/job-dir.ts';
import { cleanUrl } from '../protocol/addresses.ts';
import { MAX_TREE_LENGTH, type Snapshot } from '../protocol/evidence.ts';
import { concealer, markCovered } from './secrets.ts';

const MAX_FRAMES = 6;

/** How long a page gets to answer: at first, and once it has been stopped. */
const [PROMPT_MS, PATIENT_MS] = [1000, 3000];

/** How many pictures of a failure are taken, at most, of a page that has not come to rest. */
const MAX_PICTURES = 3;

const STEP_QUALITY = 40;

/** A step's picture that had secrets to cover is a PNG, of about the size that a JPEG has. */
const COVERED_STEP_BYTES = 100_000;

/** For the pages of Chromium that have not crashed. */
const sessions = new WeakMap<Page, CDPSession>();

export function openSessions(context: BrowserContext): void {
  const open = (page: Page): Promise<void> =>
    unnoticed(context, async () => {
      // Other browsers have no such session, and refuse.
      sessions.set(page, await context.newCDPSession(page));
      page.once('crash', () => sessions.delete(page));
    });
  context.pages().forEach(open);
  context.on('page', open);
}

/** A PNG of a page that may be stuck. `ordinary` is Playwright's own way to take it. */
export async function failurePicture(page: Page, ordinary: () => Promise<Buffer>): Promise<Buffer> {
  const [session, secrets] = [sessions.get(page), concealer()];
  const take = (): Promise<Buffer> => (session ? capture(session, ordinary()) : ordinary());
  if (!secrets) return take();

  let before = await secrets.find(page, session, PROMPT_MS);
  if (!before) {
    // A page answers nothing while it waits for its next document, or runs a script without end.
    if (session) await within(PROMPT_MS / 2, session.send('Page.stopLoading'));
    if (session) await within(PROMPT_MS, interrupt(session));
    before = await secrets.find(page, session, PATIENT_MS);
  }
  for (let taken = 1; ; taken++) {
    const png = await take();
    const after = before && (await secrets.find(page, session, PATIENT_MS));
    const atRest = isDeepStrictEqual(before, after);
    if (!after || atRest || taken === MAX_PICTURES) {
      const picture = secrets.cover(png, atRest ? after : undefined);
      markCovered(jobDir(), picture);
      return picture;
    }
    // The page was still moving, or one of its frames answered only one of the two searches.
    before = after;
  }
}

/** A small picture as a data URI, or none if the page is not ready for one. The page is left as it is. */
export async function stepPicture(page: Page): Promise<string | undefined> {
  const [session, secrets] = [sessions.get(page), concealer()];
  const before = await secrets?.find(page, session, PATIENT_MS);
  if (secrets && !before) return undefined;
  const type = before?.boxes.length ? 'png' : 'jpeg';
  const quality = type === 'jpeg' ? STEP_QUALITY : undefined;
  // Playwright's own way waits for the page's fonts, which would take the site's time out of the test's.
  const shot = session
    ? session.send('Page.captureScreenshot', { format: type, quality }).then(({ data }) => Buffer.from(data, 'base64'))
    : page.screenshot({ type, quality, caret: 'initial', scale: 'css', timeout: PROMPT_MS });
  const picture = await within(2 * PROMPT_MS, shot);
  const after = await secrets?.find(page, session, PATIENT_MS);
  if (!picture || !isDeepStrictEqual(before, after)) return undefined;
  return secrets && type === 'png'
    ? secrets.shrink(secrets.cover(picture, after), COVERED_STEP_BYTES)
    : `data:image/jpeg;base64,${picture.toString('base64')}`;
}

/** In Playwright's YAML, with the page's inner frames at its end. What was typed, and links' queries, are left out. */
export async function treeOf(page: Page): Promise<string | undefined> {
  const frames = page.frames().slice(0, MAX_FRAMES);
  const [main, ...inner] = await Promise.all(
    frames.map((frame) => within(PROMPT_MS, frame.locator(':root').first().ariaSnapshot({ timeout: PROMPT_MS }))),
  );
  if (main === undefined) return undefined;
  const tree = [main, ...inner.flatMap((text) => (text ? `- iframe:\n${text.replace(/^/gm, '  ')}` : []))]
    .join('\n')
    .replace(/^( *)(- '?textbox\b.*:\n(?:\1 {2}- \/.*\n)*)\1 {2}- text: .*\n?/gm, '$1$2')
    .replace(/^( *- '?textbox(?: "(?:[^"\\\n]|\\.)*")?(?: \[[^\]\n]*\])*'?): .*/gm, '$1')
    .replace(/^( *- \/url: )"?([^"?#;\n]*).*/gm, '$1$2')
    .slice(0, 2 * MAX_TREE_LENGTH);
  const masked = concealer()?.redactor.text(tree) ?? tree;
  return masked.length > MAX_TREE_LENGTH ? masked.slice(0, masked.lastIndexOf('\n', MAX_TREE_LENGTH)) : masked;
}

export function sendSnapshot(id: string, url: string, snapshot: Omit<Snapshot, 'url'>): void {
  sendToReporter({ type: 'snapshot', id, snapshot: { ...snapshot, url: cleanUrl(url) } });
}
