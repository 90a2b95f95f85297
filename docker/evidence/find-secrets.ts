/**
 * Finds where a page shows a secret, without changing the page. The page gives its text and is then asked for the
 * places of some of it, so that no frame is ever told a secret.
 */
import type { CDPSession, Frame, Page } from '@playwright/test';
import { within } from '../common/fallbacks.ts';
import type { Span } from '../protocol/redactor/readings.ts';
import type { Redactor } from '../protocol/redactor/redactor.ts';

/** In CSS pixels, from the corner of the viewport. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface SecretBoxes {
  boxes: Box[];
  viewportWidth: number;
}

interface Scan extends SecretBoxes {
  text: string;
}

/** Undefined if the page does not answer in time, or changes while it is asked. */
export function findSecrets(
  page: Page,
  session: CDPSession | undefined,
  redactor: Redactor,
  withinMs: number,
): Promise<SecretBoxes | undefined> {
  const search = async (scanner: (spans: Span[]) => Promise<Scan>): Promise<SecretBoxes> => {
    const first = await scanner([]);
    const spans = redactor.find(first.text);
    const second = spans.length > 0 ? await scanner(spans) : first;
    if (String(redactor.find(second.text)) !== String(spans)) throw new Error('The text has moved.');
    return second;
  };
  const inFrame = (frame: Frame): Promise<SecretBoxes> => search((spans) => frame.evaluate(scan, spans));
  const all = async (): Promise<SecretBoxes> => {
    const [main, ...inner] = await Promise.all([
      inFrame(page.mainFrame()),
      session ? inClosedRoots(session, search) : [],
      ...page.frames().map((frame) => (frame.parentFrame() ? placed(frame, within(withinMs / 2, inFrame(frame))) : [])),
    ]);
    return { viewportWidth: main.viewportWidth, boxes: [...main.boxes, ...inner.flat()] };
  };
  return within(withinMs, all());
}

/** An inner frame's boxes, in its page's viewport. One that does not answer is covered whole. */
async function placed(frame: Frame, search: Promise<SecretBoxes | undefined>): Promise<Box[]> {
  const found = await search;
  if (found?.boxes.length === 0 || frame.isDetached()) return [];
  const element = await frame.frameElement();
  const outer = await element.boundingBox();
  if (!outer || !found) return outer ? [outer] : [];
  const { left, top, width } = await element.evaluate((iframe: HTMLElement) => {
    const { paddingLeft, paddingTop } = getComputedStyle(iframe);
    const [left, top] = [Number.parseFloat(paddingLeft), Number.parseFloat(paddingTop)];
    return { left: iframe.clientLeft + left, top: iframe.clientTop + top, width: iframe.offsetWidth };
  });
  const scale = outer.width / (width || 1);
  return found.boxes.map((box) => ({
    x: outer.x + (left + box.x) * scale,
    y: outer.y + (top + box.y) * scale,
    width: box.width * scale,
    height: box.height * scale,
  }));
}

/** No script can reach a closed shadow root, but Chromium's protocol can. */
async function inClosedRoots(
  session: CDPSession,
  search: (scanner: (spans: Span[]) => Promise<Scan>) => Promise<SecretBoxes>,
): Promise<Box[]> {
  const { root } = await session.send('DOM.getDocument', { depth: -1, pierce: true });
  // That has subscribed us to every change. A search that was given up on may have undone it already.
  session.send('DOM.disable').catch(() => {});
  const boxes: Box[] = [];
  const visit = async (node: typeof root, iframe?: typeof root): Promise<void> => {
    if (node.shadowRootType === 'closed') {
      const { objectId } = (await session.send('DOM.resolveNode', { backendNodeId: node.backendNodeId })).object;
      const found = await search(async (spans) => {
        const call = {
          objectId,
          functionDeclaration: String(scan),
          arguments: [{ value: spans }],
          returnByValue: true,
        };
        return (await session.send('Runtime.callFunctionOn', call)).result.value;
      });
      if (found.boxes.length > 0) boxes.push(...(iframe ? [await boxOf(session, iframe.backendNodeId)] : found.boxes));
    }
    for (const inner of [...(node.children ?? []), ...(node.shadowRoots ?? [])]) await visit(inner, iframe);
    if (node.contentDocument) await visit(node.contentDocument, node);
  };
  await visit(root);
  return boxes;
}

async function boxOf(session: CDPSession, backendNodeId: number): Promise<Box> {
  const { border, width, height } = (await session.send('DOM.getBoxModel', { backendNodeId })).model;
  return { x: border[0] ?? 0, y: border[1] ?? 0, width, height };
}

/** Runs in the page, on a shadow root if that is its `this`. Gives the text in view, and the boxes of `spans` of it. */
function scan(this: unknown, spans: Span[]): Scan {
  const { offsetLeft = 0, offsetTop = 0, scale = 1, width = 0 } = visualViewport ?? {};
  const result: Scan = { text: '', boxes: [], viewportWidth: scale === 1 ? innerWidth : width };
  const range = document.createRange();
  const add = (text: string, whole: DOMRect, partOf?: (start: number, end: number) => DOMRectList): void => {
    if (!whole.width || whole.bottom < 0 || whole.right < 0 || whole.top > innerHeight || whole.left > innerWidth)
      return;
    const at = result.text.length;
    result.text += text;
    for (const [start, end] of spans.filter(([start, end]) => start < at + text.length && end > at)) {
      const rects = Array.from(partOf?.(Math.max(0, start - at), Math.min(text.length, end - at)) ?? [whole]);
      for (const { x, y, width, height } of rects)
        result.boxes.push({ x: x - offsetLeft, y: y - offsetTop, width, height });
    }
  };
  const visit = (node: Node): void => {
    if (node instanceof Text) {
      range.selectNodeContents(node);
      add(node.data, range.getBoundingClientRect(), (start, end) => {
        range.setStart(node, start);
        range.setEnd(node, end);
        return range.getClientRects();
      });
    } else if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) {
      add(`\n${(node.type !== 'password' && node.value) || node.placeholder}\n`, node.getBoundingClientRect());
    } else if (node instanceof HTMLSelectElement) {
      add(`\n${Array.from(node.options, ({ label }) => label).join('\n')}\n`, node.getBoundingClientRect());
    } else {
      if (node instanceof HTMLImageElement && !node.naturalWidth) add(`\n${node.alt}\n`, node.getBoundingClientRect());
      if (node instanceof Element && node.shadowRoot) visit(node.shadowRoot);
      for (let child = node.firstChild; child; child = child.nextSibling) visit(child);
    }
  };
  visit(this instanceof ShadowRoot ? this : document);
  return result;
}
