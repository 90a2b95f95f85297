import { expect, onTestFinished, test } from 'vitest';
import { nameFor } from '../../runner/backends/docker/labels.ts';
import type { Running } from '../support/binary.ts';
import { readDiscovery } from '../support/discovery.ts';
import { containersOf, DONE_THEN_WAITING, docker, FULL_IMAGE, reachedIn, waitFor } from '../support/engine.ts';
import { expectFault, NO_PAGE_OPENS } from '../support/faults.ts';
import { stretched } from '../support/load.ts';
import { monitor, spawnMonitor } from '../support/monitor.ts';

const PASSES = `test('done', () => {});`;

/** Blocks its thread as an endless loop does, and leaves the processor to the other tests. */
const BLOCK = 'for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);';

async function resultOf({ done }: Running) {
  return { ...(await done), ...readDiscovery(await done) };
}

test('under timeout(1), a test that is cut off fails alone and in time, with what it waited for and its screenshot', async () => {
  const run = await monitor(
    `test('A', () => {});
    test('B', async ({ page }) => {
      test.setTimeout(0);
      const site = require('node:http').createServer((_, reply) => reply.writeHead(503).end('Unavailable')).listen(0);
      await page.goto('http://localhost:' + site.address().port + '/report');
      await test.step('wait', () => page.getByText('Ready').click());
    });`,
    { global_timeout: 5 },
    { under: ['/usr/bin/timeout', String(stretched(30))] },
  );
  expect(run).toMatchObject({ code: 0, stderr: '' });
  expect(run.agent('A').value('Global status')).toBe(1);
  expect(run.agent('B').module('Global status')).toMatchObject({
    data: 0,
    description: expect.stringMatching(/^Step "wait" failed: (?=.*503)(?=.*Ready).*\n[\s\S]*deadline cut it off/),
  });
  expect(run.agent('B').value('Phase wait status')).toBe(0);
  expect(run.agent('B').value('Last error screenshot')).toMatch(/^data:image\/png/);
  expect(await containersOf(run.task)).toEqual([]);
});

test('tests that never had their time are a fault, unless globalSetup took it, and a killed runner leaves nothing', async () => {
  const seconds = stretched(45);
  const limit = { run_timeout: seconds };
  const killed = spawnMonitor(DONE_THEN_WAITING, limit);
  const waiting = Promise.all([
    monitor(
      `test('slow', () => { test.setTimeout(1000); return new Promise(() => {}); });
      test('hung', () => { test.setTimeout(0); ${BLOCK} });
      test('third', () => {});`,
      { ...limit, global_timeout: 2 },
    ),
    monitor(`test('t', () => {});\n${BLOCK}`, limit),
    monitor(`${NO_PAGE_OPENS} test.beforeEach(({ page }) => {}); test('t', () => {});`, {
      ...limit,
      global_timeout: 300,
    }),
    monitor(
      {
        'playwright.config.js': `module.exports = { globalSetup: './setup.js' };`,
        'setup.js': `module.exports = () => new Promise(() => setInterval(() => {}, 1000));`,
        'a.spec.js': `for (const page of ['cart']) require('@playwright/test').test(page, () => {});`,
      },
      limit,
    ),
  ]);
  await reachedIn(killed.task);
  killed.child.kill('SIGKILL');
  const [hung, loading, opening, blocked] = await waiting;

  expectFault(hung, `${seconds} s ran out before 1 of 3 tests`, ['third']);
  expect(['slow', 'hung'].map((title) => hung.agent(title).value('Global status'))).toEqual([0, 0]);
  expectFault(loading, /still loading/, ['t']);
  expect(loading.summary.Remedy).toMatch(/endless loop/);
  expectFault(opening, `${seconds} s ran out before 1 of 1 tests`, ['t']);
  expect(blocked.agent('a.spec.js > cart').module('Global status')).toMatchObject({
    data: 0,
    description: expect.stringMatching(/^Not run: globalSetup/),
  });
  for (const { task } of [hung, loading, opening, blocked]) expect(await containersOf(task)).toEqual([]);
  await waitFor(
    'the container to end itself',
    async () => (await containersOf(killed.task)).length === 0,
    stretched(15) * 1000,
  );
});

test('what a killed runner left does not block the next run', async () => {
  const { child, done, task } = spawnMonitor(DONE_THEN_WAITING, { run_timeout: 300 });
  await reachedIn(task);
  child.kill('SIGKILL');
  await done;
  expect((await monitor(PASSES, {}, { task })).agent('done').value('Global status')).toBe(1);
  expect(await containersOf(task)).toEqual([]);
});

test.each(['SIGTERM', 'SIGINT'] as const)('%s cleans up, and reports the tests that had finished', async (signal) => {
  const running = spawnMonitor(DONE_THEN_WAITING);
  await reachedIn(running.task);
  running.child.kill(signal);
  const run = await resultOf(running);
  expectFault(run, new RegExp(`stopped by ${signal}`), ['waiting']);
  expect(run.agent('done').value('Global status')).toBe(1);
  expect(await containersOf(running.task)).toEqual([]);
});

test('a second start of a task gives way, and harms nothing', async () => {
  const first = spawnMonitor(DONE_THEN_WAITING);
  const { task, stateDir } = first;
  const container = await reachedIn(task);
  expectFault(await monitor(DONE_THEN_WAITING, {}, { task, stateDir }), /still running/, ['done', 'waiting']);

  await docker('exec', container, 'rm', '/tmp/reached').catch(() => {});
  expect(await resultOf(first)).toMatchObject({ code: 0, summary: { Passed: 2, Warnings: 0 } });
  expect(await containersOf(task)).toEqual([]);
});

test('override_container stops the earlier run, which blames no site', async () => {
  const first = spawnMonitor(DONE_THEN_WAITING);
  await reachedIn(first.task);
  const second = await monitor(PASSES, { override_container: 1 }, { task: first.task });
  expect(second).toMatchObject({ code: 0, summary: { Passed: 1 } });
  expectFault(await resultOf(first), /container was stopped/, ['waiting']);
  expect(await containersOf(first.task)).toEqual([]);
});

test('a container with our name and without our label is left alone, and blocks nothing', async () => {
  const task = `foreign-${process.pid}`;
  const foreign = await docker('create', `--name=${nameFor(task)}`, FULL_IMAGE, 'true');
  onTestFinished(async () => void (await docker('rm', foreign)));
  expect(await monitor(PASSES, { override_container: 1 }, { task })).toMatchObject({ code: 0, summary: { Passed: 1 } });
  expect(await docker('inspect', '--format={{.Name}}', foreign)).toBe(`/${nameFor(task)}`);
});
