import { afterAll, beforeAll, expect, test } from 'vitest';
import { readDiscovery } from '../support/discovery.ts';
import { containersOf, FULL_IMAGE, type PrivateEngine, startPrivateEngine, waitFor } from '../support/engine.ts';
import { type MonitorOptions, spawnMonitor } from '../support/monitor.ts';

// The queue is the engine's, so these tests need one that no other test is using.
let engine: PrivateEngine;
beforeAll(async () => {
  engine = await startPrivateEngine('spare');
  await engine.addImage(FULL_IMAGE);
}, 600_000);
afterAll(() => engine.stop());

const timed = (ms: number) => `test('t', async () => {
  const metric = (name) => test.info().annotations.push({ type: 'pandora.metric', description: name + '=' + Date.now() });
  metric('from');
  await new Promise((done) => setTimeout(done, ${ms}));
  metric('to');
});`;

function start(spec: string, settings: object, options: MonitorOptions = {}) {
  const run = spawnMonitor(spec, settings, { env: { DOCKER_HOST: engine.host }, ...options });
  const state = () =>
    engine.docker(
      'ps',
      '--all',
      '--format={{.State}} {{.Names}}',
      `--filter=label=pandora_playwright.task=${run.task}`,
    );
  return { ...run, until: (pattern: RegExp) => waitFor(`${pattern}`, async () => pattern.test(await state()), 60_000) };
}

async function span({ done }: ReturnType<typeof start>) {
  const agent = readDiscovery(await done).agent('t');
  return {
    from: Number(agent.value('from')),
    to: Number(agent.value('to')),
    seconds: Number(agent.value('Global time')),
  };
}

test('runners that start together never exceed max_concurrent, and waiting is not in their times', async () => {
  const spans = await Promise.all([1, 2, 3, 4, 5, 6].map(() => span(start(timed(1000), { max_concurrent: 2 }))));

  const together = spans.map(({ from }) => spans.filter((other) => other.from <= from && from < other.to).length);
  expect(Math.max(...together)).toBeLessThanOrEqual(2);
  for (const { from, to, seconds } of spans) expect(Math.abs(seconds - (to - from) / 1000)).toBeLessThan(1);
  expect(await engine.docker('ps', '--all', '--quiet')).toBe('');
});

test('the queue is first come, first served; a waiter that dies or runs out of time leaves it', async () => {
  const one = { max_concurrent: 1 };
  const idle = start(timed(0), { ...one, keep_warm: 1 });
  await idle.done;
  const holder = start(timed(600_000), { ...one, global_timeout: 0 });
  await holder.until(/^running/);
  const waiters = [];
  for (const settings of [one, one, { ...one, keep_warm: 1 }, one]) {
    waiters.push(start(timed(0), settings));
    await waiters.at(-1)?.until(/\.waiting\./);
  }
  const [killed, ...others] = waiters;
  killed?.child.kill('SIGKILL');

  const late = start(timed(0), { ...one, run_timeout: 3 });
  const refused = await late.done;
  expect(refused.code).toBe(1);
  expect(readDiscovery(refused).agent('t').modules).toMatchObject([
    { name: 'Runner status', data: 0, description: expect.stringContaining('Worker busy') },
  ]);
  expect(await containersOf(late.task, engine.docker)).toEqual([]);

  holder.child.kill('SIGTERM');
  const spans = await Promise.all(others.map(span));
  expect(spans.map(({ from }) => from)).toEqual(spans.map(({ from }) => from).toSorted());
  expect(spans.every(({ from }) => from > 0)).toBe(true);
  expect(await containersOf(String(killed?.task), engine.docker)).toEqual([]);
});
