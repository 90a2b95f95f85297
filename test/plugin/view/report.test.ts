import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  againstTarget,
  csvOf,
  type Figures,
  periodNamed,
  targetNamed,
} from '../../../plugin/view/browser/model/report.ts';
import { speedOf } from '../../../plugin/view/browser/model/statistics.ts';
import { type TimelineFile, timesIn, withRun } from '../../../plugin/view/formats/timeline-file.ts';
import { holds } from '../../support/property.ts';

const HOUR = 3_600_000;
const now = new Date(2027, 2, 10, 12).getTime();
const terms = { target: 0.99, maintenanceIsUp: false };

test.each([
  ['2027-02', new Date(2027, 1), new Date(2027, 2)],
  ['2027-03', new Date(2027, 2), new Date(now)],
  ['2026-12-30..2026-12-31', new Date(2026, 11, 30), new Date(2027, 0)],
  ['2027-01-05T08:00..2027-01-05T09:30', new Date(2027, 0, 5, 8), new Date(2027, 0, 5, 9, 30)],
])('the period %s', (name, from, to) => expect(periodNamed(name, now)).toEqual({ from: +from, to: +to }));

test.each([
  ['2027-02-30', 'not a month'],
  ['2027-13', 'not a month'],
  ['March', 'not a month'],
  ['2027-04', 'not begun'],
  ['2027-02..2027-01', 'must end after'],
  ['2025-01..2027-01', 'at most 400 days'],
])('the period %s is refused', (name, reason) => expect(() => periodNamed(name, now)).toThrow(reason));

test('a target is a percentage', () => {
  expect(['99.5', '99,5 %', '100'].map(targetNamed)).toEqual([0.995, 0.995, 1]);
  for (const typed of ['101', '-1', 'high', '9 9']) expect(() => targetNamed(typed)).toThrow(typed);
});

test('the error budget is a share of the time that counts', () => {
  const spent = { up: 99 * HOUR, down: HOUR, maintenance: 100 * HOUR, fault: 7 * HOUR };
  expect(againstTarget(spent, terms)).toEqual({ availability: 0.99, budgetMs: 0 });
  expect(againstTarget(spent, { ...terms, maintenanceIsUp: true })).toEqual({ availability: 0.995, budgetMs: HOUR });
  expect(againstTarget({ stale: HOUR }, terms)).toEqual({});
});

test.each([
  ['Log in, "fast"', '"Log in, ""fast"""'],
  ['=1+1', `"'=1+1"`],
  ['  @SUM(A1)', `"'  @SUM(A1)"`],
  ['3-4', `"'3-4"`],
  ['007', `"'007"`],
  ['a;=1+1', `"a;'=1+1"`],
])('the title %s stays text in the CSV', (title, cell) => {
  const spent = { up: 98 * HOUR, down: 2 * HOUR, paused: HOUR, suspended: HOUR };
  const row = {
    title,
    agent: { group: 'Web' },
    timeline: { from: 0, to: 102 * HOUR },
    spent,
    incidents: [{}],
    medianMs: 1234,
  };
  expect(csvOf([row as Figures], terms).split('\r\n')[1]).toBe(
    `${cell},"Web",,"1970-01-01T00:00:00.000Z","1970-01-05T06:00:00.000Z",98,99,"no",-3600,1,352800,7200,0,0,7200,0,1.234,`,
  );
});

test("the percentiles of a timeline file are within 1% of the runs' own", () =>
  holds(
    fc.property(fc.array(fc.integer({ min: 1, max: 3_600_000 }), { minLength: 1 }), (times) => {
      const file = times.reduce<TimelineFile | undefined>(
        (last, ms, index) => withRun(last, { at: index * 9 * HOUR, verdict: 'passed', ms, until: 0 }),
        undefined,
      );
      const [kept, exact] = [speedOf([], timesIn(Object.values(file?.days ?? {}))), speedOf(times)];
      for (const key of ['medianMs', 'p95Ms'] as const)
        expect(Math.abs(Number(kept[key]) / Number(exact[key]) - 1)).toBeLessThan(0.01);
    }),
  ));

test('percentiles are by nearest rank, of the runs that were timed', () => {
  const times = Array.from({ length: 20 }, (_, index) => 20 - index);
  expect([speedOf([...times, undefined]), speedOf([])]).toEqual([{ medianMs: 10, p95Ms: 19 }, {}]);
});
