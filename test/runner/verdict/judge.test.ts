import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reportedError } from '../../../docker/playwright/reported-error.ts';
import type { Frame, PlannedTest, ReportedResult } from '../../../docker/protocol/frames.ts';
import type { HealthReport } from '../../../docker/protocol/health.ts';
import { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { outOfTime } from '../../../runner/deadline.ts';
import { Fault } from '../../../runner/fault.ts';
import { errorText } from '../../../runner/verdict/error-text.ts';
import { FINISHED, failing, harvested, verdicts } from '../../support/frames.ts';
import { holds } from '../../support/property.ts';
import { amended, recordOnce, unended } from '../../support/recording.ts';

const ALIVE: Frame = { type: 'alive' };
const OUT_OF_TIME = { fault: outOfTime(60_000, '') };

const recorded = recordOnce(`const limit = { annotation: { type: 'pandora.threshold', description: 'a=0.1,0.2' } };
  test('t', limit, () => test.step('a', () => {}));
  test('other', () => {});
  test.describe.serial(() => {
    test('fails', () => { throw new Error('no\\nbrowserType.launch'); });
    test('is passed over', () => {});
  });
  test('waits in vain', () => expect.poll(() => 1, { timeout: 50 }).toBe(2));
  test('has a typo', ({ request }) => request.gett('/'));
  test('dies', limit, () => test.step('a', () => process.exit(1)));`);

/** A recorded test's frames, with changes to its result and what the job said of itself. */
type Attempt = [title: string, change?: Partial<ReportedResult>, health?: HealthReport];

/** Judges the test `t` as if these had been its attempts. */
async function judgeAttempts(attempts: Attempt[], proven = false, more: Frame[] = []) {
  const { plan, of } = await recorded();
  const frames = attempts.flatMap(([title, change = {}, health], attempt): Frame[] => {
    const own = amended(of(title, 't'), change);
    const { id } = own.find((frame) => frame.type === 'begin') ?? expect.unreachable();
    return health ? [...own, { type: 'health', id, attempt, report: health }] : own;
  });
  return harvested([plan('t'), frames, more, FINISHED], { hasPassedBefore: () => proven });
}

const replanned = (frames: Frame[], change: Partial<PlannedTest>): Frame[] =>
  frames.map((frame) =>
    frame.type === 'plan' ? { ...frame, tests: frame.tests.map((one) => ({ ...one, ...change })) } : frame,
  );

const memory = (shares = {}): HealthReport => ({ limit: { kind: 'memory', browserShare: 0, testShare: 0, ...shares } });
const NO_MEMORY: Attempt = ['fails', {}, memory()];
const stalled = (lostMs: number): HealthReport => ({ stall: { kind: 'starved', lostMs, ofMs: 10_000 } });
const ANSWERED_500 = {
  failure: { cause: 'script', waitedMs: 5000, request: { url: 'http://shop.test/', status: 500 } },
};
const REJECTED = { errors: [reportedError({ message: 'Error: page.fill: value: expected string, got null' })] };

test.each<[string, Attempt[], string]>([
  ['a pass on a retry', [['fails'], ['t']], 'flaky'],
  ['a failure that a retry skips', [['fails'], ['is passed over']], 'failed'],
  ['a failure, then no memory for its retry', [['fails'], NO_MEMORY], 'failed'],
  ['no memory, then a pass', [NO_MEMORY, ['t']], 'passed'],
  ['no memory', [NO_MEMORY], 'memory'],
  ['a pass, then no memory in a repeat of its group', [['t'], NO_MEMORY], 'memory'],
  ['an interruption', [['t', { status: 'interrupted' }]], 'script'],
  ['a skip that nothing explains', [['is passed over']], 'script'],
  ['no worker', [['fails', { workerIndex: -1 }]], 'script'],
  ["a page that quotes Playwright's words", [['fails']], 'failed'],
  ['a typo', [['has a typo']], 'script'],
  ['a typo, whatever the site answered', [['has a typo', ANSWERED_500]], 'script'],
  ['an argument that is rejected', [['fails', REJECTED]], 'script'],
  ['an argument that is rejected after the site answered 500', [['fails', { ...REJECTED, ...ANSWERED_500 }]], 'failed'],
  ['no route', [['fails', {}, { noRoute: '' }]], 'network'],
  ['a dead resolver', [['fails', {}, { deadResolver: '10.0.0.1' }]], 'network'],
  ['a dead control_url', [['fails', {}, { control: 'it answered 503' }]], 'network'],
  ['a pass on a worker in trouble', [['t', {}, { noRoute: '', freeMb: 0, control: 'no' }]], 'passed'],
  ['a plain error on a full disk', [['fails', {}, { freeMb: 0 }]], 'worker'],
  ['a plain error on a disk with little room', [['fails', {}, { freeMb: 20 }]], 'failed'],
  ['a failed assertion on a full disk', [['waits in vain', {}, { freeMb: 0 }]], 'failed'],
  ['a wait that ran out on a starved worker', [['waits in vain', {}, stalled(5000)]], 'worker'],
  ['a wait that had most of its time', [['waits in vain', {}, stalled(4000)]], 'failed'],
  ['a wait on a site that answered 500', [['waits in vain', ANSWERED_500, stalled(9000)]], 'failed'],
  ['a plain error on a starved worker', [['fails', {}, stalled(9000)]], 'failed'],
])('%s', async (_, attempts, expected) => {
  const { tests, unmeasured } = await judgeAttempts(attempts);
  expect([...tests.map(({ verdict }) => verdict), ...unmeasured.map(({ fault }) => fault.kind)]).toEqual([expected]);
});

const CRASHED = failing('Error: page.click: Page crashed');
const UNAWAITED = { errors: [], unawaited: { what: 'assertion' } } satisfies Partial<ReportedResult>;

test.each<[string, Attempt, string]>([
  ['a typo', ['has a typo'], 'failed'],
  ['an argument that is rejected', ['fails', REJECTED], 'failed'],
  ['a download in place of a page', ['fails', failing('Error: page.goto: Download is starting')], 'failed'],
  ['an assertion that was never awaited', ['fails', UNAWAITED], 'failed'],
  ['a file that does not load in the worker', ['fails', { workerIndex: -1 }], 'failed'],
  ['a page that filled the memory at once', ['fails', CRASHED, memory()], 'failed'],
  ['windows that filled the memory until the worker was killed', ['dies', {}, memory({ browserShare: 0.8 })], 'failed'],
  ['a test that filled the memory at once', ['dies', {}, memory()], 'unmeasured'],
  [
    'a test that filled the memory until a page was killed',
    ['fails', CRASHED, memory({ testShare: 0.6 })],
    'unmeasured',
  ],
  [
    'a page that was killed for want of memory on the worker',
    ['fails', CRASHED, memory({ ofWorker: true })],
    'unmeasured',
  ],
  ['a browser that was killed before the test began', ['fails', CRASHED, memory({ earlier: true })], 'unmeasured'],
  ['no route', ['fails', {}, { noRoute: '' }], 'unmeasured'],
])('%s is a fault at first, and once the test has passed', async (_, attempt, expected) => {
  expect(verdicts(await judgeAttempts([attempt])).t).toBe('unmeasured');
  expect(verdicts(await judgeAttempts([attempt], true)).t).toBe(expected);
});

test("a rule that needs the site's answers excuses nothing when they could not be seen", async () => {
  const attempts: Attempt[] = [
    ['fails', REJECTED],
    ['waits in vain', {}, stalled(9000)],
  ];
  for (const attempt of attempts) {
    const run = await judgeAttempts([attempt], false, [{ type: 'hook', hook: 'requests', held: false }]);
    expect(verdicts(run)).toEqual({ t: 'failed' });
  }
});

test('a pass keeps its times unless a quarter of them went on a stall', async () => {
  const [kept, lost] = [
    await judgeAttempts([['t', {}, stalled(2400)]]),
    await judgeAttempts([['t', {}, stalled(2500)]]),
  ];
  expect(kept.tests).toMatchObject([{ verdict: 'passed', seconds: expect.any(Number) }]);
  expect(lost.tests).toMatchObject([
    { verdict: 'passed', seconds: undefined, warning: expect.stringContaining('3 s of 10 s') },
  ]);
});

test('whatever the job says of itself, a failure is never green and a pass is never red', async () => {
  const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });
  const health = fc.record({
    stall: maybe(fc.nat(10_000).map((ms) => stalled(ms).stall)),
    noRoute: maybe(fc.string()),
    deadResolver: maybe(fc.string()),
    freeMb: maybe(fc.nat(200)),
    control: maybe(fc.string()),
  });
  const titles = fc.constantFrom('t', 'fails', 'waits in vain', 'has a typo', 'dies');
  await holds(
    fc.asyncProperty(titles, health, fc.boolean(), async (title, said, proven) => {
      const { t } = verdicts(await judgeAttempts([[title, {}, said]], proven));
      expect(title === 't' ? ['passed'] : ['failed', 'unmeasured']).toContain(t);
    }),
  );
});

test("Playwright's report has the last word", async () => {
  const { plan, of, frames } = await recorded();
  const { id } = of('t').find((frame) => frame.type === 'begin') ?? expect.unreachable();
  const entry = frames.find((frame) => frame.type === 'record' && frame.id === id) ?? expect.unreachable();
  const record = { ...entry, results: [{ status: 'failed', duration: 2500 }] } as Frame;
  expect(harvested([plan('t'), of('t'), record, FINISHED]).tests).toMatchObject([{ verdict: 'failed', seconds: 2.5 }]);
});

test('a test passed over after a failure of the site is down, and after a fault of ours is not', async () => {
  const { plan, of } = await recorded();
  const [{ id }] = of('fails') as [Frame & { id: string }];
  const after = (report: HealthReport) =>
    verdicts(
      harvested([
        plan('fails', 'is passed over'),
        of('fails'),
        { type: 'health', id, attempt: 0, report },
        of('is passed over'),
        FINISHED,
      ]),
    );
  expect(after({})).toEqual({ fails: 'failed', 'is passed over': 'not-run' });
  expect(after(memory())).toEqual({
    fails: 'unmeasured',
    'is passed over': 'unmeasured',
    fault: 'memory',
  });
});

test('namesakes show the worst of them, and are not green while one is unmeasured', async () => {
  const { plan, of } = await recorded();
  const namesakes = replanned(plan('t', 'fails'), { titles: ['t'] });
  expect(verdicts(harvested([namesakes, of('fails'), of('t'), FINISHED]))).toEqual({ t: 'failed' });
  expect(verdicts(harvested([namesakes, of('t')]))).toEqual({ t: 'unmeasured', fault: 'engine' });
});

test('a test keeps the thresholds that it declares when its worker dies, and when it is cut off', async () => {
  const { plan, of } = await recorded();
  const kept = [{ verdict: 'failed', annotations: [{ type: 'pandora.threshold', description: 'a=0.1,0.2' }] }];
  expect(harvested([plan('dies'), of('dies'), FINISHED]).tests).toMatchObject(kept);
  expect(harvested([plan('t'), unended(of('t')), 60_000, ALIVE], OUT_OF_TIME).tests).toMatchObject(kept);
});

describe('a run of 60 s that is cut off', () => {
  test.each([
    ['after its own timeout', 10_000, 49_000, { t: 'failed' }],
    ['after half the run', 120_000, 29_000, { t: 'failed' }],
    ['after half the run, with no timeout', 0, 29_000, { t: 'failed' }],
    ['before either', 40_000, 31_000, { t: 'unmeasured', fault: 'deadline' }],
  ])('%s', async (_, timeoutMs, beganAtMs, expected) => {
    const { plan, of } = await recorded();
    const frames = [replanned(plan('t'), { timeoutMs }), beganAtMs, unended(of('t')), 60_000];
    expect(verdicts(harvested([...frames, ALIVE], OUT_OF_TIME))).toEqual(expected);
    expect(verdicts(harvested([...frames, { ...FINISHED, reason: 'deadline' } as Frame]))).toEqual(expected);
  });

  test.each<[string, (id: string) => Frame[], string]>([
    ['the worker had gone silent', () => [], 'engine'],
    ['the browser was still starting', (id) => [{ type: 'where', id, where: 'browser', opening: true }], 'deadline'],
    ['memory had run out', (id) => [{ type: 'health', id, attempt: 0, report: memory() }], 'memory'],
    ['it was starved', (id) => [{ type: 'health', id, attempt: 0, report: stalled(9000) }], 'worker'],
  ])('blames no site when %s', async (_, last, fault) => {
    const { plan, of } = await recorded();
    const { id } = of('t').find((frame) => frame.type === 'begin') ?? expect.unreachable();
    const run = harvested([plan('t'), unended(of('t')), 60_000, last(id)], OUT_OF_TIME);
    expect(verdicts(run)).toEqual({ t: 'unmeasured', fault });
  });

  test('blames the queue when it took the time', async () => {
    const { plan, of } = await recorded();
    const frames = [plan('t'), 55_000, unended(of('t')), 60_000, ALIVE];
    expect(harvested(frames, { ...OUT_OF_TIME, queuedMs: 50_000 }).fault?.kind).toBe('busy');
    expect(harvested([], { ...OUT_OF_TIME, queuedMs: 59_000 }).fault?.kind).toBe('busy');
  });
});

test('a lost link keeps the finished tests, and its fault is masked', async () => {
  const { plan, of } = await recorded();
  const fault = new Fault('ssh', 'Lost hunter2.', { remedy: 'Check hunter2.' });
  const run = harvested([plan('t', 'other'), of('t'), unended(of('other'))], {
    fault,
    redactor: new Redactor(['hunter2']),
  });
  expect(verdicts(run)).toEqual({ t: 'passed', other: 'unmeasured', fault: 'ssh' });
  expect(run.fault).toMatchObject({ message: 'Lost ***.', remedy: 'Check ***.' });
});

test.each([
  [127, 'image'],
  [137, 'engine'],
  [143, 'engine'],
])('exit code %i before the first frame is a fault of the %s', (exitCode, kind) => {
  expect(harvested([], { exitCode }).fault?.kind).toBe(kind);
});

test('an error loses its stack, its excerpt and what was typed, whichever words are secret', () => {
  const message = [
    'TimeoutError: \x1b[2mlocator.fill\x1b[22m: Timeout 500ms exceeded.',
    '> 3 | const password = "in the source";',
    '    |       ^',
    '    at /work/x.ts:3:7',
    'Call log:',
    "  - waiting for locator('#card')",
    '  - fill("4111 1111")',
  ].join('\n');
  expect(
    errorText(
      [reportedError({ message, location: { file: resolve('task.spec.ts'), line: 4, column: 1 } })],
      new Redactor(['log', '3', 'task']),
    ),
  ).toBe("TimeoutError: locator.fill: Timeout 500ms exceeded. (line 4)\nwaiting for locator('#card')");
});
