import { expect, test } from 'vitest';
import { newAgent } from '../../../plugin/memory/task-memory.ts';
import { validityOf } from '../../../plugin/report/next-run.ts';
import { offHoursReport } from '../../../plugin/report/off-hours.ts';
import { Fault } from '../../../runner/fault.ts';
import { SCHEDULE } from '../../support/report.ts';

const hours = 'Mon-Fri 08:00-18:00 UTC';
/** The 8th is a Friday. */
const at = (time: string) => Date.parse(`2027-01-${time}Z`);

test.each([
  ['08T12:00', {}, undefined, '08T12:11'],
  ['08T12:00', {}, hours, '08T12:11'],
  ['08T17:50', {}, hours, '11T08:11'],
  ['08T18:01', {}, hours, '11T08:11'],
  ['08T12:01', { cron: '*/15 * * * *' }, undefined, '08T12:26'],
  ['08T17:46', { cron: '*/15 * * * *' }, hours, '11T08:11'],
  ['08T12:00', { cron: 'a b c d e' }, undefined, '08T12:11'],
])('a result of %s, with %j and the hours %s, holds until %s, also in Pandora', (time, more, hours, expected) => {
  const { until, intervalSeconds } = validityOf(at(time), 0, { ...SCHEDULE, ...more }, hours);
  expect(until).toBe(at(expected));
  // Pandora allows two intervals, and the page a minute more.
  expect(at(time) + 2000 * intervalSeconds + 60_000).toBe(until);
});

test('outside its hours a task sends nothing, unless its last records do not say so', () => {
  const task = { name: 'shop', hours };
  const before = { beganAtMs: 0, endedAtMs: 0, listed: true, agents: [newAgent({ name: 'a1', alias: 'A' })] };
  expect(offHoursReport(task, before, SCHEDULE, at('08T17:59'))).toBeUndefined();
  expect(
    offHoursReport({ ...task, fault: new Fault('task', 'Wrong.', { remedy: '' }) }, before, SCHEDULE, at('09T12:00')),
  ).toBeUndefined();

  const first = offHoursReport(task, before, SCHEDULE, at('09T12:00'));
  expect(first?.report).toMatchObject({
    summary: { 'Outside active hours': 'No test runs until 2027-01-11 08:00 UTC' },
    agents: [
      {
        modules: [{ name: 'Runner status', data: 1 }, { name: 'Run record' }],
        record: { verdict: 'off-hours', hours, until: at('11T08:11') },
      },
    ],
  });
  const second = offHoursReport(task, first?.learnt, SCHEDULE, at('11T07:55'));
  expect(second).toMatchObject({ report: { agents: [] }, learnt: { endedAtMs: at('11T07:55') } });
});
