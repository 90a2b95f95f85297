import type { PlaywrightTestOptions } from '@playwright/test';

/** Holds the URL of the job's relay to the task's proxy. */
export const PROXY_VARIABLE = 'PANDORA_PROXY';

/** A server that the test itself starts is out of the proxy's reach. */
export const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** Playwright's `proxy` option, in a job that has a proxy. */
export function localProxy(): PlaywrightTestOptions['proxy'] {
  const server = process.env[PROXY_VARIABLE];
  return server ? { server, bypass: LOOPBACK } : undefined;
}
