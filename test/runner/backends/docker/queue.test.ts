import { expect, test } from 'vitest';
import type { Frame } from '../../../../docker/protocol/frames.ts';
import type { ListedContainer } from '../../../../runner/backends/docker/classify-containers.ts';
import { placesOf, shareMeter, turnsToWait } from '../../../../runner/backends/docker/queue.ts';

test.each([
  [1, 4, 2],
  [2, 24, 2],
  [16, 64, 16],
  [16, 7.7, 7],
  [4, 0.5, 1],
])('%d cores and %d GiB give %d places', (NCPU, gib, places) => {
  expect(placesOf({ NCPU, MemTotal: gib * 2 ** 30 })).toBe(places);
});

const STARTING = undefined;
const times = <T>(count: number, value: T) => Array<T>(count).fill(value);

test.each<[string, (number | undefined)[], number, object, boolean]>([
  ['twenty tests that wait', times(20, 0), 2, {}, true],
  ['a start, on two cores', [STARTING], 2, {}, false],
  ['three starts, on eight cores', times(3, STARTING), 8, {}, true],
  ['four starts, on eight cores', times(4, STARTING), 8, {}, false],
  ['one page that spins', [1, 0, 0], 2, {}, true],
  ['two pages that spin', [1, 1], 2, {}, false],
  ['small loads that add up to one core', times(10, 0.1), 2, {}, true],
  ['a run that holds the only place', [1], 1, {}, false],
  ['a start and a page that spins, for an urgent run', [STARTING, 1], 2, { urgent: true }, true],
  ['two starts, for an urgent run', [STARTING, STARTING], 2, { urgent: true }, false],
  ['two starts, under max_concurrent 3', [STARTING, STARTING], 2, { maxConcurrent: 3 }, true],
  ['two tests that wait, under max_concurrent 2', [0, 0], 8, { maxConcurrent: 2, urgent: true }, false],
])('behind %s', (_, shares, places, options, mayStart) => {
  const ahead = shares.map((share) => ({ share }) as ListedContainer);
  expect(turnsToWait(ahead, places, { maxConcurrent: 0, ...options }) <= 0).toBe(mayStart);
});

const BEGIN: Frame = { type: 'begin', id: 't' };
const using = (cores: number | undefined, freeMb = 8000): Frame => ({ type: 'alive', load: { cores, freeMb } });

test.each<[string, Frame[], number[]]>([
  ['a short test', [using(1.5), BEGIN, using(1.6)], []],
  ['a slow start that waits for the disk', times(9, using(0)), []],
  ['a file that hangs as it loads', times(10, using(0)), [0]],
  [
    'a test that hangs, then gathers evidence',
    [BEGIN, using(0.64), ...times(28, using(0.02)), using(1.4)],
    [0.6, 0, 1],
  ],
  ['a load that wavers', [BEGIN, ...[0, 0.12, 0.04, 0.19, 0].map((cores) => using(cores))], [0]],
  ['a page that spins on every core', [BEGIN, ...times(30, using(8))], [1]],
  ['a kernel that keeps no account', [BEGIN, using(undefined), using(undefined)], [1]],
  ['a wait while memory is short, and then free', [BEGIN, using(0, 2000), using(0, 2000), using(0, 2100)], [1, 0]],
  ['memory that runs short after the place was given up', [BEGIN, using(0), using(0, 100)], [0]],
])('the shares of %s', (_, frames, shares) => {
  const published: number[] = [];
  frames.forEach(shareMeter(2, (share) => published.push(share)));
  expect(published).toEqual(shares);
});
