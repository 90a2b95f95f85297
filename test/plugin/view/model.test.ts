import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { duration, percent, span } from '../../../plugin/view/browser/format.ts';
import type { Agent, Module, Sample } from '../../../plugin/view/browser/model/answers.ts';
import { bucketsOf } from '../../../plugin/view/browser/model/buckets.ts';
import { latestFromModules, runsFromSamples } from '../../../plugin/view/browser/model/from-modules.ts';
import { type Run, readRecord, stateOf } from '../../../plugin/view/browser/model/run.ts';
import { pageOf } from '../../../plugin/view/browser/model/selection.ts';
import { stepTimes } from '../../../plugin/view/browser/model/steps.ts';
import { transactionOf } from '../../../plugin/view/browser/model/transaction.ts';
import { type RunVerdict, STATE_OF } from '../../../plugin/view/formats/run-record.ts';
import { holds } from '../../support/property.ts';

const MINUTE = 60_000;
const T = 1_800_000_000_000;
const at = (minutes: number) => T + minutes * MINUTE;
const run = (minutes: number, verdict: RunVerdict, more: Partial<Run> = {}): Run => ({
  at: at(minutes),
  verdict,
  ...more,
});

function agentWith(...modules: Partial<Module>[]): Agent {
  const whole = modules.map((module, id) => ({ id, kind: '', value: '', status: 0, at: T, changed: T, ...module }));
  return {
    id: 1,
    name: 'a',
    alias: 'a',
    groupId: 1,
    group: 'g',
    interval: 300,
    disabled: false,
    downtimes: [],
    pauses: [],
    modules: whole,
  };
}

const record = (more: object = {}) => JSON.stringify({ v: 1, at: T, verdict: 'passed', since: T, phases: [], ...more });

const anyRuns = fc
  .uniqueArray(fc.tuple(fc.nat(3000), fc.constantFrom(...(Object.keys(STATE_OF) as RunVerdict[]))), {
    selector: ([minutes]) => minutes,
    maxLength: 60,
  })
  .map((pairs) => pairs.sort(([a], [b]) => a - b).map(([minutes, verdict]) => run(minutes, verdict)));

describe("a transaction's condition", () => {
  const recorded = (more: object = {}, heard = T) => ({ kind: 'pw:run', value: record(more), at: heard });
  const status = (value: string, heard = T) => ({ kind: 'wux:global_status', value, at: heard });

  test.each([
    ['a pass within two intervals', [recorded()], 10, 'up'],
    ['an older pass', [recorded()], 12, 'stale'],
    ['an older failure', [recorded({ verdict: 'failed' })], 12, 'stale'],
    ['an old pass that was delivered just now', [recorded({}, at(60))], 60, 'stale'],
    ['an old pass from a runner whose clock is ahead', [recorded({ at: at(600) })], 60, 'stale'],
    ['a test that an earlier failure prevented', [recorded({ verdict: 'not-run' })], 1, 'down'],
    ['a pass with a warning of a change', [recorded({ changed: 'GET /a.css fails' })], 1, 'changed'],
    ['a failure from a runner that sends no records any more', [recorded(), status('0', at(5))], 6, 'down'],
    ['a record of a later version', [recorded({ v: 2 }), status('0')], 1, 'down'],
    [
      'a fault after a pass, with no records',
      [status('1'), { kind: 'pw:runner_status', value: '0', at: at(5) }],
      6,
      'fault',
    ],
    ['modules that never got a value', [status('', 0)], 1, 'stale'],
  ])('%s', (_name, modules, minutes, condition) => {
    expect(transactionOf(agentWith(...modules), at(minutes)).condition).toBe(condition);
  });

  test('a disabled agent is not up', () => {
    expect(transactionOf({ ...agentWith(recorded()), disabled: true }, T).condition).toBe('disabled');
  });
});

test.each([
  { phases: [null] },
  { phases: [{ name: {} }] },
  { error: 5 },
  { until: 'x' },
  { tags: [1] },
  { culprit: null },
  { at: 1e30 },
  { other: { at: 'x' } },
  { clues: { failedRequests: 'x' } },
  { page: { cls: 'x' } },
  { metrics: { a: {} } },
])('a record with %j is not read', (flaw) => {
  expect(readRecord(record())).toBeDefined();
  expect(readRecord(record(flaw))).toBeUndefined();
});

describe('trend', () => {
  test.each([
    [[100, 100, 9000, 100, 100, 100, 100, 100, 9000], 'steady'],
    [[10, 10, 20, 20, 40, 40], 'steady'],
    [[500, 500, 550, 600, 700, 700], 'slower'],
    [[700, 700, 600, 550, 500, 500], 'faster'],
    [[1, 2, 3000], undefined],
  ])('a step that took %j is %s', (times, direction) => {
    const runs = times.map((ms, index) => run(index, 'passed', { phases: [{ name: 'pay', ms }] }));
    expect(stepTimes(runs)[0]?.trend?.direction).toBe(direction);
  });

  const timed = (count: number, msAt: (index: number) => number) =>
    Array.from({ length: count }, (_, index) =>
      run(index * 5, 'passed', { phases: [{ name: 'pay', ms: msAt(index) }] }),
    );

  test('a step that slowed down 25 hours ago says so at 24 hours and at 7 days, and since when', () => {
    const week = timed(2016, (index) => (index < 1716 ? 500 : 3000) + (index % 7));
    const trend = { direction: 'slower', fromMs: 503, toMs: 3003, since: at(1716 * 5) };
    expect(stepTimes(week)[0]?.trend).toEqual(trend);
    expect(stepTimes(week.slice(-288), week.slice(0, -288))[0]).toMatchObject({ trend, medianMs: 3003 });
  });

  test('a slow spell that has passed is no trend', () => {
    expect(stepTimes(timed(300, (index) => (index > 100 && index < 260 ? 3000 : 500)))[0]?.trend?.direction).toBe(
      'steady',
    );
  });
});

test('every failed run is in one bar of the chart', () =>
  holds(
    fc.property(anyRuns, (runs) => {
      const buckets = bucketsOf(runs, [], at(2990), 40);
      expect(buckets.flatMap(({ failed }) => failed)).toEqual(runs.filter((one) => stateOf(one) === 'down'));
      expect(buckets.length).toBeLessThanOrEqual(42);
    }),
  ));

describe('without records', () => {
  const phase = (name: string, index: number, heard = T): Partial<Module>[] => [
    { kind: 'wux:phase_status', name: `Phase ${name} status`, index, value: '1', at: heard },
    { kind: 'wux:phase_time', name: `Phase ${name} time`, index, value: '0.5', at: heard },
  ];
  const globals = [
    { kind: 'wux:global_status', value: '1' },
    { kind: 'wux:global_time', value: '1' },
  ];
  const elder = agentWith(...globals, ...phase('b', 1), ...phase('a', 0), ...phase('renamed', 0, at(-60)));

  test('the latest run has its steps in order, without one that was renamed', () => {
    expect(latestFromModules(elder)?.phases).toEqual([
      { name: 'a', start: 0, ms: 500 },
      { name: 'b', start: 500, ms: 500 },
    ]);
  });

  test('earlier runs come from the numbers that changed', () => {
    const first = [1, 3, 1, 2, 1, 1].map((value, id): Sample => [id, T + (id > 3 ? 1000 : 0), value]);
    const second: Sample[] = [
      [1, at(5), 3.5],
      [5, at(5), 1.5],
    ];
    const third = [0, 9, 0, undefined, 0, 9].flatMap((value, id): Sample[] =>
      value === undefined ? [] : [[id, at(10), value]],
    );
    expect(runsFromSamples(elder, [...third, ...second, ...first])).toMatchObject([
      { at: T, verdict: 'passed', ms: 3000, phases: [{ ms: 1000 }, { ms: 2000 }] },
      { at: at(5), verdict: 'passed', ms: 3500, phases: [{ ms: 1500 }, { ms: 2000 }] },
      { at: at(10), verdict: 'failed', phases: [{ status: 'failed', ms: 9000 }, { status: 'unreached' }] },
    ]);
  });
});

test('figures are worded without flattering', () => {
  expect([1, 0.9999999, 0.5, 0.98769, 0, undefined].map((share) => percent(share))).toEqual([
    '100%',
    '99.99%',
    '50.00%',
    '98.76%',
    '0%',
    '–',
  ]);
  expect([0.25, 999.6, 1234, 9996, 61_000].map(duration)).toEqual(['0.3 ms', '1.00 s', '1.23 s', '10.0 s', '61.0 s']);
  expect([-5, 59, 61, 700, 3600, 3720, 90_000].map((s) => span(s * 1000))).toEqual([
    '0 s',
    '59 s',
    '1 min 1 s',
    '11 min',
    '1 h',
    '1 h 2 min',
    '1 d 1 h',
  ]);
});

test('an address names the nearest page that there is', () => {
  expect(['2', '9', '0', 'x', '1.5', undefined].map((named) => pageOf([1, 2, 3], 2, named).number)).toEqual([
    2, 2, 1, 1, 1, 1,
  ]);
});
