import { afterEach, expect, test, vi } from 'vitest';
import { recall } from '../../../plugin/memory/memory.ts';
import { newAgent } from '../../../plugin/memory/task-memory.ts';
import { moduleFields } from '../../../plugin/outputs/fields.ts';
import { validityOf } from '../../../plugin/report/next-run.ts';
import { offHoursReport } from '../../../plugin/report/off-hours.ts';
import { StateStore } from '../../../plugin/state/store.ts';
import { readSettings } from '../../../plugin/task/read-settings.ts';
import { Fault } from '../../../runner/fault.ts';
import { tempDir } from '../../support/files.ts';
import { attempt, FINISHED, plan } from '../../support/frames.ts';
import { type ReportOptions, reported, SCHEDULE } from '../../support/report.ts';

const hours = 'Mon-Fri 08:00-18:00 UTC';
/** The 8th is a Friday. */
const at = (time: string) => Date.parse(`2027-01-${time}Z`);
const ALERTS = { alert_template: 'Site', runner_alert_template: 'Runner', silence_alert_template: 'Silence' };
const task = { name: 'shop', hours, settings: readSettings(Object.entries(ALERTS)).settings };

afterEach(() => vi.useRealTimers());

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
        modules: [{ name: 'Run record' }, { name: 'Runner status', data: 1 }],
        record: { verdict: 'off-hours', hours, until: at('11T08:11') },
      },
    ],
  });
  const second = offHoursReport(task, first?.learnt, SCHEDULE, at('11T07:55'));
  expect(second).toMatchObject({ report: { agents: [] }, learnt: { endedAtMs: at('11T07:55') } });
});

/** A server on which the task runs, and what its first start outside the hours then sends. */
function server() {
  const state = new StateStore(tempDir());
  return {
    run: (time: string, title: string, options: Partial<ReportOptions> = {}) => {
      vi.setSystemTime(at(time));
      const frames = [plan([title]), options.ending ? [] : [...attempt(title, {}, [{ title: 'pay' }]), FINISHED]];
      return reported(frames, { state, settings: ALERTS, ...options });
    },
    closed: async (time: string) =>
      offHoursReport(task, (await recall(task, SCHEDULE, state)).task, SCHEDULE, at(time))?.report.agents ?? [],
  };
}

test("hours that are set while outside them keep the last run's modules known until the opening, with no new value", async () => {
  const { run, closed } = server();
  await run('09T11:50', 'removed');
  const [measured] = (await run('09T11:55', 'checkout')).agents;
  const agents = await closed('09T12:00');
  expect(new Set(agents.map(({ name }) => name))).toEqual(new Set([measured?.name]));

  const sent = agents.flatMap(({ modules, intervalSeconds = 0 }) =>
    modules.map((module) => ({ ...moduleFields(module), intervalSeconds })),
  );
  expect(sent).toHaveLength(measured?.modules.length ?? 0);
  for (const { data, description, ...definition } of measured?.modules.map(moduleFields) ?? []) {
    const module = sent.find(({ name }) => name === definition.name);
    // Pandora takes all of this from whichever file creates the module, and the marker from every file.
    expect(module).toMatchObject(definition);
    const isNew = /^Run(?:ner status| record)$/.test(String(definition.name));
    expect(module?.data === '').toBe(!isNew);
    // It allows two intervals from the module's last value.
    expect(at(isNew ? '09T12:00' : '09T11:55') + 2000 * Number(module?.intervalSeconds)).toBe(at('11T08:10'));
  }
});

test('the last run of the day does not cover the night if a restart cut it short, since it is not delivered', async () => {
  const { run, closed } = server();
  await run('08T17:00', 'checkout', { hours });
  await run('08T17:58', 'checkout', { hours, ending: { fault: new Fault('interrupted', 'Stopped.', { remedy: '' }) } });
  const modules = (await closed('08T18:03')).flatMap(({ modules }) => modules.map(({ name }) => name));
  expect(modules).toEqual(expect.arrayContaining(['Global status', 'Run record']));

  await run('08T17:59', 'checkout', { hours });
  expect(await closed('08T18:03')).toEqual([]);
});
