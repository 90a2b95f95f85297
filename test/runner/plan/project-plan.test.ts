import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectFlags, projectSettings, projectVariables } from '../../../plugin/commands/project-options.ts';
import { planRequest } from '../../../plugin/task/plan-request.ts';
import { readWithin } from '../../../runner/analysis/discover/time-limit.ts';
import { Deadline } from '../../../runner/deadline.ts';
import { folderOf } from '../../../runner/plan/job.ts';
import { writeTree } from '../../support/files.ts';
import { taskOn } from '../../support/task-on.ts';

const ONE_TEST = `test('t', () => {}); test(computed, () => {});`;

test.each([
  [{ global_timeout: 30, browser: 'chromium', advanced_timeouts: 1, expect_timeout: 5 }, { use: {} }],
  [{ action_timeout: 3 }, { use: {} }],
  [{ advanced_timeouts: 1, action_timeout: 3 }, { use: { actionTimeout: 3000 } }],
  [
    { global_timeout: 0, browser: 'webkit' },
    { timeout: 0, use: { browserName: 'webkit' } },
  ],
  [
    { task_overrides_config: 1 },
    { timeout: 30_000, retries: 0, use: { browserName: 'chromium', viewport: { width: 1920, height: 1080 } } },
  ],
  [{ browser_width: 800 }, { use: { viewport: { width: 800, height: 1080 } } }],
])('of %j, a project gets %j', async (written, overrides) => {
  const { task } = await taskOn(writeTree({}), written);
  expect(planRequest(task).projectOverrides).toEqual({ ...overrides, forbidOnly: true });
});

test('reading a project ends at the deadline, although it never yields', () => {
  const forEver = () => {
    for (;;);
  };
  expect(() => readWithin(new Deadline({ totalMs: 100 }), forEver)).toThrow('while the project was being read');
  expect(readWithin(new Deadline({ totalMs: 60_000 }), () => false)).toBe(false);
});

async function titlesOf(dir: string, settings?: object): Promise<string[]> {
  return (await (await taskOn(dir, settings)).plan.staticTitles()).map((parts) => parts.join(' > '));
}

test('titles start from the folder that was named, and two projects that share their tests do not collide', async () => {
  const dir = writeTree({
    '.git/HEAD': '',
    'shared/a.spec.ts': ONE_TEST,
    'one/playwright.config.ts': `export default { testDir: '../shared' };`,
    'two/playwright.config.ts': `export default { testDir: '../shared' };`,
    'two/src/index.ts': '',
  });
  expect(await titlesOf(dir)).toEqual(['one/../shared/a.spec.ts > t', 'two/../shared/a.spec.ts > t']);
  expect(await titlesOf(join(dir, 'two/src'))).toEqual(['../shared/a.spec.ts > t']);
});

test.each([
  [`[{ name: 'x' }, { name: 'y', testMatch: 'a.*' }]`, {}, ['x > a.spec.ts > t', 'y > a.spec.ts > t', 'b.spec.ts > t']],
  [`[{ name: 'x' }]`, { project_files: 'b.spec.ts', shards: 3 }, ['b.spec.ts > t']],
  [`[{ name: 'x' }]`, { project_files: 'unknown.ts' }, []],
  [`[{ name: 'x' }, { name: 'y', testMatch: 'a.*' }]`, { project_names: ' Y,\r\n' }, ['y > a.spec.ts > t']],
  [`[{ name: 'x' }]`, { project_grep: '@smoke' }, []],
  [`[{ name: 'x', grep: /smoke/ }]`, {}, []],
  [`[{ name: process.env.NAME }, { name: 'y' }]`, {}, []],
  [`process.env.ALL ? [{ name: 'x' }, { name: 'y' }] : [{ name: 'x' }]`, {}, []],
])('the titles that are sure with the projects %s and %j', async (projects, settings, titles) => {
  const dir = writeTree({
    'playwright.config.ts': `export default { projects: ${projects} };`,
    'a.spec.ts': ONE_TEST,
    'b.spec.ts': ONE_TEST,
  });
  expect(await titlesOf(dir, settings)).toEqual(titles);
});

test.each([
  ['web/playwright.prod.config.ts', 'web', 'pandora.config.ts', 'web/tests/a.spec.ts > t'],
  ['.\\web\\configs\\prod.ts', 'web', 'configs/pandora.config.ts', 'web/tests/a.spec.ts > t'],
  ['api/live.cjs', 'api', 'pandora.config.cjs', 'api/b.spec.ts > t'],
])('project_config %s runs its project alone, and renames no test', async (project_config, project, wrapper, title) => {
  const dir = writeTree({
    'web/playwright.config.ts': '',
    'web/playwright.prod.config.ts': 'export default {};',
    'web/configs/prod.ts': `export default { testDir: '../tests' };`,
    'web/tests/a.spec.ts': ONE_TEST,
    'web/nested/playwright.config.ts': '',
    'api/package.json': '{}',
    'api/live.cjs': 'module.exports = {};',
    'api/b.spec.ts': ONE_TEST,
  });
  const { plan } = await taskOn(dir, { project_config });
  expect(plan.jobs).toMatchObject([{ spec: { cwd: `work/${project}`, args: ['--config', wrapper] } }]);
  expect(await titlesOf(dir, { project_config })).toEqual([title]);
  expect(plan.jobs[0]?.titleFolder).toBe(`${project}/`);
});

test.each([
  [{ project_config: 'gone.ts' }, 'has no such config file'],
  [{ project_config: '../outside.ts' }, 'has no such config file'],
  [{ project_config: 'notes.txt' }, 'has no such config file'],
  [{ project_grep: 'cart (beta' }, 'project_grep cannot be used. Invalid regular expression'],
])('%j is a fault, and nothing runs', async (settings, message) => {
  const dir = writeTree({ 'outside.ts': '', 'web/playwright.config.ts': '', 'web/notes.txt': '' });
  const { plan } = await taskOn(join(dir, 'web'), settings);
  expect([plan.jobs, plan.fault?.message]).toEqual([[], expect.stringContaining(message)]);
});

test("a job gets the project's install root and no more of the repository, with all that the task gives a test", async () => {
  const root = writeTree({
    '.git/HEAD': '',
    'backend/large.bin': '',
    'front/package.json': '{ "workspaces": ["*"] }',
    'front/web/playwright.config.mts': '',
  });
  const dir = join(root, 'front/web');
  const forwards = [{ localPort: 80, host: 'web', port: 80 }];
  const [job] = (await taskOn(dir, { variables: 'A=b' }, { forwards })).plan.jobs;
  const folder = job ? [...folderOf(job, () => ({ nonce: '', budgetMs: 0, modules: '' }))] : [];

  expect(folder.flatMap((file) => ('folder' in file || !file.path.startsWith('work/') ? [] : file.path))).toEqual([
    'work/front/package.json',
    'work/front/web/playwright.config.mts',
    'work/front/web/pandora.config.mts',
  ]);
  expect(job?.spec).toMatchObject({ env: { A: 'b' }, forwards, cwd: 'work/front/web' });
});

test('flags become forwards and variables, or are refused', () => {
  expect(projectFlags({ 'localhost-proxy': ['web:80', '3000:api_1:8080'] })).toMatchObject({
    forwards: [
      { localPort: 80, host: 'web', port: 80 },
      { localPort: 3000, host: 'api_1', port: 8080 },
    ],
  });
  expect(projectVariables({ env: ['A= b=c'] })).toEqual({ A: ' b=c' });
  for (const wrong of ['web', 'web:0', '70000:web:80', 'http://web:80', 'localhost:80'])
    expect(() => projectFlags({ 'localhost-proxy': [wrong] })).toThrow('--localhost-proxy');
  expect(() => projectVariables({ env: ['A'] })).toThrow('--env takes NAME=value');
  expect(() => projectSettings({ file: [' '] })).toThrow('--file is empty.');
});
