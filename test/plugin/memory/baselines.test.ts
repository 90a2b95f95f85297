import { expect, test } from 'vitest';
import { baselineOf, learnBaselines, type StoredBaseline } from '../../../plugin/memory/baselines.ts';
import type { LocationResult } from '../../../runner/locations/location.ts';
import type { TestOutcome, Verdicts } from '../../../runner/verdict/verdicts.ts';
import { EDITION } from '../../support/diagnosis.ts';
import { logOf, navigation } from '../../support/event-log.ts';

/** A run in which each location had these verdicts, by the tests' titles. */
function after(stored: StoredBaseline[], run: Record<string, Record<string, string>>, listed = true) {
  const results = Object.entries(run).map(([location, verdicts]) => {
    const tests = Object.entries(verdicts).map(([identity, verdict]) => {
      const outcome: Partial<TestOutcome> = { identity, log: logOf([navigation('/', 0)]), phases: [], steps: [] };
      return { ...outcome, verdict };
    });
    return { location, verdicts: { tests, unmeasured: [], listed } as unknown as Verdicts } as LocationResult;
  });
  return learnBaselines(stored, { names: Object.keys(run), results }, results[0].verdicts, EDITION);
}

const first = after([], { A: { pay: 'passed', search: 'passed' }, B: { pay: 'passed' } }) ?? [];
const runsOf = (stored: StoredBaseline[] = []) =>
  ['pay A', 'pay B', 'search A'].map((pair) => {
    const [identity, location] = pair.split(' ');
    return baselineOf(stored, { identity, title: '' }, location)?.runs;
  });

test('each location learns from its own passes alone', () => {
  expect(runsOf(after(first, { A: { pay: 'passed', search: 'failed' }, B: { pay: 'failed' } }))).toEqual([2, 1, 1]);
  expect(after(first, { A: { pay: 'failed' } })).toBeUndefined();
});

test('a location that is gone is forgotten, and so is a test once a whole listing lacks it', () => {
  expect(runsOf(after(first, { A: { pay: 'passed' } }, false))).toEqual([2, undefined, 1]);
  expect(runsOf(after(first, { A: { pay: 'passed' } }))).toEqual([2, undefined, undefined]);
});
