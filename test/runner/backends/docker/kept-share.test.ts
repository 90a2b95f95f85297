import { expect, test } from 'vitest';
import type { ListedContainer } from '../../../../runner/backends/docker/classify-containers.ts';
import { keptAhead, keptPlaces } from '../../../../runner/backends/docker/classify-containers.ts';

const GIB = 1024 ** 3;

test.each([
  [8 * GIB, 50, 6],
  [8 * GIB, 100, 13],
  [GIB, 50, 0],
])('an engine of %d bytes keeps, at %d percent, %d containers', (bytes, percent, places) => {
  expect(keptPlaces(bytes, percent)).toBe(places);
});

test('the older kept container has the better right, and runs and leftovers have none', () => {
  const entries = [
    { name: 'run', role: 'run' },
    { name: 'expired', role: 'kept', leftover: true },
    { name: 'older', role: 'kept' },
    { name: 'newer', role: 'kept' },
  ] as ListedContainer[];
  expect(['older', 'newer', 'not made yet'].map((name) => keptAhead(entries, name))).toEqual([0, 1, 2]);
});
