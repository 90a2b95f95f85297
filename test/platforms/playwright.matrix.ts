import { expect, onTestFinished, test } from 'vitest';
import { playwrightImage } from '../../scripts/environment/platform-images.ts';
import { PLAYWRIGHT_VERSION } from '../../scripts/project.ts';
import { runBinary } from '../support/binary.ts';
import { CONTRACT_IMAGE, containersOf, docker } from '../support/engine.ts';
import { writeTree } from '../support/files.ts';
import { keptTask } from '../support/kept-task.ts';
import { monitor, writeConf } from '../support/monitor.ts';
import { spec, statuses } from '../support/projects.ts';
import { expectSampleMetrics, expectSampleVerdicts, SAMPLE_SETTINGS, sampleTask } from '../support/sample-task.ts';
import { infoOf } from '../support/stalls.ts';

/** The version in the vendor's image. */
const VENDORS = '1.62.0';

const imageOf = async (version: string) =>
  version === PLAYWRIGHT_VERSION ? CONTRACT_IMAGE : playwrightImage(docker, version);

test.each(['1.53.2', VENDORS, PLAYWRIGHT_VERSION])(
  'Playwright %s, in a fresh container and a kept one',
  async (version) => {
    const [task, settings] = [sampleTask(), { ...SAMPLE_SETTINGS, docker_image: await imageOf(version) }];
    const same = { task: `kept-${crypto.randomUUID()}` };
    onTestFinished(async () => {
      for (const id of await containersOf(same.task)) await docker('rm', '--force', '--volumes', id);
    });
    for (const keep_warm of [false, true, true]) {
      const run = await monitor(task, { ...settings, keep_warm }, same);
      expectSampleVerdicts(run);
      expectSampleMetrics(run);
      expect(infoOf(run)).toBe('');
    }
  },
);

test.each([
  ['1.53.2', 3, expect.stringContaining('starts its workers in another way')],
  [VENDORS, 1, ''],
])('under reuse_browser, Playwright %s takes %d workers for three runs', async (version, workers, note) => {
  const task = keptTask({ reuse_browser: true, docker_image: await imageOf(version), page_metrics: true });
  const source = `let calls = 0;
    test('t', async ({ page }) => {
      await page.setContent('Hello');
      expect(calls++).toBe(0);
      test.info().annotations.push({ type: 'pandora.metric', description: 'worker=' + require('os').hostname() + ' ' + process.pid });
    });`;
  const runs = [await task.run(source), await task.run(source), await task.run(source)];
  expect(runs.map(({ info, agent }) => [info, agent('t').value('Global status')])).toEqual(Array(3).fill([note, 1]));
  expect(new Set(runs.map(({ agent }) => agent('t').value('worker'))).size).toBe(workers);
});

test.each(['1.53.2', VENDORS])('Playwright %s runs a project in shards, with retries and evidence', async (version) => {
  const project = {
    'playwright.config.ts': 'export default {};',
    'a.spec.ts': spec(`test('flaky', () => expect(test.info().retry).toBe(1));`),
    'b.spec.ts': spec(`test('covered', async ({ page }) => page.click('button', { timeout: 500 }));`),
  };
  const settings = { docker_image: await imageOf(version), shards: 2, retries: 1, debug: true, global_timeout: 120 };
  const run = await monitor(project, settings, { args: ['--debug-root', writeTree({})] });
  expect(statuses(run)).toEqual({ 'a.spec.ts > flaky': 1, 'b.spec.ts > covered': 0 });
  expect(run.agent('b.spec.ts > covered').value('Failure cause')).toBe('locator');
});

test.each([
  ['1.52.0', 'page load time and Web Vitals are missing', 2],
  ['1.40.1', 'all page metrics are missing', undefined],
])('Playwright %s keeps its verdicts and names, and warns that %s', async (version, missing, requests) => {
  const run = await monitor(sampleTask(), { ...SAMPLE_SETTINGS, docker_image: await imageOf(version) });
  expectSampleVerdicts(run);
  expect(run.info).toContain(
    `Warning: Playwright ${version} is older than 1.53, the oldest that is supported: ${missing}`,
  );
  expect(['Requests', 'Page load time', 'Page FCP'].map(run.agent('EU > login').value)).toEqual([
    requests,
    undefined,
    undefined,
  ]);
});

test("check names what an image like the vendor's lacks, and an old Playwright", async () => {
  const check = async (version: string) =>
    runBinary(['check', '-c', writeConf({ docker_image: await imageOf(version) })]);
  expect(await check(VENDORS)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /Playwright 1\.62.*\nNote: .*no certutil.*\nNote: .*playwright\.config\.debug\.ts.*\n$/,
    ),
  });
  expect((await check('1.40.1')).stdout).toContain('Warning: Playwright 1.40.1 is older than 1.53');
});
