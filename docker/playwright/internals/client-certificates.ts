/**
 * A context with client certificates sends all its TLS through a proxy inside Playwright, which answers a failed
 * handshake with a page of its own. This needs that page's status and first words, and `goto` to answer with a channel.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Response } from '@playwright/test';
import { onCall } from './calls.ts';
import { optionsOf, unnoticed } from './instrumentation.ts';
import { reportHook } from './worker-frames.ts';

const NAVIGATIONS = ['goto', 'reload', 'goBack', 'goForward'];
const ERROR_PAGE = 'Playwright client-certificate error: ';

/** The body of a site's own 503 may never end. */
const BODY_WAIT_MS = 2000;

/** Makes a navigation whose handshake fails throw, as it does without client certificates. */
export function failOnBadHandshake(): void {
  const hooked = onCall(({ page, method }, proceed) => {
    if (!page || !NAVIGATIONS.includes(method) || !optionsOf(page.context())?.clientCertificates) return proceed();
    return proceed().then(async (answer) => {
      const response = (answer as { response?: { _object?: Response } }).response?._object;
      const reason = response?.status() === 503 ? await handshakeError(response) : undefined;
      if (reason) throw new Error(`${reason} at ${response?.url()}`);
      return answer;
    });
  });
  reportHook('clientCertificates', hooked);
}

export function isHandshakeError(body: string): boolean {
  return body.startsWith(ERROR_PAGE);
}

async function handshakeError(response: Response): Promise<string | undefined> {
  let body = '';
  const read = unnoticed(response, async () => {
    body = await response.text();
  });
  await Promise.race([read, sleep(BODY_WAIT_MS, undefined, { ref: false })]);
  return isHandshakeError(body) ? body.replaceAll(' <br>', '').trim() : undefined;
}
