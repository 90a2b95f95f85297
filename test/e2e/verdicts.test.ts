import { expect, test } from 'vitest';
import type { Discovery } from '../support/discovery.ts';
import { stretched } from '../support/load.ts';
import { monitor } from '../support/monitor.ts';
import { startSite } from '../support/site.ts';

const SITE = `require('http').createServer(({ url }, reply) => {
  const pages = {
    '/': '<form action=/never><button>Go</button></form><h1>Shop</h1>',
    '/covered': '<button>Buy</button><div id=consent style="position:fixed;inset:0"><b>Accept</b></div>',
    '/app': '<script>fetch("/api/cart?token=abc").then(() => document.title = "asked")</script>',
  };
  if (url.startsWith('/never')) return;
  reply.writeHead(pages[url] ? 200 : 404, { 'content-type': 'text/html' }).end(pages[url] ?? '<p>Not here');
}).listen(8080);`;

/** `down: cause`, `fault` or `up`, and then the first line of what the agent says. */
function verdictOf(run: Discovery, title: string): string {
  const agent = run.agent(title);
  const status = agent.module('Global status');
  const verdict = status ? (status.data ? 'up' : `down: ${agent.value('Failure cause')}`) : 'fault';
  return `${verdict} | ${(status ?? agent.module('Runner status'))?.description?.split('\n')[0]}`;
}

/** Runs one test for each row, from line 2 on. */
async function expectVerdicts(rows: [body: string, verdict: RegExp][], settings: object): Promise<Discovery> {
  const run = await monitor(rows.map(([body], index) => `test('${index}', ${body});`).join('\n'), settings);
  expect(rows.map((_, index) => verdictOf(run, String(index)))).toEqual(
    rows.map(([, verdict]) => expect.stringMatching(verdict)),
  );
  return run;
}

test('the first line says which step failed, on what, and what the site answered', async () => {
  const site = await startSite(SITE);
  const soon = `{ timeout: ${stretched(500)} }`;
  const run = await expectVerdicts(
    [
      [
        `({ page }) => test.step('open form', async () => { await page.goto(process.env.SITE + '/issues/new'); await page.getByPlaceholder('Title').fill('x', ${soon}); })`,
        /^down: http \| Step "open form" failed: \/issues\/new answered 404; no field "Title" appeared in [\d.]+ s \(line 2\)$/,
      ],
      [
        `async ({ page }) => { await page.goto(process.env.SITE + '/app'); await expect(page).toHaveTitle('asked'); await page.getByRole('button', { name: 'Pay' }).click(${soon}); }`,
        /^down: locator \| Step "\/app" failed: GET \/api\/cart answered 404; no button "Pay" appeared/,
      ],
      [
        `async ({ page }) => { await page.goto(process.env.SITE + '/covered'); await page.getByRole('button').click({ timeout: ${stretched(1500)} }); }`,
        /^down: locator \| Step "\/covered" failed: \/covered answered 200; #consent is in the way of button/,
      ],
      [
        `async ({ page }) => { await page.goto(process.env.SITE); await test.step('sign in', async () => { await page.click('button', { timeout: ${stretched(1500)} }); await expect(page.locator('.dash')).toBeVisible(${soon}); }); }`,
        /^down: timeout \| Step "sign in" failed: the next page, \/never, did not answer in/,
      ],
      [
        `async ({ request }) => expect(await request.get(process.env.SITE + '/orders?key=abc')).toBeOK()`,
        /^down: http \| GET \/orders answered 404 \(line 6\)$/,
      ],
      [
        `({ request }) => request.post(process.env.SITE + '/never', ${soon})`,
        /^down: timeout \| POST \/never did not answer in/,
      ],
      [
        `({ request }) => request.get(process.env.SITE + '/orders', { failOnStatusCode: true })`,
        /^down: http \| GET \/orders answered 404/,
      ],
      [
        `async ({ request }) => { await (await request.get(process.env.SITE)).json(); }`,
        /^down: script \| GET \/ answered 200; SyntaxError: /,
      ],
    ],
    { variables: `SITE=${site}` },
  );
  expect(run.agent('2').module('Global status')?.description).toContain('intercepts pointer events');
  expect(JSON.stringify(run.agents)).not.toContain('=abc');
});

test('what a test lacks is a fault that names it, on that agent alone', async () => {
  await expectVerdicts(
    [
      [`({ page }) => page.click('#submit[')`, /^fault \| The test has a mistake: .*css selector.*\(line 2\)/],
      [`({ page }) => expect(page).toHaveScreenshot()`, /^fault \| .*snapshot doesn't exist at \S+\.png/],
      [`({ page }) => page.fill('input', process.env.TEST_PASSWORD)`, /^fault \| The test reads TEST_PASSWORD, which/],
      [`({ page }) => page.goto('/dash')`, /^fault \| .*no baseURL: .*invalid URL/],
      [`({ page }) => page.setInputFiles('input', 'invoice.pdf')`, /^fault \| .*invoice\.pdf/],
      [`({ browser }) => browser.newContext({ storageState: 'auth.json' })`, /^fault \| .*auth\.json/],
      [`({ page }) => page.evaluate('siteGlobal.ready')`, /^down: script \| .*siteGlobal is not defined/],
      [
        `async ({ page }) => { await page.setContent('<h1>Hi</h1>'); await Promise.race([expect(page.getByText('Hi')).toBeVisible(), expect(page.getByText('Bye')).toBeVisible()]); }`,
        /^up \| OK$/,
      ],
      [
        `({ page }) => { expect(page.getByText('Bye')).toBeVisible(); }`,
        /^fault \| .*an assertion that it never awaited.*line 10/,
      ],
      [
        `async ({ browser }) => { await browser.close(); await browser.newContext(); }`,
        /^fault \| The browser cannot open a page/,
      ],
    ],
    {},
  );
});

test("our own trouble is not the site's", async () => {
  const serves = (answer: string) =>
    `const site = 'http://localhost:' + require('node:http').createServer(({ url }, reply) => { ${answer} }).listen(0).unref().address().port;`;
  await expectVerdicts(
    [
      [
        `async ({ page }) => { ${serves(`if (url === '/') reply.end('Shop');`)} await page.route('**/never', async (route) => route.fulfill({ response: await route.fetch() })); await page.goto(site); await page.evaluate('void fetch("/never")'); await page.waitForTimeout(300); }`,
        /^up \| OK$/,
      ],
      [
        `async ({ page }) => { ${serves(`reply.end('{}');`)} await page.route('**/late', async (route) => { const reply = await route.fetch(); await page.evaluate('document.title = "fetched"'); await new Promise((next) => { globalThis.next = next; }); await reply.json(); }); await page.goto(site); await page.evaluate('void fetch("/late")'); await expect(page).toHaveTitle('fetched'); await page.waitForTimeout(200); }`,
        /^up \| OK$/,
      ],
      [`({ page }) => { globalThis.next(); return page.waitForTimeout(300); }`, /^up \| OK$/],
      [
        `async ({ page }) => { page.on('console', () => { throw new Error('logged'); }); await page.evaluate('console.log(1)'); await page.waitForTimeout(500); }`,
        /^down: script \| .*logged/,
      ],
      [
        `async ({ page }) => { await page.setContent('<input type=file>'); require('node:fs').writeFileSync('año.txt', ''); await page.setInputFiles('input', 'año.txt'); expect(await page.evaluate('document.querySelector("input").files[0]?.name')).toBe('año.txt'); }`,
        /^up \| OK$/,
      ],
      [
        `async ({ page }) => { await page.setContent('<a download="año.csv" href="data:text/csv,1">Export</a>'); const [file] = await Promise.all([page.waitForEvent('download'), page.click('a')]); expect(file.suggestedFilename()).toBe('año.csv'); }`,
        /^up \| OK$/,
      ],
      [
        `({ page }) => { ${serves(`reply.writeHead(200, { 'content-type': 'application/zip' }).end('PK');`)} return page.goto(site); }`,
        /^fault \| The test opens an address that is a download/,
      ],
      [
        `async ({ page }) => { const { PIN } = process.env; await page.setContent('<input>'); await page.fill('input', String(PIN)); expect(await page.inputValue('input')).toBe('1234'); }`,
        /^fault \| The test reads PIN, which/,
      ],
    ],
    {},
  );
});

test('a page that fills the memory is down once its test has passed, and a test that does so never is', async () => {
  const source = `const greedy = process.env.STATE === 'greedy';
    test('page', async ({ page }) => {
      await page.setContent(greedy ? '<script>const kept = []; setInterval(() => kept.push(new Uint8Array(3e7).fill(1)), 20)</script>' : '<p>Ready');
      await page.getByText('Ready').click();
    });
    test('test', () => { for (const kept = []; greedy; ) kept.push(Buffer.alloc(5e7, 1)); });`;
  const settings = { memory_limit_mb: 700, global_timeout: stretched(20) };
  const { task, stateDir } = await monitor(source, { ...settings, variables: 'STATE=modest' });
  const run = await monitor(source, { ...settings, variables: 'STATE=greedy', full_report: 1 }, { task, stateDir });
  expect(verdictOf(run, 'page')).toMatch(/^down: crash \| .*took all of the container's 700 MB of memory/);
  expect(verdictOf(run, 'test')).toMatch(/^fault \| .*memory limit of 700 MB/);
});

test('a mistake is a fault until that very test has passed, and again once it is edited', async () => {
  const source = `if (process.env.STATE === 'refused') throw new Error('No token');
    test('t', async () => { if (process.env.STATE === 'broken') await import('./fixture.js'); });`;
  // A secret's value is no part of what is remembered, so it can stand in for the site.
  const first = await monitor(source, { secrets: 'STATE=broken' });
  const { task, stateDir } = first;
  const again = async (text: string, state: string) =>
    verdictOf(await monitor(text, { secrets: `STATE=${state}` }, { task, stateDir }), 't');

  expect(verdictOf(first, 't')).toMatch(/^fault \| The test has a mistake/);
  expect(await again(source, 'working')).toMatch(/^up/);
  expect(await again(source, 'broken')).toMatch(/^down: script/);
  expect(await again(source, 'refused')).toMatch(/^down: script \| Not run: loading the tests failed: .*No token/);
  expect(await again(`${source} // edited`, 'broken')).toMatch(/^fault/);
});

test('a globalSetup that the site fails takes its tests down, and each project has its own reason', async () => {
  const spec = `import { test } from '@playwright/test';\nfor (const page of ['cart']) test(page, ({ page }) => {});`;
  const run = await monitor({
    'refused/playwright.config.ts': `export default { globalSetup: './sign-in.ts' };`,
    'refused/sign-in.ts': `import { chromium } from '@playwright/test';
      export default async () => { await (await (await chromium.launch()).newPage()).goto('http://127.0.0.1:81/'); };`,
    'refused/a.spec.ts': spec,
    'browsers/playwright.config.ts': `export default { workers: 1, projects: [
      { name: 'firefox', use: { browserName: 'firefox' } }, { name: 'chrome', use: { channel: 'chrome' } }] };`,
    'browsers/a.spec.ts': spec,
  });
  expect(verdictOf(run, 'refused/a.spec.ts > cart')).toMatch(
    /^down: connection \| Not run: globalSetup failed: .*REFUSED/,
  );
  expect(verdictOf(run, 'firefox > browsers/a.spec.ts > cart')).toMatch(
    /^fault \| The browser firefox is not installed/,
  );
  expect(verdictOf(run, 'chrome > browsers/a.spec.ts > cart')).toMatch(
    /^fault \| The browser does not start.*'chrome'/,
  );
});
