import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Running, runBinary, spawnBinary } from '../support/binary.ts';
import { CONTRACT_IMAGE, containersOf, waitFor } from '../support/engine.ts';
import { writeTree } from '../support/files.ts';
import { writeConf } from '../support/monitor.ts';
import { shopUrl } from '../support/site.ts';

const IMPORT = `const { test, expect } = require('@playwright/test');\n`;
const CONFIG = 'module.exports = {};';
const ROLE_SPEC = 'roles/shop/files/playwright/playwright.spec.js';
const STAGING = { TEST_E2E_PLAYWRIGHT_STAGE_BASE_DIR: 'stage' };

const conf = (settings = {}) => ['-c', writeConf(settings)];

/** Returns a function that waits for a text to be printed, after the one that it last waited for. */
function follow({ output }: Running): (text: string) => Promise<void> {
  let from = 0;
  return async (text) => {
    await waitFor(text, () => output.stdout.includes(text, from)).catch(() =>
      expect(output.stdout + output.stderr).toBe(text),
    );
    from = output.stdout.indexOf(text, from) + text.length;
  };
}

test('a run of a folder takes the env file and arguments, and leaves each shard its evidence', async () => {
  const cwd = writeTree({
    'playwright.config.js': `module.exports = { reporter: 'dot', fullyParallel: true };`,
    'a.spec.js': `${IMPORT}
      test('passes', ({ page }) => page.setContent('up'));
      test('fails', () => expect(process.env.API_TOKEN + ' ' + process.env.GREETING).toBe(''));
      test('left out', () => expect(1).toBe(2));`,
    'test.env': 'export GREETING="hello there" # a comment\nAPI_TOKEN=tok-12345\nPLAYWRIGHT_HTML_OUTPUT_DIR=/tmp/x\n',
  });
  const flags = ['--env-file', 'test.env', '--keep', '--shards', '2', '-c', writeConf()];
  const run = await runBinary(['test', '.', ...flags, '--', '--grep-invert', 'left out'], { cwd });
  expect(run.stdout).toMatch(/\n1 passed, 1 failed\n$/);
  expect(run.code).toBe(1);

  const printed = [...run.stdout.matchAll(/ (\/\S+)$/gm)].map(([, path = '']) => path);
  expect(printed.map((path) => path.slice(`${cwd}/playwright-results/`.length)).sort()).toEqual([
    'index.html',
    'playwright-report-2/index.html',
    'playwright-report/index.html',
    'test-results/fails/error-context.md',
    'test-results/fails/trace.zip',
    'test-results/passes/trace.zip',
    'test-results/passes/video.webm',
  ]);
  expect(printed.filter((path) => !existsSync(path))).toEqual([]);
  const context = readFileSync(join(cwd, 'playwright-results/test-results/fails/error-context.md'), 'utf8');
  expect(context).toContain('Received: "*** hello there"');
  expect(run.stdout).not.toContain('tok-12345');
});

test('--watch reruns a file in one container on each save, also by rename or during a run', async () => {
  const spec = (title: string, body = '') =>
    `${IMPORT}test('${title}', async () => { await test.step('on ' + require('os').hostname(), () => {}); ${body} });`;
  const cwd = writeTree({ 'a.spec.js': spec('first', 'expect(1).toBe(2)') });
  const path = join(cwd, 'a.spec.js');
  const running = spawnBinary(['test', 'a.spec.js', '--watch', ...conf({ global_timeout: 170 })], { cwd });
  const printed = follow(running);
  await printed('1 failed\n\nWatching');

  writeFileSync(`${path}.new`, spec('second'));
  renameSync(`${path}.new`, path);
  await printed('a.spec.js changed. Running again.');
  await printed('1 passed\n\nWatching');
  writeFileSync(path, spec('third'));
  await printed('PASSED  third');
  await printed('Watching');
  const hosts = [...running.output.stdout.matchAll(/✓ on (\w+)/g)].map(([, host]) => host);
  // A container in which a test has failed is not known to be clean.
  expect(hosts).toEqual([expect.not.stringMatching(`${hosts[1]}`), hosts[1], hosts[1]]);
  expect(existsSync(join(cwd, 'playwright-results/test-results'))).toBe(false);

  writeFileSync(path, spec('hangs', 'await new Promise(() => {})'));
  await printed('hangs\n');
  writeFileSync(path, spec('last'));
  await printed('PASSED  last');
  await printed('Watching');

  const task = `test a.spec.js ${running.child.pid}`;
  expect(await containersOf(task)).toHaveLength(1);
  running.child.kill('SIGINT');
  expect((await running.done).code).toBe(0);
  expect(await containersOf(task)).toEqual([]);
});

test("--role runs the role's spec in its staged project, and says when a redeploy is needed", async () => {
  const spec = (title: string) => `${IMPORT}test('${title}', async ({ request }) => {
    expect(await (await request.get('/')).text()).toContain(require('./staged-helper.js'));
  });`;
  const cwd = writeTree({
    [ROLE_SPEC]: spec('guest: browse'),
    'stage/shop/playwright.config.js': 'module.exports = { use: { baseURL: process.env.APP_BASE_URL } };',
    'stage/shop/tests/staged-helper.js': `module.exports = 'Demo Shop';`,
    'stage/shop/tests/playwright.spec.js': 'stale',
    'stage/shop/.env': `APP_BASE_URL=${shopUrl()}`,
  });
  const running = spawnBinary(['test', '--role', 'shop', '--watch', ...conf({ docker_image: CONTRACT_IMAGE })], {
    cwd,
    env: STAGING,
  });
  const printed = follow(running);
  await printed('PASSED  tests/playwright.spec.js > guest: browse');
  await printed('Watching');

  writeFileSync(join(cwd, 'roles/shop/files/style.css'), 'p {}');
  await printed('A redeploy is needed: files/style.css of shop changed');
  writeFileSync(join(cwd, ROLE_SPEC), spec('guest: look'));
  await printed('A redeploy is needed');
  await printed('PASSED  tests/playwright.spec.js > guest: look');
  running.child.kill('SIGTERM');
  expect((await running.done).stdout.match(/Running again/g)).toHaveLength(1);
  expect(await containersOf(`test shop ${running.child.pid}`)).toEqual([]);
  expect(readFileSync(join(cwd, 'stage/shop/tests/playwright.spec.js'), 'utf8')).toBe('stale');
});

test('--role checks its preconditions, one after the other', async () => {
  const cwd = writeTree({});
  const refusal = async () => {
    const run = await runBinary(['test', '--role', 'shop', ...conf()], { cwd, env: STAGING });
    expect([run.code, run.stdout]).toEqual([1, '']);
    return run.stderr;
  };
  expect(await refusal()).toContain('The role shop has no spec');
  mkdirSync(join(cwd, ROLE_SPEC, '..'), { recursive: true });
  writeFileSync(join(cwd, ROLE_SPEC), IMPORT);
  expect(await refusal()).toContain('The role shop has not been deployed');
  mkdirSync(join(cwd, 'stage/shop'), { recursive: true });
  writeFileSync(join(cwd, 'stage/shop/.env'), '# nothing yet\n');
  expect(await refusal()).toContain('is empty: it sets no variable');
  writeFileSync(join(cwd, 'stage/shop/.env'), 'APP_BASE_URL=http://127.0.0.1:8099');
  expect(await refusal()).toMatch(/The stack is not running at http:\/\/127.0.0.1:8099.\n.*ECONNREFUSED/);
});

test('--gate deploys first, and passes a skip only through a named variable, with --personas', async () => {
  const cwd = writeTree({
    'suite/playwright.config.js': CONFIG,
    'suite/a.spec.js': `${IMPORT}
      test('guest: browse', () => expect(require('fs').existsSync('results')).toBe(false));
      test('admin: log in', () => test.skip(process.env.PERSONA_ADMIN_BLOCKED === 'true'));`,
  });
  const gate = (...flags: string[]) =>
    runBinary(['test', 'suite', '--gate', '--dotenv', '.env', '--output', 'suite/results', ...conf(), ...flags], {
      cwd,
    });

  const passed = await gate('--personas', '--deploy', 'echo PERSONA_ADMIN_BLOCKED=true > .env');
  expect([passed.code, passed.stdout]).toEqual([
    0,
    expect.stringMatching(/1 passed, 1 skipped\n\nThe gate is passed.\n$/),
  ]);

  const skipped = await gate();
  expect(skipped.stdout).toMatch(/1 passed, 1 skipped\n\n✗ "admin: log in" was skipped.\n\nThe gate is not passed.\n$/);
  expect(skipped.code).toBe(1);

  expect(await gate('--deploy', 'exit 3')).toMatchObject({
    code: 1,
    stdout: 'Deploying.\n',
    stderr: expect.stringContaining('The deploy ended with exit code 3, so no test ran.'),
  });

  writeFileSync(join(cwd, 'suite/a.spec.js'), `${IMPORT}test.only('a', () => {}); test('b', () => {});`);
  expect(await gate()).toMatchObject({ code: 1, stderr: expect.stringContaining('.only') });
});

test('nothing runs or is lost when the output folder, the env file or the task is wrong', async () => {
  const cwd = writeTree({ 'a.spec.js': IMPORT, 'playwright-results/notes.txt': 'mine' });
  const run = (...flags: string[]) => runBinary(['test', 'a.spec.js', ...flags], { cwd });
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('holds files that are not ours') });
  expect(await run('--dotenv', 'gone')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('gone does not exist'),
  });
  expect(await run('--gate', ...conf({ project_files: 'a.spec.js' }))).toMatchObject({ code: 2 });
  expect(readdirSync(join(cwd, 'playwright-results'))).toEqual(['notes.txt']);
});
