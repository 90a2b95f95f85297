import { afterAll, beforeAll, expect, test } from 'vitest';
import { readDiscovery } from '../support/discovery.ts';
import {
  containersOf,
  FULL_IMAGE,
  type PrivateEngine,
  reachedIn,
  startPrivateEngine,
  waitFor,
} from '../support/engine.ts';
import { stretched } from '../support/load.ts';
import { type MonitorOptions, spawnMonitor } from '../support/monitor.ts';
import { wasStalled } from '../support/stalls.ts';

// The queue is the engine's, so these tests need one that no other test is using.
let engine: PrivateEngine;
beforeAll(async () => {
  engine = await startPrivateEngine('spare');
  await engine.addImage(FULL_IMAGE);
}, 600_000);
afterAll(() => engine.stop());

const timed = (body = '') => `test('t', async () => {
  const metric = (name) => test.info().annotations.push({ type: 'pandora.metric', description: name + '=' + Date.now() });
  metric('from');
  ${body}
  metric('to');
});`;

/** Keeps its place until `/tmp/reached` is removed. */
const HOLDING = timed(`const fs = require('node:fs');
  test.setTimeout(0);
  fs.writeFileSync('/tmp/reached', '');
  while (fs.existsSync('/tmp/reached')) await new Promise((resume) => setTimeout(resume, 100));`);

function start(spec: string, settings: object, options: MonitorOptions = {}) {
  const run = spawnMonitor(spec, settings, { env: { DOCKER_HOST: engine.host }, ...options });
  const state = () =>
    engine.docker(
      'ps',
      '--all',
      '--format={{.State}} {{.Names}}',
      `--filter=label=pandora_playwright.task=${run.task}`,
    );
  return { ...run, until: (pattern: RegExp) => waitFor(`${pattern}`, async () => pattern.test(await state())) };
}

async function span({ done }: ReturnType<typeof start>) {
  const run = readDiscovery(await done);
  const agent = run.agent('t');
  return {
    stalled: wasStalled(run),
    from: Number(agent.value('from')),
    to: Number(agent.value('to')),
    seconds: Number(agent.value('Global time')),
  };
}

test('runners that start together fill max_concurrent and never exceed it, and waiting is not in their times', async () => {
  const runs = [1, 2, 3, 4, 5, 6].map(() => start(HOLDING, { max_concurrent: 2 }));
  const served = new Set<string>();
  while (served.size < runs.length) {
    const pair = await waitFor('two runs to hold a place at once', async () => {
      const running = await engine.docker('ps', '--format={{.Label "pandora_playwright.task"}}');
      const tasks = running.split('\n').filter((task) => task && !served.has(task));
      return tasks.length >= 2 && tasks;
    });
    const containers = await Promise.all(pair.map((task) => reachedIn(task, engine.docker)));
    for (const container of containers) await engine.docker('exec', container, 'rm', '/tmp/reached').catch(() => {});
    for (const task of pair) served.add(task);
  }
  const spans = await Promise.all(runs.map(span));

  const together = spans.map(({ from }) => spans.filter((other) => other.from <= from && from < other.to).length);
  expect(Math.max(...together)).toBe(2);
  const measured = spans.filter(({ stalled }) => !stalled);
  // At most two of them did not wait.
  expect(measured.length).toBeGreaterThan(2);
  for (const { from, to, seconds } of measured)
    expect(Math.abs(seconds - (to - from) / 1000)).toBeLessThan(stretched(1));
  expect(await engine.docker('ps', '--all', '--quiet')).toBe('');
});

test('by default, tests that only wait keep nobody out, and give their places back in their names', async () => {
  const paced = { max_concurrent: 0, global_timeout: 0 };
  const waiting = [start(HOLDING, paced), start(HOLDING, { ...paced, keep_warm: 1 }), start(HOLDING, paced)];
  await Promise.all(waiting.map((run) => run.until(/\.0\.placed\./)));
  expect((await span(start(timed(), paced))).to).toBeGreaterThan(0);

  expect(waiting.map(({ child }) => child.exitCode)).toEqual([null, null, null]);
  for (const { child } of waiting) child.kill('SIGTERM');
  await Promise.all(waiting.map(({ done }) => done));
  expect(await engine.docker('ps', '--all', '--quiet')).toBe('');
});

test('the queue is first come, first served; a waiter that dies or runs out of time leaves it', async () => {
  const one = { max_concurrent: 1 };
  const idle = start(timed(), { ...one, keep_warm: 1 });
  await idle.done;
  const holder = start(HOLDING, { ...one, global_timeout: 0 });
  await holder.until(/^running/);
  const waiters = [];
  for (const settings of [one, one, { ...one, keep_warm: 1 }, one]) {
    waiters.push(start(timed(), settings));
    await waiters.at(-1)?.until(/\.waiting\./);
  }
  const [killed, ...others] = waiters;
  killed?.child.kill('SIGKILL');

  const late = start(timed(), { ...one, run_timeout: stretched(5) });
  const refused = await late.done;
  expect(refused.code).toBe(1);
  expect(readDiscovery(refused).agent('t').modules).toMatchObject([
    { name: 'Run record' },
    { name: 'Runner status', data: 0, description: expect.stringContaining('Worker busy') },
  ]);
  expect(await containersOf(late.task, engine.docker)).toEqual([]);

  holder.child.kill('SIGTERM');
  const spans = await Promise.all(others.map(span));
  expect(spans.map(({ from }) => from)).toEqual(spans.map(({ from }) => from).toSorted());
  expect(spans.every(({ from }) => from > 0)).toBe(true);
  expect(await containersOf(String(killed?.task), engine.docker)).toEqual([]);
});
