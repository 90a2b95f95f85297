import { expect, test } from 'vitest';
import type { Frame } from '../../../docker/protocol/frames.ts';
import { CODE_WAIT_STEP, SET_UP_CODE_WAIT_STEP } from '../../../docker/protocol/one-time-codes.ts';
import { knownPagesOf } from '../../../plugin/memory/task-memory.ts';
import { StateStore } from '../../../plugin/state/store.ts';
import { outOfTime } from '../../../runner/deadline.ts';
import { call, events, type Logged, navigation, shown, UNANSWERED } from '../../support/event-log.ts';
import { tempDir } from '../../support/files.ts';
import { attempt, begun, FINISHED, failing, harvested, plan } from '../../support/frames.ts';
import { reported } from '../../support/report.ts';

const logged = (...entries: Logged[]): Frame => events('t', entries, { wantsPageSteps: true });
const visits = (...list: [path: string, atMs: number][]): Frame => logged(...list.map((visit) => shown(...visit)));
const run = (...frames: (Frame | Frame[])[]) => [plan(['t']), ...frames, FINISHED];
const phasesIn = (...harvest: Parameters<typeof harvested>) =>
  harvested(...harvest).tests[0].phases.map(({ name, status, seconds }) => `${name} ${status} ${seconds}`);

test('a page that never came is a phase only if the test failed while waiting for it', () => {
  const ending = (result: object, more: object) =>
    phasesIn(run(attempt('t', result), logged(shown('/', 100), navigation('/pay', 600, { ...UNANSWERED, ...more }))));
  expect(ending(failing('No'), {})).toEqual(['/ passed 0.5', '/pay failed 0.4']);
  expect(ending(failing('No'), { cancelled: true, endMs: 700 })).toEqual(['/ failed 0.9']);
  expect(ending(failing('No'), { failure: 'Operation was cancelled', endMs: 700 })).toEqual([
    '/ passed 0.5',
    '/pay failed 0.4',
  ]);
  expect(ending({}, {})).toEqual(['/ passed 0.9']);
});

test('a phase begins with its first request, and has the name that the redirects lead to', () => {
  const log = logged(
    navigation('/old', 100),
    navigation('/new', 200, { redirectedFrom: 0 }),
    shown('/new', 300),
    shown('/new', 400),
  );
  expect(phasesIn(run(attempt('t'), log))).toEqual(['/new passed 0.9']);
});

test('a window that opens by itself takes neither the blame nor the time of the page that the test is on', () => {
  const opened = [shown('/', 0), shown('/advert', 300, 1)];
  const failed = (...more: Logged[]) => phasesIn(run(attempt('t', failing('No')), logged(...opened, ...more)));
  expect(failed(call(100, { endMs: 999, failed: true }))).toEqual(['/ failed 1']);
  expect(failed(call(100, { endMs: 900 }))).toEqual(['/ failed 0.9', '/advert passed 0.1']);
  expect(failed(call(100), call(400, { page: 1 }))).toEqual(['/ passed 0.3', '/advert failed 0.7']);
  expect(failed(call(400, { page: 1 }), call(600))).toEqual(['/ failed 0.7', '/advert passed 0.3']);
});

test('a test that the deadline cuts off fails on the page that it was on', () => {
  const frames = [plan(['t']), begun('t'), visits(['/', 0], ['/pay', 1000]), 40_000, { type: 'alive' } as const];
  expect(phasesIn(frames, { fault: outOfTime(60_000, '') })).toEqual(['/ passed 1', '/pay failed 39']);
});

test('failures that each end on a new page leave a few phases in all', async () => {
  const [state, names] = [new StateStore(tempDir()), new Set()];
  for (const slug of ['red-hat', 'blue-mug', 'old-lamp', 'new-sofa', 'big-rug', 'red-hat']) {
    const { agents } = await reported(run(attempt('t', failing('No')), visits([`/offers/${slug}`, 0])), { state });
    for (const { name } of agents[0].modules) if (/^Phase .* status$/.test(name)) names.add(name.split(' ')[1]);
  }
  expect([...names]).toEqual(['/offers/red-hat', '/offers/blue-mug', '/offers/:id']);
});

test('a path that varies in passing runs is learnt with no warning', async () => {
  const state = new StateStore(tempDir());
  const reports = [];
  for (const slug of ['red-hat', 'blue-mug', 'old-lamp', 'new-sofa'])
    reports.push(JSON.stringify(await reported(run(attempt('t'), visits([`/offers/${slug}`, 0])), { state })));
  expect(reports.join()).not.toContain('names change');
  expect(reports[3].match(/Phase \S+ status/g)).toEqual(['Phase /offers/:id status']);
});

test("an earlier release's phase keeps its name, though this one would not guess an id in that path", () => {
  const knownPages = () => knownPagesOf({ phases: ['/', '/cars/:id'], lastNames: ['/', '/cars/:id'] });
  const frames = run(attempt('t'), visits(['/', 0], ['/cars/model-3', 500]));
  expect(phasesIn(frames, { knownPages })).toEqual(['/ passed 0.5', '/cars/:id passed 0.5']);
  expect(phasesIn(frames)).toEqual(['/ passed 0.5', '/cars/model-3 passed 0.5']);
});

test('a page that only a failure led to recovers with the test', async () => {
  const state = new StateStore(tempDir());
  const errorPage = async (...frames: (Frame | Frame[])[]) =>
    (await reported(run(...frames), { state })).agents[0].modules.find(({ name }) => name === 'Phase /error status');
  expect(await errorPage(attempt('t', failing('No')), visits(['/', 0], ['/error', 500]))).toMatchObject({ data: 0 });
  expect(await errorPage(attempt('t'), visits(['/', 0]))).toMatchObject({ data: 1, status: undefined });
  expect(await errorPage(attempt('t'), visits(['/', 0]))).toBeUndefined();
});

test('waits for one-time codes are in no time, and are taken out of each only once', () => {
  const waits = [
    { title: SET_UP_CODE_WAIT_STEP, depth: 2, startMs: 0, duration: 5000 },
    { title: CODE_WAIT_STEP, startMs: 5500, duration: 20_000 },
    { title: CODE_WAIT_STEP, startMs: 5600, duration: 19_900 },
  ];
  const frames = run(
    attempt('t', { duration: 21_000, bodyEndMs: 26_000 }, waits),
    visits(['/otp', 5000], ['/home', 25_700]),
  );
  expect(harvested(frames).tests[0].seconds).toBe(1);
  expect(phasesIn(frames)).toEqual(['/otp passed 0.7', '/home passed 0.3']);
});

test('a deadline that passes in the wait for a code does not blame the site', () => {
  const frames = [
    plan(['t']),
    begun('t', [{ title: CODE_WAIT_STEP, startMs: 15_000, duration: -1 }]),
    40_000,
    { type: 'alive' } as const,
  ];
  expect(harvested(frames, { fault: outOfTime(60_000, '') })).toMatchObject({ tests: [], fault: { kind: 'deadline' } });
});
