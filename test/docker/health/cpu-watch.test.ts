import { expect, test } from 'vitest';
import { type CpuCounters, CpuWatch } from '../../../docker/health/cpu-watch.ts';

type Period = [wallMs: number, usedMs: number, throttledMs: number, waitedMs: number];

function watched(periods: Period[]): CpuWatch {
  let now: CpuCounters = { atMs: 0, usedMs: 1, throttledMs: 0, waitedMs: new Map() };
  const watch = new CpuWatch(() => now);
  for (const [wallMs, usedMs, throttledMs, waitedMs] of periods) {
    now = {
      atMs: now.atMs + wallMs,
      usedMs: now.usedMs + usedMs,
      throttledMs: now.throttledMs + throttledMs,
      waitedMs: new Map([['7', (now.waitedMs.get('7') ?? 0) + waitedMs]]),
    };
    watch.sample();
  }
  return watch;
}

test.each<[string, Period, string | undefined]>([
  ['waiting for a site that hangs', [1000, 5, 0, 2], undefined],
  ['a page that spins on every core', [1000, 2000, 0, 900], undefined],
  ['a page that spins against a limit of half a core', [1000, 500, 500, 500], undefined],
  ['a page that crowds out the watch itself', [4000, 8000, 0, 3900], undefined],
  ['a fair share of a busy worker', [1000, 300, 0, 700], undefined],
  ['a twentieth of a core, by a limit', [1000, 50, 950, 0], 'throttled'],
  ['a twentieth of a core, for all the other work', [1000, 50, 0, 950], 'starved'],
  ['a pause', [6000, 900, 0, 0], 'paused'],
])('%s', (_, period, kind) => {
  expect(watched([period]).since(0)?.kind).toBe(kind);
});

test('a stall counts against the wait that it spoiled, however long the test had run before', () => {
  const watch = watched([...Array<Period>(50).fill([1000, 500, 0, 0]), [6000, 0, 0, 0]]);
  expect(watch.since(0)).toEqual({ kind: 'paused', lostMs: 6000, ofMs: 56_000 });
  expect(watch.since(0, 51_000)).toEqual({ kind: 'paused', lostMs: 5000, ofMs: 5000 });
  expect(watch.since(56_000)).toBeUndefined();
});

test.each<[string, Period, number]>([
  ['waits for a site', [1000, 8, 0, 2], 0.01],
  ['spins', [2000, 3000, 0, 0], 1.5],
  ['is starved', [1000, 50, 0, 950], 1],
])('the demand of a container that %s', (_, period, cores) => {
  expect(watched([period]).demand()).toBe(cores);
});
