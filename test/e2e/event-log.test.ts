/** What the recorder logs of a real browser and a real Node, and what is read from that. */
import { expect, test } from 'vitest';
import { isBad, wasPending } from '../../docker/protocol/events.ts';
import { measure } from '../../plugin/measure.ts';
import { noMemory } from '../../plugin/memory/memory.ts';
import { StateStore } from '../../plugin/state/store.ts';
import { FULL_IMAGE } from '../support/engine.ts';
import { tempDir } from '../support/files.ts';
import { stretched } from '../support/load.ts';
import { monitor, writeSpec } from '../support/monitor.ts';
import { taskOn } from '../support/task-on.ts';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
const SESSION = '(S(w4kd0z1qhx5m3bv2tn4yc1ge))';

/** Each worker serves the site itself. Chromium takes every `*.localhost` for loopback. */
const SITE = `const SITE = 'http://localhost:8099';
const PAGES = {
  '/troubled': \`<iframe src="http://pay.localhost:8099/down"></iframe><script async src="/never.js"></script>
    <button onclick="alert('Stock is locked')">Save</button>
    <script>fetch('/api/orders?key=k3y'); new WebSocket('ws://localhost:8099/live'); console.error('No cart'); null.x</script>\`,
  '/chatty': '<h1>Talk</h1><script>setInterval(() => { for (let n = 0; n < 100; n++) console.log({ n }, [n]); console.error("again"); }, 10)</script>',
  '/opener': '<script>setTimeout(() => open("/advert"), 200)</script>',
};
const server = require('node:http').createServer(({ url }, reply) => {
  const html = { 'content-type': 'text/html' };
  if (url === '/never.js') return;
  if (url === '/reset') return reply.destroy();
  if (url === '/orders') return reply.writeHead(302, { location: '/${SESSION}/down' }).end();
  if (url.endsWith('/down')) return reply.writeHead(502, html).end('<style>h1 {}</style><h1>Bad gateway</h1>');
  if (!url.startsWith('/api/')) return reply.writeHead(200, html).end(PAGES[url] ?? '<h1>Page</h1>');
  const ids = { 'x-request-id': 'r-7', 'server-timing': 'traceparent;desc="00-${TRACE}-00f067aa0ba902b7-01"' };
  reply.writeHead(500, { ...ids, 'content-type': 'application/json', 'content-encoding': 'gzip' });
  reply.end(require('node:zlib').gzipSync('{"error": "No database for hunter2secret"}'));
}).on('upgrade', (_, socket) => socket.end('HTTP/1.1 503 Busy\\r\\n\\r\\n'));
test.beforeAll(() => void server.listen(8099).unref());
`;
const SETTINGS = { page_metrics: true, auto_phases: true, browser_width: 400, browser_height: 300 };

test('the log has what pages, frames, sockets and the test itself asked, and outlasts its worker', async () => {
  const spec = `${SITE}
    test('page', async ({ page }) => {
      await page.goto(SITE + '/troubled', { waitUntil: 'domcontentloaded' });
      await page.getByRole('button').click();
      await expect(page.getByText('Saved')).toBeVisible({ timeout: ${stretched(1500)} });
    });
    test('no page', async ({ request }) => {
      await request.get(SITE + '/orders');
      await request.post(SITE + '/api/orders');
      await (await fetch(SITE + '/api/stock')).text();
      await request.get(SITE + '/reset').catch(() => {});
      await fetch('http://127.0.0.1:81/').catch(() => {});
      await request.get(SITE + '/never.js', { timeout: 300 }).catch(() => {});
      await new Promise((done) => setTimeout(done, 100));
    });
    test('own dialogs', async ({ page }) => {
      page.once('dialog', (dialog) => setTimeout(() => dialog.accept(), 100));
      expect(await page.evaluate(() => [confirm('First?'), confirm('Second?')])).toEqual([true, false]);
    });
    test('fixed pages', async ({ page }) => {
      for (const path of ['/kasse-schritt1.html', '/kasse-schritt2.html', '/WARENKORB', '/SUCHEN']) await page.goto(SITE + path);
    });
    test('popup', async ({ page }) => {
      await page.goto(SITE + '/opener');
      await page.click('#absent', { timeout: ${stretched(1500)} });
    });
    test('session', async ({ page }) => {
      await page.goto(SITE + '/orders');
      await expect(page.getByText('Orders')).toBeVisible({ timeout: 200 });
    });
    test('no token', async ({ page }) => {
      const { headers } = await fetch(SITE + '/api/token');
      await page.goto(SITE);
      await page.fill('h1', headers.get('x-token'));
    });
    test('killed', async ({ page }) => {
      await page.goto(SITE + '/first');
      await page.goto(SITE + '/second');
      process.kill(process.pid, 'SIGKILL');
    });`;
  const settings = { ...SETTINGS, docker_image: FULL_IMAGE, max_concurrent: 100, secrets: 'TOKEN=hunter2secret' };
  const { task, scope } = await taskOn(writeSpec(spec), settings);
  await using run = await measure(task, noMemory(task, new StateStore(tempDir())), {}, scope);
  expect(run.verdicts).toMatchObject({ fault: undefined, warnings: [] });
  const tests = Object.fromEntries(run.verdicts.tests.map((outcome) => [outcome.title, outcome]));
  const phases = (title: string) => tests[title].phases.map(({ name, status }) => `${name} ${status}`);
  const apiError = { status: 500, requestId: 'r-7', traceId: TRACE, body: '{"error": "No database for ***"}' };

  const { requests, errors, dialogs, calls, failure } = tests.page.log;
  expect(requests.filter(isBad).sort((a, b) => a.status - b.status)).toMatchObject([
    { from: 'page', type: 'fetch', url: 'http://localhost:8099/api/orders', port: 8099, ...apiError },
    { from: 'frame', type: 'document', url: 'http://pay.localhost:8099/down', status: 502, body: 'Bad gateway' },
    { type: 'websocket', url: 'ws://localhost:8099/live', status: 503 },
  ]);
  expect(requests.filter((request) => wasPending(request, failure.atMs))).toMatchObject([{ type: 'script' }]);
  expect(errors).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: 'console', page: 0, text: 'No cart' }),
      expect.objectContaining({ kind: 'uncaught', url: 'http://localhost:8099/troubled' }),
    ]),
  );
  expect(dialogs).toMatchObject([{ type: 'alert', message: 'Stock is locked' }]);
  expect(calls.at(-1)).toMatchObject({ element: 'text "Saved"', expectation: 'to.be.visible', failed: true });

  const own = tests['no page'].log.requests;
  expect(own).toMatchObject([
    { from: 'test', status: 302, location: 'http://localhost:8099/:id/down' },
    { status: 502, redirectedFrom: own[0].id, body: 'Bad gateway' },
    { method: 'POST', ...apiError },
    { url: 'http://localhost:8099/api/stock', status: 500, requestId: 'r-7' },
    { failure: 'ECONNRESET' },
    { failure: 'ECONNREFUSED' },
    { cancelled: true },
  ]);
  expect(own.filter(({ endMs }) => endMs === undefined)).toEqual([]);

  expect(tests['own dialogs'].verdict).toBe('passed');
  expect(phases('fixed pages')).toHaveLength(4);
  expect(phases('popup').filter((phase) => phase.endsWith('failed'))).toEqual(['/opener failed']);
  expect(tests.session.error.split('\n')[0]).toContain('/:id/down answered 502');
  expect(JSON.stringify(run.verdicts)).not.toMatch(/w4kd0z1q|k3y|hunter2secret/);
  expect(tests['no token'].verdict).toBe('failed');
  expect(phases('killed')).toEqual(['/first passed', '/second failed']);
  expect(tests.killed.page.requests.value).toBe(2);
});

test('a page that logs without end costs no memory, and its errors are counted', async () => {
  const run = await monitor(
    `${SITE}
    test('chatty', async ({ page }) => {
      await page.goto(SITE + '/chatty');
      await page.waitForTimeout(3000);
      await page.click('h1');
      // Each logged value that reached the test would stay here as a handle.
      expect(page._connection._objects.size).toBeLessThan(200);
    });`,
    SETTINGS,
  );
  expect(run.agent('chatty').value('Global status'), run.info).toBe(1);
  expect(run.agent('chatty').value('Console errors')).toBeGreaterThan(0);
});
