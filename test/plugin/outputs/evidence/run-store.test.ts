import {
  chmodSync,
  chownSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Redactor } from '../../../../docker/protocol/redactor/redactor.ts';
import { monitorEvidence } from '../../../../plugin/outputs/evidence/evidence.ts';
import { retained } from '../../../../plugin/outputs/evidence/retention.ts';
import { md5 } from '../../../../plugin/report/identity.ts';
import { type KeptRun, MAX_KEPT_INCIDENTS, parseKeptRunFolder } from '../../../../plugin/view/formats/kept-runs.ts';
import type { TestOutcome } from '../../../../runner/verdict/verdicts.ts';
import { tempDir, writeTree } from '../../../support/files.ts';

const DAY = 24 * 3_600_000;
const WEB_GROUP = 33;
const scope = { redactor: new Redactor(), trace: () => {} };

type Outcome = Partial<TestOutcome> & { since?: number };

const uri = (text: string, type = 'png') => `data:image/${type};base64,${btoa(text)}`;
const down = (since: number, more: Outcome = {}): Outcome => ({ verdict: 'failed', since, ...more });

/** A run at `at` with these outcomes, by title. Returns its warnings. */
async function run(root: string, at: number, outcomes: Record<string, Outcome>, name = 'shop'): Promise<string[]> {
  using evidence = monitorEvidence({ name, settings: { agent_prefix: '' }, roots: { debug: root } } as never, scope);
  const tests = Object.entries(outcomes).map(([title, outcome]) => ({
    ...{ identity: title, title, verdict: 'passed', steps: [], phases: [], since: 0 },
    ...outcome,
  }));
  const agents = tests.map(({ title, since, verdict }) => ({ name: `a${md5(title)}`, record: { at, since, verdict } }));
  const verdicts = await evidence.finish({ tests, unmeasured: [], warnings: [] } as never);
  return [...verdicts.warnings, ...evidence.keep({ agents } as never, verdicts, at)];
}

const folderOf = (root: string) => join(root, '.incidents', md5('shop'));
const pathOf = (root: string, name: string) => join(folderOf(root), `a${md5('t')}-${name}`);
const keptIn = (root: string) =>
  readdirSync(folderOf(root))
    .flatMap((name) => parseKeptRunFolder(name) ?? [])
    .sort((a, b) => a.at - b.at);
const timesIn = (root: string) => keptIn(root).map(({ at }) => at);

test("without debug, each incident's first and latest failure stay, with the latest pass and one that warned", async () => {
  const root = tempDir();
  for (const at of [1, 2, 3]) await run(root, at, { t: down(1, { screenshot: uri(`picture ${at}`) }) });
  for (const at of [4, 5]) await run(root, at, { t: { verdict: 'flaky' } });
  for (const at of [6, 7]) await run(root, at, { t: {} });
  await run(root, 8, { t: { verdict: 'skipped' } });
  await run(root, 9, { t: down(9) });
  expect(keptIn(root).map(({ at, pass }) => `${at} ${pass ?? 'failed'}`)).toEqual([
    '1 failed',
    '3 failed',
    '5 warned',
    '7 passed',
    '9 failed',
  ]);
  const read = (file: string) => readFileSync(join(pathOf(root, '1-3'), file), 'utf8');
  expect([read('screenshot.png'), JSON.parse(read('record.json')).at]).toEqual(['picture 3', 3]);
  expect(readdirSync(folderOf(root)).filter((name) => name.startsWith('.draft'))).toEqual([]);
});

test('a failure takes along the last good picture of its step, from its own location if that has one', async () => {
  const root = tempDir();
  const pictures = (place: string): Outcome => ({
    location: place,
    snapshots: ['open /', 'pay /cart', 'pay /thanks', 'leave /bye'].map((text) => {
      const [step, url = ''] = text.split(' ');
      return { step, url, atMs: 0, picture: uri(`${place} ${text}`, 'jpeg') };
    }),
  });
  await run(root, 1, { t: pictures('Oslo') });
  await run(root, 2, { t: pictures('Lima') });
  await run(root, 3, { t: { ...pictures('Oslo'), warned: true } });
  const lastGood = async (at: number, location: string, failedStep: string, url: string) => {
    const phases = [{ name: 'open', status: 'passed' }] as TestOutcome['phases'];
    const snapshots = [{ url, atMs: 0, failed: true }];
    await run(root, at, { t: down(at, { location, failedStep, phases, snapshots, screenshot: uri('broken') }) });
    const read = (file: string) => readFileSync(join(pathOf(root, `${at}-${at}`), file), 'utf8');
    return [read('last-good.jpg'), JSON.parse(read('details.json')).lastGoodAt];
  };
  expect(await lastGood(4, 'Oslo', 'pay', '/cart')).toEqual(['Oslo pay /cart', 1]);
  expect(await lastGood(5, 'Rome', 'pay', '/oops')).toEqual(['Lima pay /thanks', 2]);
  expect(await lastGood(6, 'Oslo', '/oops', '/oops')).toEqual(['Oslo pay /cart', 1]);
});

test("an incident's latest failure keeps the trace of an earlier one, and the next incident does not", async () => {
  const root = tempDir();
  await run(root, 1, { t: down(1) });
  await run(root, 2, { t: down(1) });
  writeFileSync(join(pathOf(root, '1-2'), 'trace.zip'), 'second');
  for (const at of [3, 4]) await run(root, at, { t: down(1) });
  await run(root, 5, { t: down(5) });
  expect(readFileSync(join(pathOf(root, '1-4'), 'trace.zip'), 'utf8')).toBe('second');
  expect(readFileSync(join(pathOf(root, '1-4'), 'details.json'), 'utf8')).toContain('traceAt');
  expect(readdirSync(pathOf(root, '5-5')).sort()).toEqual(['details.json', 'record.json']);
});

test('a run goes 30 days after the last of its series, at the run of any task', async () => {
  const root = tempDir();
  await run(root, 0, { t: down(0), u: {} });
  await run(root, 40 * DAY, {}, 'another');
  expect(timesIn(root)).toEqual([]);

  for (const day of [41, 61, 81]) await run(root, day * DAY, { t: down(41 * DAY) });
  await run(root, 111 * DAY, {}, 'another');
  expect(timesIn(root)).toEqual([41 * DAY, 81 * DAY]);
});

test('the oldest make room: past the count of incidents, the size of a task, and the size of its passes', () => {
  const times = (runs: KeptRun[], bytes: number) => retained(runs, () => bytes, 9).map(({ at }) => at);
  const many = Array.from({ length: MAX_KEPT_INCIDENTS + 5 }, (_, agent) => ({ agent: `${agent}`, since: 2, at: 2 }));
  expect(times([{ agent: 'old', since: 1, at: 1 }, ...many], 1)).toEqual(Array(MAX_KEPT_INCIDENTS).fill(2));

  const three = [1, 2, 3].map((at) => ({ agent: 't', since: at, at }));
  expect(times(three, 400 * 2 ** 20)).toEqual([3, 2]);
  const passes = three.map((one, index): KeptRun => ({ ...one, pass: `pictured-${index}` }));
  expect(times([...passes, { agent: 'u', since: 0, at: 0, pass: 'passed' }], 700_000)).toEqual([3, 2, 0]);
  expect(times([...passes.slice(0, 2), { agent: 't', since: 0, at: 5, pass: 'warned' }], 700_000)).toEqual([2, 1]);
});

test('a run that the console has emptied goes, and what the web user put there is not followed', async () => {
  const [root, elsewhere] = [tempDir(), writeTree({ precious: '' })];
  await run(root, 1, { t: down(1) });
  rmSync(join(pathOf(root, '1-1'), 'record.json'));
  symlinkSync(elsewhere, join(pathOf(root, '1-1'), 'link'));
  await run(root, 2, { t: down(1) });
  expect([timesIn(root), readdirSync(elsewhere)]).toEqual([[2], ['precious']]);
});

test.skipIf(process.getuid?.() !== 0)("only the spool's group can read a run, and it can empty one", async () => {
  const spool = tempDir();
  chownSync(spool, 0, WEB_GROUP);
  const root = join(spool, 'playwright');
  await run(root, 1, { t: down(1) });
  // As version 1.0.0 left its incidents.
  chownSync(pathOf(root, '1-1'), 0, 0);
  chmodSync(pathOf(root, '1-1'), 0o755);
  await run(root, 2, { t: down(1) });
  const paths = [folderOf(root), pathOf(root, '1-1'), pathOf(root, '1-2'), join(pathOf(root, '1-2'), 'record.json')];
  expect(paths.map((path) => [statSync(path).mode & 0o777, statSync(path).gid])).toEqual(
    [0o750, 0o770, 0o770, 0o640].map((mode) => [mode, WEB_GROUP]),
  );
});

test('a machine with no Pandora spool gets no store, and no warning', async () => {
  const outer = tempDir();
  expect([await run(join(outer, 'tmp/playwright'), 1, { t: down(1) }), readdirSync(outer)]).toEqual([[], []]);
});

test('a folder that is not ours costs a warning, and is left alone', async () => {
  const [root, elsewhere] = [tempDir(), writeTree({ precious: '' })];
  mkdirSync(join(root, '.incidents'));
  symlinkSync(elsewhere, folderOf(root));
  expect(await run(root, 1, { t: down(1) })).toEqual([expect.stringContaining('could not be written')]);
  expect(readdirSync(elsewhere)).toEqual(['precious']);
});

test("no task's debug folder may be in the store", async () => {
  const root = tempDir();
  await run(root, 1, { t: down(1) });
  const task = { name: 'another', settings: { debug: true, debug_directory: folderOf(root) }, roots: { debug: root } };
  using evidence = monitorEvidence(task as never, scope);
  expect(evidence.fault?.message).toContain('past incidents');
});
