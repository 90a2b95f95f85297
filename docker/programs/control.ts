/** `node control.cjs`: asks the address on stdin as a test would, and prints why it did not answer, if it did not. */
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { APIRequest } from '@playwright/test';
import { CONTROL_MS } from '../health/control.ts';
import { localProxy } from '../network/local-proxy.ts';
import { findPlaywright } from '../playwright/internals/playwright-package.ts';

async function problemWith(url: string, request: APIRequest): Promise<string> {
  // A certificate that is wrong still shows that the network works.
  const context = await request.newContext({ proxy: localProxy(), ignoreHTTPSErrors: true });
  return context.get(url, { timeout: CONTROL_MS, maxRedirects: 0, maxRetries: 1 }).then(
    (reply) => (reply.status() >= 500 ? `it answered ${reply.status()}` : ''),
    ({ message }: Error) => stripVTControlCharacters(message).replace(/^\S+: |\.?\n.*/gs, ''),
  );
}

const playwright = findPlaywright(process.cwd())?.require('playwright/test') as { request: APIRequest };
problemWith(readFileSync(0, 'utf8'), playwright.request).then((problem) => {
  // A look-up that is still going would hold up an ordinary exit.
  process.stdout.write(problem, () => process.kill(process.pid, 'SIGKILL'));
});
