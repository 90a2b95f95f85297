import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { type Script, surveyed, type Worker } from '../../support/locations.ts';
import { holds } from '../../support/property.ts';

type Run = Awaited<ReturnType<typeof surveyed>>;

const DEAD: Worker = { dead: 'refused' };
const SERIAL = { jobs: [['serial1', 'serial2', 'c']] };

/** Each test's end, as in `a passed@A, b fault`. */
const endsOf = ({ tests, unmeasured }: Run) =>
  [...tests.map((t) => `${t.title} ${t.verdict}@${t.location}`), ...unmeasured.map(({ title }) => `${title} fault`)]
    .sort()
    .join(', ');
const outOf = ({ outages = [] }: Run) => outages.map(({ location }) => location).join();

// biome-ignore format: a table
const RULES: [string, Record<string, Worker>, Script, acts: string, ends: string, out: string][] = [
  ['the first measures', { A: {}, B: {} }, {}, 'a@A b@A c@A', 'a passed@A, b passed@A, c passed@A', ''],
  ['failover takes a failure at its word', { A: { fails: ['b'] }, B: {} }, {}, 'a@A b@A c@A', 'a passed@A, b failed@A, c passed@A', ''],
  ['a dead standby is noticed', { A: {}, B: DEAD }, { jobs: [['a']] }, 'a@A', 'a passed@A', 'B'],
  ['the dead are passed over', { A: DEAD, B: { cannot: 'image' }, C: {} }, { jobs: [['a']] }, 'a@C', 'a passed@C', 'A,B'],
  ['a test that never had a browser has not begun', { A: { noBrowser: true }, B: {} }, { jobs: [['a']] }, 'a@B', 'a passed@B', 'A'],
  ['a test that had begun stays', { A: { lostIn: 'b' }, B: {} }, {}, 'a@A b@A c@B', 'a passed@A, b fault, c passed@B', 'A'],
  ['unless retries allows it', { A: { lostIn: 'b' }, B: {} }, { retries: 1 }, 'a@A b@A b@B c@B', 'a passed@A, b passed@B, c passed@B', 'A'],
  ['and only as often', { A: { lostIn: 'a' }, B: { lostIn: 'a' }, C: {} }, { jobs: [['a']], retries: 1 }, 'a@A a@B', 'a fault', 'A,B'],
  ['a job that needs no permits may have run them all', { A: { lostIn: 'b', oneWay: true }, B: {} }, {}, 'a@A b@A c@A', 'a passed@A, b fault, c fault', 'A'],
  ['a job that had not started moves whole', { A: { lostIn: 'a' }, B: {} }, { jobs: [['a'], ['b', 'c']] }, 'a@A b@B c@B', 'a fault, b passed@B, c passed@B', 'A'],
  ['a serial group stays whole', { A: { lostIn: 'serial1' }, B: {} }, SERIAL, 'serial1@A c@B', 'c passed@B, serial1 fault, serial2 fault', 'A'],
  ['an earlier run that is still going is not overtaken', { A: { cannot: 'busy' }, B: {} }, {}, '', '', ''],
  ['two locations settle that a test is broken', { A: { cannot: 'script' }, B: { cannot: 'script' }, C: {} }, {}, '', '', ''],
  ['one does not', { A: { cannot: 'script' }, B: {} }, { jobs: [['a']] }, 'a@B', 'a passed@B', ''],
  ['confirm runs only the failure again', { A: { fails: ['b'] }, B: {}, C: {} }, { mode: 'confirm' }, 'a@A b@A c@A b@B b@C', 'a passed@A, b partial@B, c passed@A', ''],
  ['with its serial group', { A: { fails: ['serial2'] }, B: {} }, { ...SERIAL, mode: 'confirm' }, 'serial1@A serial2@A c@A serial1@B serial2@B', 'c passed@A, serial1 passed@A, serial2 partial@B', ''],
  ['a failure that nobody can check counts', { A: { fails: ['a'] }, B: DEAD }, { jobs: [['a']], mode: 'confirm', quorum: 2 }, 'a@A', 'a failed@A', 'B'],
  ['the one that took over also confirms', { A: { fails: ['a'], lostIn: 'b' }, B: { fails: ['a'] } }, { mode: 'confirm' }, 'a@A b@A c@B a@B', 'a failed@A, b fault, c passed@B', 'A'],
  ['all runs everywhere', { A: DEAD, B: { fails: ['a'] }, C: {} }, { jobs: [['a']], mode: 'all' }, 'a@B a@C', 'a partial@C', 'A'],
];

test.each(RULES)('%s', async (_rule, workers, script, acts, ends, out) => {
  const run = await surveyed(workers, script);
  expect([run.acts.join(' '), endsOf(run), outOf(run)]).toEqual([acts, ends, out]);
  expect(run.fault !== undefined).toBe(ends === '' || ends.includes('fault'));
});

test('a site that fails globalSetup is down, unless enough of the others get through', async () => {
  const run = (B: Worker, mode?: 'confirm') => surveyed({ A: { blocked: true }, B }, { jobs: [['a']], mode });
  expect(await run({})).toMatchObject({ acts: [], blocked: { verdict: 'not-run', location: 'A' } });
  expect(await run({}, 'confirm')).toMatchObject({ tests: [{ title: 'a', verdict: 'partial' }], fault: undefined });
  expect((await run({ blocked: true }, 'confirm')).blocked?.error).toMatch(/Failed in A and B\.$/);
});

test('a fault names every location, and says why a test stayed', async () => {
  expect(await surveyed({ A: DEAD, B: { cannot: 'image' }, C: DEAD })).toMatchObject({
    listed: false,
    fault: { message: 'In A; C: A fault of ssh.\nIn B: A fault of image.' },
  });
  expect((await surveyed({ A: { lostIn: 'c' }, B: {} })).unmeasured).toMatchObject([
    { fault: { message: 'In A: A fault of ssh.', remedy: expect.stringContaining('may have bought something') } },
  ]);
});

test.each<[string, Worker, string]>([
  ['was dead is tried last once', DEAD, 'BAAAAA'],
  ['answers but could not measure rests longer', { cannot: 'image' }, 'BBBBBA'],
])('a location that %s', async (_name, first, turns) => {
  let run = await surveyed({ A: first, B: {} }, { jobs: [['a']] });
  for (const location of turns) {
    run = await surveyed({ A: {}, B: {} }, { jobs: [['a']], outages: run.outages });
    expect(run.acts).toEqual([`a@${location}`]);
  }
  expect(run.outages).toEqual([]);
});

test('a location that was out is still tried when the others cannot measure', async () => {
  const run = await surveyed(
    { A: {}, B: DEAD },
    { jobs: [['a']], outages: [{ location: 'A', reason: '', runsLeft: 5 }] },
  );
  expect([endsOf(run), outOf(run)]).toEqual(['a passed@A', 'B']);
});

describe('silence', () => {
  afterEach(() => void vi.useRealTimers());

  const SILENT: Worker = { dead: 'silent' };
  test.each<[string, Record<string, Worker>, Script, number]>([
    ['of any number of locations', { A: SILENT, B: SILENT, C: SILENT, D: {} }, {}, 5],
    ['of a standby', { A: {}, B: SILENT }, {}, 5],
    ['during a test', { A: { lostIn: 'a', quietly: true }, B: {} }, { retries: 1 }, 9],
    ['beside the others', { A: { lostIn: 'a', quietly: true }, B: {} }, { mode: 'all' }, 9],
  ])('%s costs a few seconds', async (_name, workers, script, seconds) => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'setInterval', 'clearInterval', 'Date'] });
    const beganAtMs = Date.now();
    const run = surveyed(workers, { jobs: [['a']], ...script });
    while (!(await Promise.race([run, turn()]))) vi.advanceTimersByTime(20);
    expect(Math.round((Date.now() - beganAtMs) / 1000)).toBe(seconds);
    expect(await run).toMatchObject({ tests: [{ verdict: 'passed' }], fault: undefined });
  });
});

describe('whatever befalls the workers', () => {
  const JOBS = [
    ['a', 'serial1', 'serial2'],
    ['b', 'c'],
  ];
  const TITLES = JOBS.flat();
  const worker = fc.oneof(fc.constantFrom<Worker>(DEAD, { cannot: 'image' }, { noBrowser: true }), {
    weight: 3,
    arbitrary: fc.record(
      { fails: fc.subarray(TITLES), lostIn: fc.constantFrom(...TITLES), oneWay: fc.boolean() },
      { requiredKeys: [] },
    ),
  });
  const workers = fc
    .array(worker, { minLength: 1, maxLength: 5 })
    .map((list) => Object.fromEntries(list.map((one, index) => [`L${index}`, one])));

  test('failover never begins a test more often than retries allows', () =>
    holds(
      fc.asyncProperty(workers, fc.nat(2), async (given, retries) => {
        const { acts } = await surveyed(given, { jobs: JOBS, retries });
        for (const title of TITLES)
          expect(acts.filter((act) => act.startsWith(`${title}@`)).length).toBeLessThanOrEqual(retries + 1);
      }),
    ));

  test('every test is accounted for, and none is green unless it passed somewhere or red unless it failed', () =>
    holds(
      fc.asyncProperty(workers, fc.constantFrom('failover', 'confirm', 'all' as const), async (given, mode) => {
        const run = await surveyed(given, { jobs: JOBS, mode });
        const titles = [...run.tests, ...run.unmeasured].map(({ title }) => title);
        if (run.listed) expect(titles.sort()).toEqual(TITLES.toSorted());
        expect(run.fault === undefined).toBe(run.tests.length === TITLES.length);
        for (const { title, verdict, location = '' } of run.tests) {
          expect(run.acts).toContain(`${title}@${location}`);
          expect(given[location]?.fails?.includes(title) ?? false).toBe(verdict === 'failed');
        }
      }),
    ));
});
