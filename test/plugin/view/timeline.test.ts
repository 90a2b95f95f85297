import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Agent, Downtime, Pause, Sample } from '../../../plugin/view/browser/model/answers.ts';
import { maintenanceIn } from '../../../plugin/view/browser/model/downtimes.ts';
import { runsFromSamples } from '../../../plugin/view/browser/model/from-modules.ts';
import { type Run, stateOf } from '../../../plugin/view/browser/model/run.ts';
import { incidentsIn, tally } from '../../../plugin/view/browser/model/timeline.ts';
import { type EarlierRuns, transactionOf } from '../../../plugin/view/browser/model/transaction.ts';
import { overdueAt, type RunVerdict } from '../../../plugin/view/formats/run-record.ts';
import { monthOf, type TimelineFile, withRun } from '../../../plugin/view/formats/timeline-file.ts';
import { holds } from '../../support/property.ts';

const MINUTE = 60_000;
/** A Sunday noon, so that a day of runs passes midnight, a weekend's end and a month's. */
const T = Date.parse('2027-01-31T12:00Z');
const at = (minutes: number) => T + minutes * MINUTE;
const run = (minutes: number, verdict: RunVerdict, more: Partial<Run> = {}): Run => ({
  ...{ at: at(minutes), verdict, since: at(minutes), interval: 300 },
  ...more,
});
const every = (step: number, from: number, to: number, verdict: RunVerdict, more: Partial<Run> = {}) =>
  Array.from({ length: (to - from) / step }, (_, index) => run(from + index * step, verdict, more));

interface Scene extends Partial<Pick<Agent, 'downtimes' | 'pauses' | 'modules' | 'disabled'>> {
  past?: EarlierRuns;
}

function agentOf(latest: Run | undefined, { modules = [], past, ...more }: Scene): Agent {
  const value = JSON.stringify({ v: 1, phases: [], ...latest });
  const record = latest ? [{ id: 9, kind: 'pw:run', value, status: 0, at: latest.at, changed: latest.at }] : [];
  const names = { id: 1, name: 'a', alias: 'a', groupId: 1, group: 'g' };
  return {
    ...names,
    interval: 300,
    disabled: false,
    downtimes: [],
    pauses: [],
    modules: [...record, ...modules],
    ...more,
  };
}

/** What the page says at minute `to`, of the range from minute `from`. Times are in minutes. */
function seen(runs: Run[], from: number, to: number, scene: Scene = {}) {
  const period = { from: at(from), to: at(to) };
  const past = scene.past ?? { runs, stretches: [] };
  const { timeline, condition, since } = transactionOf(agentOf(runs.at(-1), scene), period.to, past, period);
  const minutes = (spent: object) => Object.fromEntries(Object.entries(spent).map(([key, ms]) => [key, ms / MINUTE]));
  const minute = (time?: number) => time && (time - T) / MINUTE;
  const incidents = incidentsIn(timeline).map((incident) => ({
    ...{ from: minute(incident.from), to: minute(incident.to), runs: incident.runs },
    ...minutes(incident.spent),
  }));
  return { timeline, condition, since: minute(since), spent: minutes(tally(timeline, period)), incidents };
}

const once = (from: number, to: number): Downtime => ({ kind: 'once', name: 'Upgrade', from: at(from), to: at(to) });

describe('worked cases', () => {
  test('an incident with six hours of faults in it adds up', () => {
    const runs = [run(0, 'failed'), run(5, 'failed'), ...every(5, 10, 370, 'fault'), run(370, 'passed')];
    const { spent, incidents } = seen(runs, 0, 375);
    expect(spent).toEqual({ down: 10, fault: 360, up: 5 });
    expect(incidents).toEqual([{ from: 0, to: 370, runs: 2, down: 10, fault: 360 }]);
  });

  test('each run holds by its own interval', () => {
    const runs = [...every(60, 0, 360, 'failed', { interval: 3600 }), ...every(5, 360, 400, 'passed')];
    expect(seen(runs, 0, 400).spent).toEqual({ down: 360, up: 40 });
  });

  test('a cron task is down until its next run is overdue', () => {
    const runs = every(60, 0, 360, 'failed').map((one) => ({
      ...one,
      interval: undefined,
      until: one.at + 71 * MINUTE,
    }));
    expect(seen(runs, 0, 359)).toMatchObject({ condition: 'down', since: 0, spent: { down: 359 } });
    expect(seen(runs, 0, 372)).toMatchObject({ condition: 'stale', since: 300, spent: { down: 371, stale: 1 } });
  });

  test('failures of equal length, of which only the numbers are left, last until the next pass', () => {
    const modules = ['wux:global_status', 'wux:global_time'].map((kind, id) => {
      return { id, kind, value: '1', status: 0, at: at(540), changed: at(540) };
    });
    const times = [0, 10, 20, 30, 40, 50, 540].map((minutes): Sample => [1, at(minutes), 1 + minutes / 1000]);
    const samples: Sample[] = [[0, at(0), 1], [0, at(60), 0], [1, at(60), 30], [0, at(540), 1], ...times];
    const runs = runsFromSamples(agentOf(undefined, { modules }), samples);
    expect(seen([], 0, 545, { modules, past: { runs, stretches: [] } }).spent).toEqual({ up: 65, down: 480 });
  });

  test('a runner with no state has been down since its first failure, also in the list', () => {
    const runs = every(5, 0, 180, 'failed');
    expect(seen(runs, -60, 180)).toMatchObject({ since: 0, incidents: [{ from: 0, down: 180 }] });
    const modules = [{ id: 1, kind: 'wux:global_status', value: '0', status: 1, at: at(175), changed: at(0) }];
    expect(transactionOf(agentOf(runs.at(-1), { modules }), at(180)).since).toBe(at(0));
  });

  test('a fault after hours of skips is minutes old', () => {
    const runs = [...every(5, 0, 480, 'skipped', { since: at(0) }), run(480, 'fault', { since: at(0) })];
    expect(seen(runs, 0, 483)).toMatchObject({ condition: 'fault', since: 480 });
  });

  test('an outage that began before what was loaded says so', () => {
    const { timeline, since } = seen([run(0, 'failed', { since: at(-900) })], 0, 5);
    expect([since, incidentsIn(timeline)[0]?.earlierMs]).toEqual([-900, 900 * MINUTE]);
  });

  test('maintenance is left out, and failures within it are no incident', () => {
    const runs = [...every(5, 0, 20, 'passed'), ...every(5, 20, 40, 'failed'), ...every(5, 40, 60, 'passed')];
    expect(seen(runs, 0, 60, { downtimes: [once(15, 45)] })).toMatchObject({
      spent: { up: 30, maintenance: 30 },
      incidents: [],
    });
    expect(seen(runs, 0, 60, { downtimes: [once(15, 30)] }).incidents).toEqual([
      { from: 20, to: 40, runs: 4, maintenance: 10, down: 10 },
    ]);
    expect(seen(runs, 0, 60, { downtimes: [once(50, 90)], disabled: true })).toMatchObject({
      condition: 'maintenance',
      since: 50,
    });
  });

  test('a pause takes over at once, and one whose end was noted late hides no outage', () => {
    const pause = (to: number | null): Pause[] => [{ state: 'paused', from: at(12), to: to && at(to) }];
    const before = every(5, 0, 15, 'failed');
    expect(seen(before, 0, 13, { pauses: pause(null) })).toMatchObject({ condition: 'paused', since: 12 });
    const runs = [...before, ...every(5, 60, 90, 'failed'), run(90, 'passed'), run(95, 'passed')];
    expect(seen(runs, 0, 100, { pauses: pause(94) }).spent).toEqual({ down: 42, paused: 48, up: 10 });
    // The runs before the pause lie outside the range, and were not loaded.
    expect(seen(runs.slice(3), 40, 100, { pauses: pause(60) }).spent).toEqual({ down: 30, paused: 20, up: 10 });
  });

  test('a removed test is retired for good, which ends its incident', () => {
    expect(seen([run(0, 'failed'), run(5, 'retired')], 0, 9000)).toMatchObject({
      ...{ condition: 'retired', since: 5 },
      incidents: [{ from: 0, to: 5, down: 5 }],
    });
  });

  test('outside its hours a transaction is neither down nor silent, unless it fell silent within them', () => {
    const hours = '06:00-13:00 UTC';
    const last = run(58, 'failed', { hours, until: at(18 * 60 + 11) });
    expect(seen([last], 58, 600)).toMatchObject({
      condition: 'off-hours',
      since: 60,
      spent: { down: 2, 'off-hours': 540 },
    });
    expect(seen([run(10, 'passed', { hours })], 0, 600).condition).toBe('stale');
  });
});

describe('scheduled downtimes', () => {
  const zone = 'Europe/Madrid';
  const found = (downtime: object, from: string, to: string) =>
    maintenanceIn([{ name: '', zone, ...downtime } as Downtime], { from: Date.parse(from), to: Date.parse(to) }).map(
      (span) => [span.from, span.to].map((time) => new Date(time).toISOString().slice(5, 16)).join(' '),
    );

  test.each([
    [
      { kind: 'weekly', weekdays: [6], start: '23:00:00', stop: '04:00:00' },
      ['02-27T22:00 02-28T03:00', '03-06T22:00 03-07T03:00'],
    ],
    [{ kind: 'monthly', days: [27, 31], start: '08:00:00', stop: '09:00:00' }, ['02-27T07:00 02-28T23:00']],
    [{ kind: 'monthly', days: [2, 2], start: '08:00:00', stop: '09:30:00' }, ['03-02T07:00 03-02T08:30']],
    [{ kind: 'monthly', days: [1, 2], start: '00:00:00', stop: '09:30:00' }, ['02-28T23:00 03-02T08:30']],
    [{ kind: 'cron', start: '0 3 1-7 * 2', stop: '30 3 * * *' }, ['03-02T02:00 03-02T02:30']],
    [{ kind: 'cron', start: '0 0 1 1 *', stop: '0 0 1 3 *' }, ['12-31T23:00 02-28T23:00']],
    [{ kind: 'cron', start: '99 * * * *', stop: '' }, []],
    [{ kind: 'weekly', weekdays: [], start: '01:00:00', stop: '02:00:00' }, []],
  ])('%j', (downtime, spans) => expect(found(downtime, '2027-02-28T00:00Z', '2027-03-08T00:00Z')).toEqual(spans));
});

describe('any history', () => {
  const verdicts = fc.constantFrom<RunVerdict>('passed', 'passed', 'flaky', 'failed', 'failed', 'fault', 'skipped');
  /** Bursts of runs, each with its own interval or cron schedule, and with silence between some. */
  const anyRuns = fc
    .array(
      fc.tuple(
        verdicts,
        fc.integer({ min: 1, max: 5 }),
        fc.constantFrom(1, 5, 60),
        fc.constantFrom(0, 0, 7, 200),
        fc.boolean(),
      ),
      {
        minLength: 1,
        maxLength: 12,
      },
    )
    .map((bursts) => {
      let minute = 0;
      return bursts.flatMap(([verdict, count, step, silence, isCron]) => {
        const from = minute + silence;
        minute = from + count * step;
        return every(step, from, minute, verdict, { interval: isCron ? undefined : step * 60 }).map((one) =>
          isCron ? { ...one, until: one.at + (step + 11) * MINUTE } : one,
        );
      });
    });
  const anyDowntimes = fc.array(
    fc.tuple(fc.nat(1500), fc.nat(300)).map(([from, length]) => once(from, from + length)),
    { maxLength: 3 },
  );
  const anyScene = fc
    .record({
      runs: anyRuns,
      downtimes: anyDowntimes,
      hours: fc.constantFrom(undefined, 'Mon-Fri 01:00-14:00 UTC\nSun 13:00-20:00 UTC'),
      after: fc.integer({ min: 1, max: 200 }),
    })
    .map(({ runs, downtimes, hours, after }) => ({
      runs: runs.map((one) => ({ ...one, hours })),
      downtimes,
      end: ((runs.at(-1)?.at ?? T) - T) / MINUTE + after,
    }));

  test('every minute has the state that the rules give it', () =>
    holds(
      fc.property(anyScene, ({ runs, downtimes, end }) => {
        const stateAt = (time: number): string => {
          if (downtimes.some((one) => one.kind === 'once' && one.from <= time && time < one.to)) return 'maintenance';
          const last = runs.findLast((one) => one.at <= time);
          if (!last || time >= overdueAt(last, 300)) return 'stale';
          const [day, hour] = [new Date(time).getUTCDay(), new Date(time).getUTCHours()];
          const isOpen = day === 0 ? hour >= 13 && hour < 20 : day < 6 && hour >= 1 && hour < 14;
          if (last.hours && !isOpen) return 'off-hours';
          return stateOf(last) === 'unmeasured' ? last.verdict : stateOf(last);
        };
        const { spans } = seen(runs, 0, end, { downtimes }).timeline;
        const shown = spans.flatMap(({ from, to, state }) => new Array((to - from) / MINUTE).fill(state));
        expect(shown).toEqual(Array.from({ length: end }, (_, minute) => stateAt(at(minute))));
        expect(spans.map(({ from }) => from)).toEqual([at(0), ...spans.slice(0, -1).map(({ to }) => to)]);
      }),
    ));

  test('the incidents add up to the time down, in any range, and the list agrees with the page', () =>
    holds(
      fc.property(anyScene, fc.nat(99), ({ runs, downtimes, end }, percent) => {
        const from = Math.floor((end * percent) / 100);
        const { spent, incidents, condition, since } = seen(runs, from, end, { downtimes });
        expect(incidents.reduce((sum, incident) => sum + Reflect.get(incident, 'down'), 0)).toBe(spent.down ?? 0);
        expect(transactionOf(agentOf(runs.at(-1), { downtimes }), at(end)).condition).toBe(condition);
        if (condition === 'down') expect(incidents[0]).toMatchObject({ from: since, to: undefined });
      }),
    ));

  test("purged text changes nothing, wherever the runner's files begin and end", () =>
    holds(
      fc.property(anyScene, fc.nat(40), fc.nat(40), fc.nat(40), ({ runs, downtimes, end }, purged, begin, stop) => {
        const files = new Map<string, TimelineFile>();
        // Every run is in one of the two places at least.
        for (const one of runs.slice(Math.min(begin, purged) === begin ? 0 : purged, purged + stop)) {
          files.set(monthOf(one.at), withRun(files.get(monthOf(one.at)), { ...one, until: overdueAt(one, 300) }));
        }
        const stretches = JSON.parse(JSON.stringify([...files.values()].flatMap((file) => file.stretches)));
        const past = { runs: runs.slice(begin <= purged ? purged : 0), stretches };
        const [whole, pieced] = [seen(runs, 0, end, { downtimes }), seen(runs, 0, end, { downtimes, past })];
        expect(pieced).toEqual(whole);
      }),
    ));
});
