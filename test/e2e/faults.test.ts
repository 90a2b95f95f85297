import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { capture } from '../../scripts/command.ts';
import { runBinary } from '../support/binary.ts';
import { readDiscovery } from '../support/discovery.ts';
import {
  containersOf,
  DONE_THEN_WAITING,
  deriveImage,
  FULL_IMAGE,
  reachedIn,
  startPrivateEngine,
} from '../support/engine.ts';
import { expectFault, NO_PAGE_OPENS } from '../support/faults.ts';
import { tempDir, writeTree } from '../support/files.ts';
import { monitor, spawnMonitor, writeSpec } from '../support/monitor.ts';

const BROWSES = `test('t', ({ page }) => page.setContent('up'));`;

test.each([
  ['a syntax error', `test('t', () => {\n  const password = 'hunter2' +;\n});`, /does not load: SyntaxError.*line 3/],
  ['two tests of one title', `test('t', () => {});\ntest('t', () => {});`, /does not load: .*duplicate test title/],
  ['a forgotten test.only', `test('t', () => {});\ntest.only('u', () => {});`, /forgotten test\.only.*line 3/],
  ['an exit at file level', `test('t', () => {});\nprocess.exit(0);`, /ended without a result/],
])('%s is a fault', async (_, source, cause) => {
  const run = await monitor(source);
  expectFault(run, cause, ['t']);
  expect(run.stdout).not.toContain('hunter2');
  expect(await containersOf(run.task)).toEqual([]);
});

test('a file with no test is a fault', async () => {
  expectFault(await monitor('const nothing = 1;'), /no test to run/, []);
});

test('a title that changes between loading and running is a fault, not a site failure', async () => {
  const run = await monitor(`test('order ' + process.pid, () => {});`);
  expectFault(run, /title/, []);
  expect(run.agents).toEqual([]);
});

test("a timeout before the page opens is a fault, unless the user's hooks or fixtures took the time", async () => {
  const run = await monitor(`
    test.describe.configure({ timeout: 1500 });
    test.describe('too short', () => { test.describe.configure({ timeout: 20 }); test('t', ({ page }) => page.title()); });
    test.extend({ page: ({}, use) => new Promise(() => {}) })('logs in', ({ page }) => {});
    test.describe(() => {
      ${NO_PAGE_OPENS}
      const taking = (ms) => test.extend({ account: ({}, use) => new Promise((done) => setTimeout(done, ms)).then(use) });
      taking(0)('quick fixture', ({ account, page }) => {});
      taking(1200)('slow fixture', ({ account, page }) => {});
      test.describe(() => { test.beforeEach(({ page }) => {}); test('hook', () => {}); });
      test.describe(() => { test.beforeEach(() => new Promise(() => {})); test('hung hook', () => {}); });
    });`);
  expectFault(run, /browser had not opened a page/, ['too short > t', 'quick fixture', 'hook']);
  for (const title of ['logs in', 'slow fixture', 'hung hook'])
    expect(run.agent(title).value('Global status'), title).toBe(0);
});

test("a task's first run cannot reach its worker", async () => {
  const run = await monitor(
    `test.describe('shop', () => { test('buys', () => {}); });\ntest('t', () => {});`,
    { agent_prefix: 'eu ' },
    { env: { DOCKER_HOST: `unix://${tempDir()}/docker.sock` } },
  );
  expectFault(run, /Docker on this server does not answer/, ['eu shop > buys', 'eu t']);
});

test("yesterday's task loses a brace", async () => {
  const source = `for (const site of ['a', 'b']) test('site ' + site, () => {});`;
  const { task, stateDir } = await monitor(source, { agent_prefix: 'eu ' });
  const conf = join(writeTree({ conf: '{\n  "ssh_password": "hunter2",\n  "agent_prefix": "eu "\n' }), 'conf');
  const run = await runBinary(['-c', conf, '-s', writeSpec(source), '-t', task], {
    env: { PANDORA_PLAYWRIGHT_STATE_DIR: stateDir },
  });
  expectFault({ ...run, ...readDiscovery(run) }, /line 4.*closing brace is missing/, ['eu site a', 'eu site b']);
  expect(run.stdout).not.toContain('hunter2');

  const unclosed = await monitor(`for (const site of ['a']) {\n  test(site, () => {});`, {}, { task, stateDir });
  expectFault(unclosed, /SyntaxError.*line 3/, ['eu site a', 'eu site b']);
});

test('a missing image comes with its pull command', async () => {
  const run = await monitor(BROWSES, { docker_image: 'absent/image:1' });
  expectFault(run, /Image absent\/image:1 is not on this server/, ['t']);
  expect(run.summary.Remedy).toContain('docker pull absent/image:1');
});

test.each(['firefox', 'webkit'])('the choice of %s reaches Playwright, and the image lacks it', async (browser) => {
  // A secret that is also a word of Playwright's error must not change what the error is taken for.
  const run = await monitor(`test('api', () => {});\n${BROWSES}`, { browser, secrets: 'A=launch\nB=exist' });
  expectFault(run, new RegExp(`The browser ${browser} is not installed in image`), ['t']);
  expect(run.agent('api').value('Global status')).toBe(1);
});

test.each([
  ['browsers of another Playwright', 'cd /ms-playwright; for b in chromium*; do mv $b ${b%-*}-1; done', /not match/],
  ['a browser that cannot start', 'for b in /ms-playwright/chromium*/*/*; do ln -sf /bin/false $b; done', /not start/],
  ['no Playwright', 'rm -r /pandora/node_modules', /@playwright\/test is not installed/],
  ['no Node', 'while command -v node; do rm "$(command -v node)"; hash -r; done', /Node does not start in image/],
])('an image with %s is a fault that says so', async (_, script, cause) => {
  const run = await monitor(BROWSES, { docker_image: await deriveImage(script) });
  expectFault(run, cause, ['t']);
  expect(await containersOf(run.task)).toEqual([]);
});

test('a test or a browser over the memory limit is a fault, and the other tests count', async () => {
  const run = await monitor(
    `test('greedy test', () => { for (const kept = []; ; ) kept.push(Buffer.alloc(50e6, 1)); });
    test('greedy page', ({ page }) => page.evaluate(() => { for (const kept = []; ; ) kept.push(new Uint8Array(50e6).fill(1)); }));
    test('modest', () => {});
    test('down', () => { throw new Error('really down'); });`,
    { memory_limit_mb: 700, global_timeout: 60 },
  );
  expectFault(run, /memory limit of 700 MB/, ['greedy test', 'greedy page']);
  expect(run.agent('modest').value('Global status')).toBe(1);
  expect(run.agent('down').value('Global status')).toBe(0);
});

test("the engine's bridge dies, and then the engine, during a run and for the next", { timeout: 400_000 }, async () => {
  const engine = await startPrivateEngine('stopped');
  onTestFinished(engine.stop);
  await engine.addImage(FULL_IMAGE);
  const env = { DOCKER_HOST: engine.host };
  await capture('ip', ['-netns', engine.namespace, 'link', 'set', 'docker0', 'down']);
  const cutOff = await monitor(`test('t', ({ request }) => request.get('http://192.0.2.1/'));`, {}, { env });
  expectFault(cutOff, /container has no route to 192\.0\.2\.1/, ['t']);

  const { done, task, stateDir } = spawnMonitor(DONE_THEN_WAITING, {}, { env });
  await reachedIn(task, engine.docker);
  await engine.stop();

  const during = { ...(await done), ...readDiscovery(await done) };
  expectFault(during, /Docker/, ['waiting']);
  expect(during.agent('done').value('Global status')).toBe(1);
  expectFault(await monitor(DONE_THEN_WAITING, {}, { env, task, stateDir }), /Docker/, ['done', 'waiting']);
});
