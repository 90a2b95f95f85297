import { expect, test } from 'vitest';
import type { Discovery } from '../support/discovery.ts';
import { stretched } from '../support/load.ts';
import { monitor } from '../support/monitor.ts';

/** Serves the pages that a test gives it on loopback, where Chromium finds every `*.localhost`. A number is a status. */
const SERVE = `const serve = (pages) => new Promise((ready) => {
  const server = require('node:http').createServer(({ url }, reply) => {
    const page = pages[url] ?? 404;
    if (typeof page === 'function') return page(reply);
    reply.writeHead(typeof page === 'number' ? page : 200, { 'content-type': 'text/html' });
    reply.end(typeof page === 'number' ? '<title>Sorry</title><p>Out of order' : page);
  });
  server.unref().listen(pages.port ?? 0, () => ready(server.address().port));
});
const open = async (page, pages, options) => page.goto('http://shop.localhost:' + (await serve(pages)) + '/', options);
const to = (location) => (reply) => reply.writeHead(302, { location }).end();
const never = () => {};
`;

/** The cause, and the first line without its step. */
function said(run: Discovery, title: string): string {
  const agent = run.agent(title);
  const line = agent.module('Global status')?.description?.split('\n')[0];
  return `${agent.value('Failure cause')} | ${line?.replace(/^Step ".*?" failed: /, '')}`;
}

test('with no good run to compare with, the first line names what the run itself shows', async () => {
  const soon = `{ timeout: ${stretched(500)} }`;
  const later = `{ timeout: ${stretched(1500)} }`;
  const login = (port: string) => `{ '/': to('http://login.localhost:' + ${port} + '/in') }`;
  const rows: [body: string, said: RegExp][] = [
    [
      `await open(page, ${login('81')})`,
      /^connection \| login\.localhost\/in could not be loaded \(ERR_CONNECTION_REFUSED\)/,
    ],
    [
      `await open(page, ${login(`await serve({ '/in': never })`)}, ${later})`,
      /^timeout \| login\.localhost\/in did not answer in/,
    ],
    [
      `await open(page, ${login(`await serve({ '/in': 503 })`)}); await page.getByLabel('Name').fill('x', ${soon})`,
      /^http \| login\.localhost\/in answered 503; no field "Name" appeared/,
    ],
    [
      `const ads = await serve({ '/hit': 403 });
      await open(page, { '/api/stock': 500, '/': '<script>fetch("/api/stock").then(() => fetch("http://ads.localhost:' + ads + '/hit", { mode: "no-cors" })).then(() => document.title = "done")</script>' });
      await expect(page).toHaveTitle('done'); await page.getByText('In stock').click(${soon})`,
      /^http \| GET \/api\/stock answered 500; no text "In stock" appeared/,
    ],
    [
      `await open(page, { '/': '<iframe src="http://bank.localhost:' + await serve({ '/pin': 502 }) + '/pin"></iframe>' });
      await page.frameLocator('iframe').getByLabel('PIN').fill('1', ${soon})`,
      /^http \| frame bank\.localhost\/pin answered 502; /,
    ],
    [
      `await open(page, { '/': '<script async src="http://ads.localhost:' + await serve({ '/a.js': never }) + '/a.js"></script>' }, ${later})`,
      /^timeout \| script ads\.localhost\/a\.js was still pending after .*; the page had not finished loading/,
    ],
    [
      `await page.setContent('<h1>Bills</h1>'); test.setTimeout(${stretched(4000)});
      const popup = page.waitForEvent('popup'); await page.getByRole('link', { name: 'Print' }).click(); await popup`,
      /^locator \| no link "Print" appeared/,
    ],
    [
      `await page.setContent('<button onclick="alert(\\'The disk is full\\')">Send</button>');
      await page.click('button'); await expect(page.getByText('Sent')).toBeVisible(${soon})`,
      /^locator \| a dialog said "The disk is full"; no text "Sent" appeared/,
    ],
    [
      `await open(page, { '/': 503 }); await expect(page).toHaveTitle('Shop', ${soon})`,
      /^http \| the page \/ answered 503; expected "Shop", received "Sorry"/,
    ],
    [
      `await open(page, { '/': 500 }); await page.waitForURL('**/account', ${soon})`,
      /^http \| the page \/ answered 500; /,
    ],
    [`await open(page, { '/': to('/') })`, /^http \| the page \/ redirects in a loop/],
    [
      `let cut; const begun = new Promise((done) => cut = done);
      await open(page, { '/': '<a href=/bill.zip>Bill</a>', '/bill.zip': (reply) => { begun.then(() => setTimeout(() => reply.destroy(), 50)); reply.writeHead(200, { 'content-type': 'application/zip', 'content-length': 1e6 }).write(Buffer.alloc(1e4)); } });
      const [download] = await Promise.all([page.waitForEvent('download'), page.click('a')]); cut(); await download.path()`,
      /^connection \| the download of \/bill\.zip was broken off/,
    ],
    [
      `await open(page, { '/': to('/(S(ab12cd34ef56gh78ij90kl12))/Cart.aspx') }); await page.click('#pay', ${soon})`,
      /^http \| \/:id\/Cart\.aspx answered 404; /,
    ],
  ];
  const run = await monitor(
    SERVE + rows.map(([body], index) => `test('${index}', async ({ page }) => { ${body}; });`).join('\n'),
  );

  expect(rows.map((_, index) => said(run, String(index)))).toEqual(rows.map(([, line]) => expect.stringMatching(line)));
  expect(run.agent('3').module('Global status')?.description).toMatch(/\nThe answer began: .*Out of order/);
  expect(run.agent('3').module('What changed')).toMatchObject({ data: 'GET /api/stock answered 500' });
  expect(JSON.stringify(run.agents)).not.toContain('ab12cd34');
});

test("a test that the run's deadline cuts off still names the answer and what it was waiting for", async () => {
  const run = await monitor(
    `${SERVE}test('t', async ({ page }) => { test.setTimeout(0); await open(page, { '/': 503 }); await page.getByText('Ready').click(); });`,
    { run_timeout: stretched(20) },
  );
  expect(said(run, 't')).toMatch(/^http \| the page \/ answered 503; .* text "Ready" /);
  expect(run.agent('t').value('Last error screenshot')).toMatch(/^data:image/);
});

test('later runs are compared with the good ones', async () => {
  // A secret's value is no part of a test's text, so it can stand in for the site's state.
  const source = `${SERVE}const broken = process.env.STATE !== 'all-is-well';
  test('styled', ({ page }) => open(page, { port: 8001, '/': '<link rel=stylesheet href=/a.css>', '/a.css': broken ? 404 : '' }));
  test('renamed', async ({ page }) => {
    await open(page, { port: 8002, '/': '<h1>Lamps</h1><form action=/paid><button>' + (broken ? 'Order' : 'Buy'), '/paid?': '<h1>Thanks</h1>' });
    await page.getByRole('button', { name: 'Buy' }).click(broken ? { timeout: ${stretched(500)} } : {});
  });`;
  const good = await monitor(source, { secrets: 'STATE=all-is-well' });
  const again = () => monitor(source, { secrets: 'STATE=out-of-sorts' }, { task: good.task, stateDir: good.stateDir });
  const [first, second] = [await again(), await again()];

  expect([good, first].map((run) => run.agent('styled').value('What changed'))).toEqual(['nothing', 'nothing']);
  const styled = second.agent('styled');
  expect(styled.module('What changed')).toMatchObject({ data: 'style sheet /a.css answered 404', status: 'WARNING' });
  expect([styled.value('Global status'), styled.module('Global status')?.status]).toEqual([1, undefined]);
  expect(JSON.parse(String(styled.value('Run record'))).changed).toBe('style sheet /a.css answered 404');

  expect(said(first, 'renamed')).toMatch(/^locator \| button "Buy" is now "Order"; no button "Buy" appeared/);
  expect(first.agent('renamed').module('What changed')?.status).toBeUndefined();
});
