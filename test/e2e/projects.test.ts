import { randomUUID } from 'node:crypto';
import { appendFileSync, chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/project.ts';
import { runBinary } from '../support/binary.ts';
import { containersOf, docker } from '../support/engine.ts';
import { tempDir, writeTree } from '../support/files.ts';
import { keptTask } from '../support/kept-task.ts';
import { monitor, writeConf } from '../support/monitor.ts';
import { spec, statuses } from '../support/projects.ts';
import { startSite } from '../support/site.ts';

const passing = spec(`test('t', () => {});`);

test("a project's own config, files and links apply, under the settings that the task changed", async () => {
  const outside = writeTree({ 'private.txt': 'not for the test' });
  const root = writeTree({
    'shop/package.json': '{ "type": "module", "devDependencies": { "@playwright/test": "^1.40.0" } }',
    'shop/playwright.config.ts': `import { defineConfig } from '@playwright/test';
      export default defineConfig({ testDir: 'e2e', timeout: 77_000, reporter: 'dot', globalSetup: './setup.ts',
        use: { baseURL: 'http://shop.test', viewport: { width: 500, height: 400 }, actionTimeout: 1234 } });`,
    'shop/setup.ts': `export default (): void => { process.env.SET_UP = 'yes'; };`,
    'shop/tool.sh': '#!/bin/sh\necho ran',
    'shop/.git/HEAD': '',
    'shop/node_modules/left-out/index.js': '',
    'shop/e2e/a.spec.ts': spec(`import { execSync } from 'node:child_process';
      test.describe('cart', () => test('t', ({ baseURL, viewport, actionTimeout }, { timeout, config, project }) => {
        expect({ baseURL, viewport, actionTimeout, timeout, retries: project.retries, setUp: process.env.SET_UP }).toEqual({
          baseURL: 'http://shop.test', viewport: { width: 500, height: 400 }, actionTimeout: 1234, timeout: 77_000,
          retries: 2, setUp: 'yes' });
        expect(config.reporter[0][0]).toBe('dot');
        expect(execSync('./inward; ls -A').toString().split('\\n').join(' ')).toBe(
          'ran e2e inward package.json pandora.config.ts playwright.config.ts setup.ts tool.sh ');
      }));`),
  });
  chmodSync(join(root, 'shop/tool.sh'), 0o755);
  symlinkSync(join(root, 'shop/tool.sh'), join(root, 'shop/inward'));
  symlinkSync(outside, join(root, 'shop/outward'));

  const settings = { project: 'shop', retries: 2, global_timeout: 30, browser_width: 1920, advanced_timeouts: 1 };
  const run = await monitor(`test('pasted', () => {})`, settings, { args: ['--projects-root', root] });

  expect(run.agent('e2e/a.spec.ts > cart > t').module('Global status')).toMatchObject({ data: 1, description: 'OK' });
  expect(run.info).toBe('Warning: Links that lead out of the project were left out: outward.');
  expect([run.code, run.agents.length]).toEqual([0, 1]);
});

test("with task_overrides_config, retries 0 stops a config's second purchase", async () => {
  const project = {
    'playwright.config.ts': `export default { retries: 2, projects: [{ name: 'shop', retries: 1 }] };`,
    'buy.spec.ts': spec(`test('buy', () => expect(test.info().retry).toBeGreaterThan(0));`),
  };
  const run = await monitor(project, { retries: 0, task_overrides_config: true });
  expect(run.agent('buy.spec.ts > buy').value('Global status'), run.info).toBe(0);
});

test.each([
  [{ project_grep: '@SMOKE', project_names: 'full' }, 'full > shop.spec.ts > home'],
  [{ project_names: 'smoke' }, 'smoke > shop.spec.ts > home'],
  [{ project_config: 'live/config.ts' }, 'shop.spec.ts > home'],
])('%j runs only what it chooses, under the names that it always has', async (settings, title) => {
  const project = {
    'playwright.config.ts': `export default { projects: [{ name: 'smoke', grep: /@smoke/ }, { name: 'full' }] };`,
    'live/config.ts': `export default { testDir: '..', grepInvert: /@destructive/ };`,
    'shop.spec.ts': spec(`test('home', { tag: '@smoke' }, () => {});
      test('closes the account', { tag: '@destructive' }, () => {});`),
  };
  const run = await monitor(project, settings);
  expect([run.code, statuses(run), run.summary.Tests], run.info).toEqual([0, { [title]: 1 }, 1]);
});

test('a folder runs each of its projects, whatever kind of module its config is, and --project-dir picks some', async () => {
  const folder = {
    'playwright.config.js': 'module.exports = {};',
    'a.spec.js': passing,
    'nested/playwright.config.cjs': 'module.exports = { testMatch: "*.e2e.js" };',
    'nested/a.e2e.js': passing,
    'nested/b.spec.js': spec(`test('belongs to no project', () => {});`),
    'esm/playwright.config.mjs': 'export default await Promise.resolve({ testDir: "t" });',
    'esm/t/a.spec.mjs': passing,
    'ts/playwright.config.ts': 'const config: object = { testDir: "t" }; export default config;',
    'ts/t/a.spec.ts': passing,
  };
  expect(statuses(await monitor(folder))).toEqual({
    'a.spec.js > t': 1,
    'esm/t/a.spec.mjs > t': 1,
    'nested/a.e2e.js > t': 1,
    'ts/t/a.spec.ts > t': 1,
  });
  expect(statuses(await monitor(folder, {}, { args: ['--project-dir', 'ts'] }))).toEqual({ 'ts/t/a.spec.ts > t': 1 });
});

const FOUR_FILES = {
  'playwright.config.ts': 'export default {};',
  'a.spec.ts': passing,
  'aa.spec.ts': spec(`test('t', () => expect(1).toBe(2));`),
  'b.spec.ts': passing,
  'c.spec.ts': spec(`test('t', () => expect(1).toBe(2));`),
};

test('files are selected exactly and split into groups, of which the failing one is named', async () => {
  const run = await monitor(FOUR_FILES, { project_files: 'c.spec.ts\na.spec.ts\r\n b.spec.ts\n', shards: 2 });

  expect(statuses(run)).toEqual({ 'a.spec.ts > t': 1, 'b.spec.ts > t': 1, 'c.spec.ts > t': 0 });
  expect([run.code, run.info]).toEqual([0, 'Warning: Tests failed in: . (c.spec.ts).']);
  expect(await containersOf(run.task)).toEqual([]);
});

test('shards merge into the agents of a whole run, with a setup project once and an empty shard no fault', async () => {
  const run = await monitor(
    {
      'playwright.config.ts': `export default { projects: [
        { name: 'setup', testMatch: /setup\\.ts/ },
        { name: 'wide', dependencies: ['setup'] },
        { name: 'narrow', dependencies: ['setup'] } ] };`,
      'setup.ts': spec(`test('log in', () => {});`),
      'a.spec.ts': spec(`test('t', ({}, { config, project }) => {
        expect(config.shard).toEqual({ current: project.name === 'wide' ? 1 : 2, total: 3 }); });`),
    },
    {},
    { args: ['--shards', '3'] },
  );

  expect(statuses(run)).toEqual({ 'setup.ts > log in': 1, 'wide > a.spec.ts > t': 1, 'narrow > a.spec.ts > t': 1 });
  expect([run.code, run.info]).toEqual([0, '']);
});

test('with --no-container a project runs with its own node_modules', async () => {
  const dir = writeTree({
    'package.json': '{ "dependencies": { "greeting": "1.0.0" } }',
    'node_modules/greeting/index.js': 'module.exports = "hello";',
    'playwright.config.js': 'module.exports = {};',
    'a.spec.js': spec(`test('t', () => expect(require('greeting') + process.env.WHO).toBe('hello you'));`),
    'aa.spec.js': spec(`test('t', () => expect(1).toBe(2));`),
  });
  const args = ['test', dir, '--no-container', '--file', 'a.spec.js', '--env', 'WHO= you', '--output', tempDir()];
  const run = await runBinary(args, { env: { PATH: process.env.PATH }, cwd: process.cwd() });

  expect(run.stdout).toContain('a.spec.js > t');
  expect([run.code, run.stderr]).toEqual([0, '']);
});

test("a playwright-bdd project's scenarios are generated and chosen by tag, and a missing step is named", async () => {
  const dir = writeTree({
    'playwright.config.ts': `import { defineBddConfig } from 'playwright-bdd';
      export default { testDir: defineBddConfig({ features: '*.feature', steps: 'steps.ts' }) };`,
    'steps.ts': `import { createBdd } from 'playwright-bdd';
      createBdd().Given('{int} items', ({}, count: number) => { if (count < 1) throw new Error('Empty'); });`,
    'cart.feature': 'Feature: Cart\n@smoke\nScenario: Full\nGiven 2 items\nScenario: Empty\nGiven 0 items\n',
  });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  const args = ['test', dir, '--no-container', '-c', writeConf({ project_grep: '@smoke' }), '--output', tempDir()];
  const run = () => runBinary(args, { env: { PATH: process.env.PATH } });
  expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('cart.feature.spec.js > Cart > Full') });

  appendFileSync(join(dir, 'cart.feature'), 'Then it rains\n');
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringMatching(/bddgen failed.*it rains/s) });
});

test('a test that needs a Git LFS pointer has a fault that names it, and the others are measured', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'4d'.repeat(32)}\nsize 12345\n`;
  const run = await monitor({
    'playwright.config.ts': '',
    'files/invoice.pdf': pointer,
    'a.spec.ts': spec(`test('other', () => {});
      test('upload', async ({ page }) => {
        await page.setContent('<input type=file>');
        await page.setInputFiles('input', 'files/invoice.pdf');
      });`),
  });
  expect(statuses(run)).toEqual({ 'a.spec.ts > other': 1, 'a.spec.ts > upload': 'fault' });
  expect(run.summary.Fault).toContain('The test needs files/invoice.pdf, which is only a Git LFS pointer.');
});

test("a project that does not load freezes none of another's phases, and does not cost it its kept container", async () => {
  const task = keptTask({ keep_warm: true });
  const folder = (status: number) => ({
    'a/playwright.config.ts': '',
    'a/a.spec.ts': spec(`test('t', () => {`),
    'b/playwright.config.ts': '',
    'b/b.spec.ts': spec(`test('t', async () => {
      await test.step('open', () => expect(${status}).toBe(200));
      await test.step('pay', () => {});
    });`),
  });
  expect((await task.run(folder(200))).agent('b/b.spec.ts > t').value('Phase pay status')).toBe(1);
  expect(await task.containers()).toHaveLength(1);

  const down = (await task.run(folder(500))).agent('b/b.spec.ts > t');
  expect([down.value('Global status'), down.value('Runner status')]).toEqual([0, 1]);
  expect(down.module('Phase pay status').description).toContain('Not run');
});

test("on a shared engine, one location's fault leaves the other's container, whose label no password changes", async () => {
  const task = keptTask({ keep_warm: true, locations: 'A = local\nB = local', location_mode: 'all' });
  const run = (password: string) =>
    task.run(`test('t', () => { if (process.env.PANDORA_LOCATION === 'A') undefinedName(); });`, {
      control_url: `http://monitor:${password}@127.0.0.1:1/`,
    });
  const identity = async () =>
    docker('inspect', '--format={{index .Config.Labels "pandora_playwright.identity"}}', ...(await task.containers()));
  const agent = (await run('first-secret')).agent('t');
  expect([agent.value('Global status'), agent.value('Location B status')]).toEqual([1, 1]);
  const before = await identity();
  expect(before).toMatch(/^\w+$/);
  await run('other-secret');
  expect(await identity()).toBe(before);
});

test('each shard that cannot load its tests is named, and the tests that can be made out are told', async () => {
  const run = await monitor({ ...FOUR_FILES, 'b.spec.ts': spec(`test('t', () => {`) }, { shards: 2 });

  expect(run.summary.Fault).toMatch(/^In \. \(shard 1\/2\); \. \(shard 2\/2\): The test does not load: .*b\.spec\.ts/);
  expect(Object.values(statuses(run))).toEqual(['fault', 'fault', 'fault', 'fault']);
  expect(run.code).toBe(1);
});

test('a project whose files cannot be told runs whole, and a run with no test at all is a fault', async () => {
  const opaque = {
    'playwright.config.js': `module.exports = { testMatch: require('node:fs').readFileSync('pattern', 'utf8') };`,
    'a.check.js': passing,
  };
  expect(statuses(await monitor({ ...opaque, pattern: '*.check.js' }))).toEqual({ 'a.check.js > t': 1 });

  const empty = await monitor({ ...opaque, pattern: 'nothing' }, { shards: 2 });
  expect([empty.code, empty.summary.Fault]).toEqual([1, 'There is no test to run.']);
});

test.each([
  [FOUR_FILES, { project_files: 'a.spec' }, 'There is no test file named "a.spec".'],
  [{ 'a.spec.ts': passing }, {}, 'holds a playwright.config file.'],
  [FOUR_FILES, { project: '../..' }, 'project must name something inside'],
])('what cannot run is refused before the engine is asked (%#)', async (files, settings, fault) => {
  const run = await monitor(files, settings, { args: ['-v'] });

  expect([run.code, run.summary.Fault]).toEqual([1, expect.stringContaining(fault)]);
  expect(run.stderr).not.toContain('$ docker');
});

test('test joins a stack, reaches its service as localhost, starts the dev server, and leaves a report', async () => {
  const network = `stack-${randomUUID()}`;
  await docker('network', 'create', '--internal', network);
  onTestFinished(async () => void (await docker('network', 'rm', network)));
  const server = (text: string, port: number): string =>
    `require('node:http').createServer((_, response) => response.end('${text}')).listen(${port});`;
  await startSite(server('service', 8080), { flags: [`--network=${network}`, '--network-alias=web'] });
  const dir = writeTree({
    'playwright.config.js': 'module.exports = {};',
    '.playwright-agent.json': '{ "webServer": { "command": "node dev.js", "port": 4100 } }',
    'dev.js': server('dev server', 4100),
    'a.spec.js': spec(`test('t', async ({ page, request }) => {
      expect(await (await request.get('/')).text()).toBe('dev server');
      expect(await (await request.get('http://web:8080')).text()).toBe('service');
      await page.goto('http://localhost:3000');
      expect(await page.evaluate(() => [document.body.innerText, isSecureContext])).toEqual(['service', true]);
      expect(require('node:fs').existsSync('playwright-results')).toBe(false);
    });`),
  });
  const args = ['test', '.', '-c', writeConf(), '--network', network, '--localhost-proxy'];

  const run = await runBinary([...args, '3000:web:8080', '--serve'], { cwd: dir });
  expect([run.code, run.stderr], run.stdout).toEqual([0, '']);
  expect(existsSync(join(dir, 'playwright-results/playwright-report/index.html'))).toBe(true);

  const absent = await runBinary([...args, 'absent:8080'], { cwd: dir });
  expect([absent.code, absent.stderr]).toEqual([1, expect.stringContaining('There is no service absent')]);
});
