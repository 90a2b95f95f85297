/** Failures that look alike, of which the judge must blame some on the site and some on the monitor. */
import { setTimeout as sleep } from 'node:timers/promises';
import { kind, type Scenario } from './scenarios.ts';

const REFUSED = `fetch('http://127.0.0.1:81/')`;
const REACHED = `require('node:fs').writeFileSync('/tmp/reached', '')`;

export const JUDGE_SCENARIOS: Scenario[] = [
  kind(
    'A step is never awaited',
    'fault',
    /never awaited/,
    `test('t', () => { test.step('s', () => new Promise(() => {})); });`,
  ),
  kind(
    'An assertion loses a race',
    'up',
    /OK/,
    `test('t', () => Promise.race([test.step('s', () => {}), expect.poll(() => 1).toBe(2)]));`,
  ),
  kind('A typo', 'fault', /has a mistake/, `test('t', ({ request }) => request.gett('/'));`),
  kind("A TypeError on the site's data", 'down', /TypeError/, `test('t', () => JSON.parse('{}').order.total);`),
  kind(
    'A missing page',
    'down',
    /answered 404/,
    `test('t', async ({ request }) => expect(await request.get(process.env.SHOP_URL + '/absent')).toBeOK());`,
  ),
  kind('The resolver is dead', 'fault', /answers for no name/, `test('t', () => fetch('http://shop.test/'));`),
  kind('There is no network', 'fault', /has no route/, `test('t', () => fetch(process.env.SHOP_URL));`, {
    docker_network: 'none',
  }),
  kind(
    'The disk is full',
    'fault',
    /disk is full/,
    `test('t', () => require('node:fs').writeFileSync('/dev/full', 'x'));`,
  ),
  kind('The site and control_url are refused', 'fault', /control_url fails too/, `test('t', () => ${REFUSED});`, {
    control_url: 'http://127.0.0.1:82/',
  }),
  kind('The site refuses globalSetup', 'down', /Not run: globalSetup failed/, {
    'playwright.config.js': `module.exports = { globalSetup: './setup.js' };`,
    'setup.js': `module.exports = () => ${REFUSED};`,
    'a.spec.js': `require('@playwright/test').test('t', () => {});`,
  }),
  kind(
    'A route is in flight as an earlier test ends',
    'up',
    /OK/,
    `test('first', async ({ page }) => {
      await page.goto(process.env.SHOP_URL);
      const silent = require('node:http').createServer().listen(0).unref();
      await page.route('**/slow', (route) => route.fetch({ url: 'http://localhost:' + silent.address().port }));
      await page.evaluate('void fetch("/slow")');
      await page.waitForTimeout(200);
    });
    test('t', ({ page }) => page.goto(process.env.SHOP_URL));`,
  ),
  kind(
    "An earlier test's timer throws",
    'up beside a fault',
    /never awaited/,
    `let begin; const began = new Promise((resolve) => { begin = resolve; });
    test('first', () => void began.then(() => setTimeout(() => { throw new Error('late'); })));
    test('t', () => { begin(); return new Promise((done) => setTimeout(done, 200)); });`,
  ),
  kind(
    'An unset variable is typed',
    'fault',
    /reads SHOP_PIN/,
    `test('t', async ({ page }) => { await page.setContent('<input>'); await page.fill('input', '' + process.env.SHOP_PIN); expect(await page.inputValue('input')).toBe('1'); });`,
  ),
  kind('baseURL comes from an unset variable', 'fault', /reads BASE_URL/, {
    'playwright.config.js': 'module.exports = { use: { baseURL: process.env.BASE_URL } };',
    'a.spec.js': `require('@playwright/test').test('t', ({ request }) => request.get('/'));`,
  }),
  kind(
    'A test opens a download',
    'fault',
    /is a download/,
    `test('t', ({ page }) => page.goto('data:application/zip,PK'));`,
  ),
  kind(
    "A file's name has an accent",
    'up',
    /OK/,
    `test('t', async ({ page }) => {
      require('node:fs').writeFileSync('señal.txt', '');
      await page.setContent('<input type=file>');
      await page.setInputFiles('input', 'señal.txt');
      expect(await page.evaluate('document.querySelector("input").files[0]?.name')).toBe('señal.txt');
    });`,
  ),
  kind(
    'A failed login leaves no session file',
    'down',
    /Not run: .{1,3}login/,
    `test('login', async ({ request }) => { await ${REFUSED}; await request.storageState({ path: 'session.json' }); });
    test('t', ({ playwright }) => playwright.request.newContext({ storageState: 'session.json' }));`,
  ),
  kind(
    'A test blocks its worker',
    'down',
    /blocked Playwright's worker/,
    `test('t', () => { test.setTimeout(500); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); });`,
  ),
  {
    name: 'The container is paused past a timeout',
    share: 1,
    allowed: ['fault'],
    says: /was paused/,
    start: async (lane) => {
      const run = lane.start(
        `test('t', () => { ${REACHED}; return expect.poll(() => 1, { timeout: 4000 }).toBe(2); });`,
      );
      const id = await lane.reached();
      await lane.docker('pause', id);
      await sleep(5000);
      await lane.docker('unpause', id);
      return run;
    },
  },
  {
    name: 'A pass is throttled',
    share: 1,
    allowed: ['up'],
    says: /has no times in this run/,
    start: async (lane) => {
      const run = lane.start(
        `test('t', () => { ${REACHED}; while (require('node:fs').existsSync('/tmp/reached')); });`,
      );
      const id = await lane.reached();
      await lane.docker('update', '--cpus=0.05', id);
      await sleep(4000);
      await lane.docker('update', '--cpus=1', id);
      await lane.docker('exec', id, 'rm', '/tmp/reached');
      return run;
    },
  },
];
