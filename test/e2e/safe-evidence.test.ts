import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { expect as eventually } from '@playwright/test';
import { unzipSync } from 'fflate';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { md5 } from '../../plugin/report/identity.ts';
import { launchBrowser } from '../../scripts/stand-in/browser.ts';
import { tempDir } from '../support/files.ts';
import { listen } from '../support/loopback.ts';
import { type Monitored, monitor } from '../support/monitor.ts';
import { lacks } from '../support/tools.ts';

const PASSWORD = 'Tr0ub4dor&3 horse';
const [SESSION, BEARER, TYPED] = ['s3ss10n-9f8e7d6c5b4a', 'b3ar3r.0a1b2c3d4e5f', 'wr1tten-in-the-test'];

/** A site in the worker. Whatever shows a secret is red, and its other text is green. */
const SITE = `const secret = process.env.PASSWORD.replace('&', '&amp;');
  const STYLE = '<style>body, input, textarea { font: bold 20px sans-serif; color: #0f0 } .s { color: red }</style>';
  const shadow = (mode) => '<div><template shadowrootmode="' + mode + '"><b style="color: red">' + secret + '</b></template></div>';
  const PAGES = {
    '/': '<h1>Log in</h1><form method="post" action="/home"><input type="password" name="p" id="p"><input type="password" name="q" id="q"><button>Go</button></form>',
    '/home': '<h1>Home</h1><p>Yours is <span class="s">' + secret + '</span></p><img src="/dot.png"><a href="/?sid=${SESSION}">Out</a>',
    '/inner': '<p class="s">' + secret + '</p>',
    '/closed': shadow('closed'),
    '/all': '<div style="height: 900px"></div><p>Yours is <span class="s">' + secret.slice(0, 3) + '<i>' + secret.slice(3) + '</i></span></p>'
      + '<input class="s" value="' + secret + '"><textarea class="s">' + secret + '</textarea>' + shadow('open') + shadow('closed')
      + '<iframe src="http://127.0.0.1:8099/inner" style="padding: 25px; border: 9px solid; scale: .8"></iframe><iframe src="/closed"></iframe>',
  };
  test.use({ baseURL: 'http://localhost:8099' });
  test.beforeAll(() => new Promise((listening) => require('node:http').createServer(({ url }, reply) => {
    const cookie = { 'set-cookie': 'sid=${SESSION}; HttpOnly' };
    if (url === '/dot.png') reply.writeHead(200, { 'content-type': 'image/png' }).end(Buffer.from('${PNG.sync.write(new PNG({ width: 7, height: 7 })).toString('base64')}', 'base64'));
    else if (url === '/api') reply.writeHead(500, { 'content-type': 'application/json' }).end('{"refresh_token":"r3fr35h-0123456789"}');
    else if (PAGES[url]) reply.writeHead(200, { 'content-type': 'text/html', ...cookie }).end(STYLE + PAGES[url]);
  }).listen(8099, listening).unref()));
  const broken = () => { throw new Error('Broken.'); };`;

const SETTINGS = { secrets: `PASSWORD=${PASSWORD}`, browser_width: 800, browser_height: 600 };

/** How many pixels have the colour of a secret, and how many that of other text. */
function colours(png: Buffer) {
  const { data } = PNG.sync.read(png);
  const count = (own: number, other: number) =>
    data.filter(
      (value, at) =>
        at % 4 === own && value > 200 && Number(data[at - own + other]) < 90 && Number(data[at - own + 2]) < 90,
    ).length;
  return { secret: count(0, 1), text: count(1, 0) };
}

function isSquares(png: Buffer) {
  const { data, width } = PNG.sync.read(png);
  return data.every((value, at) => value === data[at - (((at >> 2) % width) % 24) * 4]);
}

const screenshotOf = (run: Monitored, title: string) =>
  Buffer.from(String(run.agent(title).value('Last error screenshot')).split(',')[1] ?? '', 'base64');

test('a secret is covered wherever a page shows it, and the test sees the page as it is', async () => {
  const run = await monitor(
    `${SITE}
    const open = async (page) => {
      await page.goto('/all');
      await page.evaluate(() => scrollTo(0, 9999));
    };
    test.afterEach(async ({ page }, { title }) => {
      if (title === 'all') console.log('changes: ' + await page.evaluate(() => changes.length));
    });
    test('all', async ({ page }) => {
      await open(page);
      await page.evaluate(() => {
        window.changes = [];
        new MutationObserver((found) => changes.push(...found)).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      });
      broken();
    });
    test('waits for a page', async ({ page }) => {
      await open(page);
      await page.evaluate(() => void setTimeout(() => location.assign('/never'), 100));
      await page.waitForRequest('**/never');
      broken();
    });
    test('runs for ever', async ({ page }) => {
      await open(page);
      await page.evaluate(() => void setTimeout(() => { for (;;); }, 100));
      await new Promise((resume) => setTimeout(resume, 500));
      broken();
    });
    test('behind a dialog', async ({ page }) => {
      await open(page);
      await page.screenshot();
      await Promise.all([page.waitForEvent('dialog'), page.evaluate(() => void setTimeout(alert, 100))]);
      broken();
    });
    // Each look for secrets starts with a range, and a search that finds some looks twice.
    const onLook = (frame, act) => frame.evaluate(\`{
      let look = 0;
      document.createRange = () => { look++; \${act}; return new Range(); };
    }\`);
    test('a frame answers late', async ({ page }) => {
      await open(page);
      await onLook(page.frame({ url: /inner/ }), 'if (look === 1) throw new Error()');
      broken();
    });
    test('comes to rest', async ({ page }) => {
      await open(page);
      await onLook(page, 'if (look === 3) scrollBy(0, -40)');
      broken();
    });
    test('keeps moving', async ({ page }) => {
      await open(page);
      await onLook(page, 'scrollBy(0, -2)');
      broken();
    });
    test('its own picture', async ({ browser }, info) => {
      const page = await browser.newPage({ baseURL: 'http://localhost:8099' });
      await open(page);
      const path = info.outputPath('own.png');
      await page.screenshot({ path });
      info.attachments.push({ name: 'screenshot', contentType: 'image/png', path });
      await page.close();
      broken();
    });`,
    { ...SETTINGS, full_report: true },
  );
  expect(run.summary, run.info).toMatchObject({ Failed: 8, Warnings: 0 });
  const readable = [
    'all',
    'waits for a page',
    'runs for ever',
    'a frame answers late',
    'comes to rest',
    'its own picture',
  ];
  for (const title of readable) {
    const png = screenshotOf(run, title);
    expect
      .soft({ squares: isSquares(png), ...colours(png) }, title)
      .toEqual({ squares: false, secret: 0, text: expect.toSatisfy((count) => count > 200) });
  }
  expect(run.stdout).toContain('changes: 0');

  // These pages cannot say where their secrets were when the picture was taken.
  for (const title of ['behind a dialog', 'keeps moving'])
    expect(isSquares(screenshotOf(run, title)), title).toBe(true);
});

test('without debug, a failure is kept beside its last good picture, and the next with a trace that is safe to share', async () => {
  const [root, same] = [tempDir(), { task: md5(String(Math.random())), stateDir: tempDir() }];
  const run = (variables: string) =>
    monitor(
      `${SITE}
      test('log in', async ({ page, context }) => {
        await test.step('open', () => page.goto('/'));
        await test.step('log in', async () => {
          const start = performance.now();
          await page.fill('#p', process.env.PASSWORD);
          test.info().annotations.push({ type: 'pandora.metric', description: 'fill=' + (performance.now() - start) / 1000 });
        });
        await test.step('home', async () => {
          await page.fill('#q', '${TYPED}');
          await page.click('button');
          await page.evaluate((token) => fetch('/api', { headers: { authorization: 'Bearer ' + token } }).then((answer) => answer.text()), '${BEARER}');
          await context.storageState();
          if (process.env.BROKEN) broken();
        });
      });
      test('traces itself', async ({ context }, { retry }) => {
        await context.tracing.start();
        await context.tracing.stop();
        if (process.env.BROKEN === '1') broken();
      });`,
      { ...SETTINGS, variables },
      { ...same, args: ['--debug-root', root] },
    );
  const store = join(root, '.incidents', same.task);
  const keptOf = ({ agent }: Monitored) => {
    const { at } = JSON.parse(String(agent('log in').value('Run record')));
    const name = readdirSync(store).find((name) => name.startsWith(agent('log in').name) && name.includes(`-${at}`));
    const folder = join(store, String(name));
    return Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));
  };

  const pass = await run('');
  const pictures = Object.keys(keptOf(pass)).filter((name) => name.startsWith('step-'));
  expect(pictures.map(extname), pass.info).toEqual(['.jpg', '.jpg', '.png']);
  // That call waited for the first step's picture, which is in no reported time.
  const { value } = pass.agent('log in');
  expect(value('Phase log in time')).toBeLessThan(Number(value('fill')) - 0.01);

  const first = keptOf(await run('BROKEN=1'));
  expect(Object.keys(first).sort()).toEqual(['details.json', 'last-good.png', 'record.json', 'screenshot.png']);
  for (const name of ['last-good.png', 'screenshot.png'])
    expect(colours(first[name] as Buffer), name).toEqual({ secret: 0, text: expect.toSatisfy((count) => count > 200) });

  const next = await run('BROKEN=2');
  expect(next.summary, next.info).toMatchObject({ Passed: 1, Failed: 1, Warnings: 0 });
  const { 'trace.zip': trace = Buffer.alloc(0), ...others } = keptOf(next);
  const entries = unzipSync(trace);
  const leaks = ['Tr0ub4dor', SESSION, BEARER, TYPED, 'r3fr35h-0123456789'];
  for (const [name, bytes] of Object.entries({ ...entries, ...others }))
    for (const leak of leaks) expect.soft(Buffer.from(bytes).includes(leak), `${leak} in ${name}`).toBe(false);
  expect(Object.keys(entries).filter((name) => /\.(?:png|jpeg)$/.test(name))).toHaveLength(1);
  if (!lacks('chromium-headless-shell')) await expectViewerToOpen(trace);
});

async function expectViewerToOpen(trace: Buffer) {
  const viewer = join(
    dirname(createRequire(import.meta.url).resolve('playwright-core/package.json')),
    'lib/vite/traceViewer',
  );
  const types: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css', '.html': 'text/html' };
  const server = createServer(({ url = '' }, reply) => {
    const path = url.replace(/\?.*/, '');
    const body =
      path === '/trace.zip'
        ? trace
        : readdirSync(viewer, { recursive: true }).includes(path.slice(1)) && readFileSync(join(viewer, path));
    reply
      .writeHead(body ? 200 : 404, { 'content-type': types[extname(path)] ?? 'application/octet-stream' })
      .end(body || '');
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  await using browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(`${url}/index.html?trace=${url}/trace.zip`);
  await page.getByRole('treeitem', { name: /^home/ }).click();
  await page.keyboard.press('ArrowRight');
  await page.getByRole('treeitem', { name: /^Evaluate/ }).click();
  const snapshot = page.frameLocator('iframe.snapshot-visible');
  await eventually(snapshot.locator('p')).toHaveText('Yours is ***', { timeout: 30_000 });
  await eventually(snapshot.locator('img')).toHaveJSProperty('naturalWidth', 7, { timeout: 30_000 });
}
