import type { Job } from './job.ts';
import { pastedJob } from './pasted-plan.ts';

/** It does what most tests do, since bytecode is recorded only for the functions that have run. */
const WARM_UP = `import { createServer, type Server } from 'node:http';
import { expect, test } from '@playwright/test';

const PAGE = '<title>Up</title><form><label>User <input id="user"></label><button>Go</button></form><img src="/a">';

test('warm-up', async ({ page, request }) => {
  const server: Server = createServer((_, reply) => reply.setHeader('content-type', 'text/html').end(PAGE));
  await new Promise<void>((listening) => server.listen(8080, listening));
  await test.step('use a page', async () => {
    await page.goto('http://127.0.0.1:8080/');
    await page.getByLabel('User').fill('text');
    await expect(page.locator('#user')).toHaveValue('text');
    await page.getByRole('button', { name: 'Go' }).first().click();
    await expect(page).toHaveTitle(/Up/);
    await expect(page).toHaveURL(/8080/);
    await expect(page.getByText('Go')).toBeVisible();
    await expect(page.locator('form')).toContainText('User');
    await page.screenshot({ type: 'jpeg' });
  });
  expect((await request.get('http://127.0.0.1:8080/')).status()).toBe(200);
});
`;

/** A job that needs no network, and takes a run's usual way through Playwright and our programs. */
export function warmUpJob(image: string): Job {
  const options = { overrides: { timeout: 0, expect: { timeout: 0 } }, pageMetrics: true, pageVisits: true };
  return pastedJob(WARM_UP, { image, options, env: {} });
}
