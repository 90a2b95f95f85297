import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { JOB_DELIVERED } from '../../docker/protocol/keeper.ts';
import { KEPT_MB, keptPlaces } from '../../runner/backends/docker/classify-containers.ts';
import { readDiscovery } from '../support/discovery.ts';
import {
  deriveImage,
  docker,
  engineThatHolds,
  FULL_IMAGE,
  reachedIn,
  startPrivateEngine,
  waitFor,
} from '../support/engine.ts';
import { keptTask } from '../support/kept-task.ts';
import { type MonitorOptions, monitor } from '../support/monitor.ts';
import { shopUrl } from '../support/site.ts';

const warmTask = (options?: MonitorOptions) => keptTask({ keep_warm: 1 }, options);

const NO_BROWSER = `test('t', () => {});`;

test('the container outlasts a passing run, and not a failure, an edit, a new setting, secret or image, or a fault', async () => {
  const image = await deriveImage('true', { changes: ['USER 1234'] });
  const task = warmTask();
  let [last] = [] as string[];
  const after = async (spec: string, settings = {}) => {
    const { code, summary } = await task.run(spec, { docker_image: image, secrets: 'KEY=first-secret', ...settings });
    const [before, [now, ...more]] = [last, await task.containers()];
    last = now;
    expect(more).toEqual([]);
    return [code, summary.Passed, now === undefined ? 'gone' : now === before ? 'kept' : 'new'];
  };

  expect(await after(NO_BROWSER)).toEqual([0, 1, 'new']);
  expect(await docker('inspect', String(last))).not.toContain('first-secret');
  expect(await after(NO_BROWSER)).toEqual([0, 1, 'kept']);
  const readsKey = `test('t', () => expect(process.env.KEY).toBe(process.env.EXPECTED));`;
  expect(await after(readsKey, { secrets: 'KEY=first\nEXPECTED=first' })).toEqual([0, 1, 'new']);
  expect(await after(readsKey, { secrets: 'KEY=second\nEXPECTED=first' })).toEqual([0, 0, 'gone']);
  expect(await after(readsKey, { secrets: 'KEY=second\nEXPECTED=second' })).toEqual([0, 1, 'new']);
  expect(await after(NO_BROWSER, { secrets: 'KEY=second\nEXPECTED=second' })).toEqual([0, 1, 'new']);
  const wider = { secrets: 'KEY=second\nEXPECTED=second', browser_width: 800 };
  expect(await after(NO_BROWSER, wider)).toEqual([0, 1, 'new']);
  const formerImage = await docker('inspect', '--format={{.Id}}', image);
  await docker('tag', FULL_IMAGE, image);
  expect(await after(NO_BROWSER, wider)).toEqual([0, 1, 'new']);
  await docker('rmi', formerImage);
  expect(await after('test(', wider)).toEqual([1, 0, 'gone']);
});

test('it holds no place while idle, is not shared, and removes itself after three intervals', async () => {
  const [one, other] = [warmTask({ args: ['-i', '5'] }), warmTask({ args: ['-i', '1'] })];
  await one.run(NO_BROWSER);
  const [kept = ''] = await one.containers();
  const role = await docker('inspect', '--format={{index .Config.Labels "pandora_playwright.role"}}', kept);
  expect(role).toBe('kept');

  expect((await other.run(NO_BROWSER)).summary.Passed).toBe(1);
  expect(await other.containers()).not.toContain(kept);
  await waitFor(
    'both to go',
    async () => [...(await one.containers()), ...(await other.containers())].length === 0,
    60_000,
  );
});

test('a second start gives way, and a run after a killed one gets a clean container, however early the kill', async () => {
  const task = warmTask();
  const hung = task.spawn(`import { test } from '@playwright/test'; import fs from 'node:fs';
    test('t', () => { fs.writeFileSync('/tmp/reached', ''); return new Promise(() => {}); });`);
  const busy = await reachedIn(hung.task);

  expect((await task.run(NO_BROWSER)).info).toContain('still running');
  expect(await task.containers()).toContain(busy);

  hung.child.kill('SIGKILL');
  await hung.done;
  expect((await task.run(NO_BROWSER)).agent('t').value('Global status')).toBe(1);
  const [kept = busy, ...more] = await task.containers();
  expect([kept, more]).toEqual([expect.not.stringMatching(busy), []]);

  // This run dies as it signals the keeper, who hears that only once the next job has been delivered.
  const signalling = async (first: () => unknown) => ({
    env: { DOCKER_HOST: await engineThatHolds(/^POST \S+\/kill\?/, first) },
  });
  const killed = task.spawn(NO_BROWSER, await signalling(() => killed.child.kill('SIGKILL') && new Promise(() => {})));
  expect((await killed.done).signal).toBe('SIGKILL');

  const hearLate = () => docker('kill', `--signal=${JOB_DELIVERED}`, kept).then(() => sleep(500));
  const next = task.spawn(`test('t', () => new Promise((end) => setTimeout(end, 1000)));`, await signalling(hearLate));
  expect(readDiscovery(await next.done).summary).toMatchObject({ Passed: 1 });
  expect(await task.containers()).toEqual([expect.not.stringMatching(kept)]);
});

test('a kept container that was cut off its network is replaced', async () => {
  const spec = `test('t', () => fetch('${shopUrl()}'));`;
  const task = warmTask();
  await task.run(spec);
  const [cutOff = ''] = await task.containers();
  await docker('network', 'disconnect', 'bridge', cutOff);
  expect((await task.run(spec)).agent('t').value('Global status')).toBe(1);
  expect(await task.containers()).toEqual([expect.not.stringMatching(cutOff)]);
});

test.skipIf(process.getuid?.() !== 0 && !process.env.CI)(
  'a task past the share of memory runs fresh and evicts nobody, and a restart of the engine leaves nothing',
  async () => {
    let engine = await startPrivateEngine('kept');
    onTestFinished(() => engine.stop());
    await engine.addImage(FULL_IMAGE);
    const bytes = Number(await engine.docker('info', '--format={{.MemTotal}}'));
    const kept_memory_percent = Math.ceil((100 * KEPT_MB * 1024 ** 2) / bytes);
    const labels = ['--label=pandora_playwright.task=other', '--label=pandora_playwright.role=kept'];
    for (let left = keptPlaces(bytes, kept_memory_percent); left > 1; left--)
      await engine.docker('run', '--detach', '--rm', '--init', ...labels, FULL_IMAGE, 'sleep', '600');
    const run = (task: string, keep_warm = 1) =>
      monitor(NO_BROWSER, { keep_warm, kept_memory_percent }, { task, env: { DOCKER_HOST: engine.host } });
    const containers = () => engine.docker('ps', '--all', '--quiet');

    expect((await run('first')).info).not.toContain('kept_memory_percent');
    const full = await containers();
    const late = await run('late');
    expect([late.summary.Passed, await containers()]).toEqual([1, full]);
    expect(late.info).toContain('This run had a fresh container: kept ones already fill kept_memory_percent');

    const volumes = () => engine.docker('volume', 'ls', '--quiet');
    await engine.stop();
    engine = await startPrivateEngine('kept');
    await run('any other', 0);
    expect([await containers(), await volumes()]).toEqual(['', '']);
  },
);
