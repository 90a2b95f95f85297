import { expect, test } from 'vitest';
import { runBinary } from '../support/binary.ts';
import type { DiscoveredAgent } from '../support/discovery.ts';
import { CONTRACT_IMAGE } from '../support/engine.ts';
import { stretched } from '../support/load.ts';
import { monitor, writeConf, writeSpec } from '../support/monitor.ts';
import { startSite } from '../support/site.ts';

const SHOP = `require('http').createServer(({ url }, reply) => {
  const id = Date.now();
  const html = (body) => reply.writeHead(200, { 'content-type': 'text/html' }).end(body);
  if (url === '/never') return;
  if (url === '/session') return reply.writeHead(302, { location: '/orders/' + id + '?t=' + id }).end();
  if (url === '/ping') return reply.writeHead(204).end();
  if (url === '/slow') return setTimeout(() => html('Slow'), 700);
  if (url.startsWith('/orders')) return html(\`<button onclick="history.pushState(0, '', '/cart')">Cart</button><a href="#/pay/\${id}">Pay</a>\`);
  html('<form method=post action=/session><button>Go</button></form><a href=/ping>Ping</a><a href=/never>Never</a><a href=/help target=_blank>Help</a>');
}).listen(process.env.PORT);`;

/** In order, as `name status`. */
function phasesOf({ modules }: DiscoveredAgent) {
  const statuses = modules.filter(({ name }) => /^Phase .* status$/.test(name));
  return statuses.map(({ name, data }) => `${name.slice('Phase '.length, -' status'.length)} ${data}`);
}

test('a test with no steps gets a phase for each page, and fails in the right one', async () => {
  const run = await monitor(
    `const { SITE } = process.env;
    const fail = (page, check = expect) => check(page.getByText('Absent')).toBeVisible({ timeout: 100 });
    test('recorded', async ({ page }) => {
      await page.goto(SITE + '/?utm=' + Date.now());
      await page.getByText('Ping').click();
      await page.getByText('Go').click();
      await page.getByText('Cart').click();
      await page.getByText('Pay').click();
      await page.goto(SITE + '/slow');
    });
    test('second page', async ({ page }) => {
      await page.goto(SITE);
      await page.getByText('Go').click();
      await fail(page);
    });
    test('soft', async ({ page }) => {
      await page.goto(SITE);
      await fail(page, expect.soft);
      await page.getByText('Go').click();
    });
    test('back from a popup', async ({ page }) => {
      await page.goto(SITE);
      const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByText('Help').click()]);
      await popup.getByText('Go').waitFor();
      await fail(page);
    });
    test('hung', async ({ page }) => {
      await page.goto(SITE);
      test.setTimeout(${stretched(4)} * 1000);
      await page.getByText('Never').click();
    });
    test('refused', ({ page }) => page.goto(SITE.replace(/\\d+$/, '81') + '/login'));
    test('own steps', async ({ page }) => {
      await page.goto(SITE);
      await test.step('go', () => page.getByText('Go').click());
    });
    test('tried again', async () => {
      let tries = 0;
      await expect(async () => {
        await test.step('open', () => expect(++tries).toBe(2));
        await test.step('check', () => test.step('inner', () => {}));
      }).toPass();
      await test.step('later', () => expect(tries).toBe(0));
    });`,
    { auto_phases: true, variables: `SITE=${await startSite(SHOP)}` },
  );
  expect(Object.fromEntries(run.agents.map((agent) => [agent.alias.slice(13), phasesOf(agent)]))).toEqual({
    recorded: ['/ 1', '/orders/:id 1', '/cart 1', '/cart#/pay/:id 1', '/slow 1'],
    'second page': ['/ 1', '/orders/:id 0'],
    soft: ['/ 0', '/orders/:id 1'],
    'back from a popup': ['/ 0', '/help 1'],
    hung: ['/ 1', '/never 0'],
    refused: ['/login 0'],
    'own steps': ['go 1'],
    'tried again': ['open 1', 'check 1', 'later 0'],
  });
  expect(run.agent('recorded').value('Phase /slow time')).toBeGreaterThanOrEqual(0.7);
  expect(run.agent('second page').module('Phase /orders/:id status')?.description).toContain('Absent');
});

/** Takes each code once. Its codes last 4 s, and the one before is still good. */
const BANK = `const used = new Set();
const codeOf = (counter) => {
  const hmac = require('crypto').createHmac('sha1', '12345678901234567890');
  const digest = hmac.update(Buffer.from(counter.toString(16).padStart(16, '0'), 'hex')).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
};
require('http').createServer(({ url }, reply) => {
  const [code, now] = [url.slice(1), Math.floor(Date.now() / 4000)];
  reply.end(used.has(code) ? 'Reused' : [now, now - 1].map(codeOf).includes(code) ? 'Welcome' : 'Wrong');
  used.add(code);
}).listen(process.env.PORT);`;

test('an ES module logs in with one-time codes on the barest image, and no time holds the waits', async () => {
  const run = await monitor(
    `import { test, expect } from '@playwright/test';
    import { oneTimeCode } from 'pandora-playwright';
    const title = await Promise.resolve(import.meta.url.split(':')[0]);
    const logIn = async () => expect(await (await fetch(process.env.SITE + '/' + await oneTimeCode(process.env.SEED))).text()).toBe('Welcome');
    test(title, async ({}, { retry }) => {
      test.setTimeout(3500);
      await logIn();
      expect(retry).toBe(1);
      await test.step('twice more', async () => { await logIn(); await logIn(); });
    });`,
    {
      docker_image: CONTRACT_IMAGE,
      retries: 1,
      variables: `SITE=${await startSite(BANK)}`,
      secrets: 'SEED=otpauth://totp/bank?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&period=4',
    },
  );
  const agent = run.agent('file');
  expect(agent.value('Global status'), run.stdout).toBe(1);
  expect(phasesOf(agent)).toEqual(['twice more 1']);
  // Three codes span more than a whole period.
  for (const time of ['Global time', 'Phase twice more time']) expect(agent.value(time)).toBeLessThan(3.5);
  expect(run.stdout).not.toMatch(/one-time code|used-code/);
});

test('`test` points out a typed password, and a last action that nothing checks', async () => {
  const spec = writeSpec(`test('test', async ({ page }) => {
    await page.setContent('<input aria-label=Password><button>Go</button>');
    await page.getByRole('textbox', { name: 'Password' }).fill('hunter2');
    await page.getByRole('button', { name: 'Go' }).click();
  });`);
  const { code, stdout } = await runBinary(['test', spec, '-c', writeConf()]);
  expect(stdout).toMatch(/Line 5: nothing is asserted[\s\S]*Line 4 types a password/);
  expect([code, stdout.includes('hunter2')]).toEqual([0, false]);
});
