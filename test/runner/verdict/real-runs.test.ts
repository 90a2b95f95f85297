/** What Playwright really does with a careless test or a project's own limits, and what the judge makes of it. */
import { expect, test, vi } from 'vitest';
import type { Verdicts } from '../../../runner/verdict/verdicts.ts';
import { attempt, harvested, verdicts } from '../../support/frames.ts';
import { stretched } from '../../support/load.ts';
import { record } from '../../support/recording.ts';

// These run beside the building of the images, on a new machine.
vi.setConfig({ testTimeout: 180_000 });

const HEADER = `import { test, expect } from '@playwright/test';\n`;
const NEVER = 'new Promise(() => setInterval(() => {}, 1000))';

async function judged(...args: Parameters<typeof record>): Promise<Verdicts> {
  return harvested((await record(...args)).timed);
}

function faults({ unmeasured }: Verdicts): Record<string, string> {
  return Object.fromEntries(unmeasured.map(({ title, fault }) => [title, fault.message]));
}

test('green needs an ending, and a race is no mistake', async () => {
  const run = await judged(`const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
    const never = () => expect.poll(() => 1, { timeout: 60_000 }).toBe(2);
    test('forEach', () => { [1, 2].forEach(async () => await test.step('s', async () => { await sleep(300); throw new Error('stray'); })); });
    test('the next one', () => sleep(600));
    test('poll in a step', () => test.step('s', () => { never(); }));
    test('race', () => Promise.race([test.step('s', () => {}), never()]));
    test('any, through helpers', () => Promise.any([sleep(50), Promise.all([never(), never()]), (async () => { await sleep(9); await never(); })()]));
    test('gives up', () => expect(() => test.step('s', never)).toPass({ timeout: 50 }).catch(() => {}));
    test.describe(() => {
      let pending;
      test.afterEach(() => pending);
      test('ends in a hook', () => { pending = test.step('s', () => sleep(50)); });
      test('fails in a hook', () => { pending = test.step('s', async () => { await sleep(50); throw new Error('down'); }); });
    });
    test('fails beside another', () => Promise.all([never(), test.step('s', () => { throw new Error('down'); })]));
    test('race, then forgets', async () => { await Promise.race([sleep(1), never()]);
      test.step('s', never); });
    test('request', ({ request }) => { const server = require('node:http').createServer().listen(0);
      request.get('http://localhost:' + server.address().port).then((reply) => expect(reply).toBeOK()); });`);
  const unawaited = (what: string, line: number) =>
    expect.stringMatching(`${what} that it never awaited .*line ${line}\\)`);
  expect(faults(run)).toEqual({
    forEach: unawaited('a step', 4),
    'poll in a step': unawaited('an assertion', 3),
    'race, then forgets': unawaited('a step', 18),
    request: unawaited('a call', 20),
  });
  expect(run.tests.map(({ title, verdict }) => `${title} ${verdict}`)).toEqual([
    'the next one passed',
    'race passed',
    'any, through helpers passed',
    'gives up passed',
    'ends in a hook passed',
    'fails in a hook failed',
    'fails beside another failed',
  ]);
  expect(
    run.tests
      .filter(({ verdict }) => verdict === 'passed')
      .flatMap(({ phases }) => phases.filter(({ error }) => error)),
  ).toEqual([]);
});

test("an undefined name, module or variable is a mistake, and what the site's data can cause is not", async () => {
  const run = await judged(`const { ORIGIN } = process.env; const optional = process.env.OPTIONAL ?? 'x';
    test('name', () => SIET);
    test('package', () => import('left-padd'));
    test('variable', ({ request }) => request.get(ORIGIN + '/orders'));
    test('checked variable', () => { if (!process.env.TOKEN) throw new Error('Set TOKEN first'); });
    test('no list', () => JSON.parse('{"items": {}}').items.map(String));
    test('no field', () => JSON.parse('{}').order.total);`);
  expect(faults(run)).toEqual({
    name: 'The test has a mistake: ReferenceError: SIET is not defined (line 3)',
    package: expect.stringContaining("'left-padd'"),
    variable: expect.stringMatching(/^The test reads ORIGIN\b/),
    'checked variable': expect.stringMatching(/^The test reads TOKEN, which/),
  });
  expect(verdicts(run)).toMatchObject({ 'no list': 'failed', 'no field': 'failed' });
});

test('a title that changes gets no agent', async () => {
  const run = await judged(`test('order ' + process.pid, () => {});`);
  expect(run).toMatchObject({ tests: [], unmeasured: [], listed: false, fault: { kind: 'script' } });
});

const project = (config: string, setup = '', tests = `test('a', () => {}); test('b', () => {});`) => ({
  'playwright.config.ts': `export default { workers: 1, ${config} };`,
  'setup.ts': `export default async () => { ${setup} };`,
  'a.spec.ts': HEADER + tests,
});
const SETUP = `globalSetup: './setup.ts'`;

test.each([
  ['fails', project(SETUP, `await fetch('http://127.0.0.1:81');`), { a: 'not-run', b: 'not-run' }],
  ['has a mistake', project(SETUP, 'lgoin();'), { a: 'unmeasured', b: 'unmeasured', fault: 'script' }],
  [
    'outlasts globalTimeout',
    project(`${SETUP}, globalTimeout: ${stretched(3000)}`, `await ${NEVER};`),
    { a: 'not-run', b: 'not-run' },
  ],
])('a globalSetup that %s', async (_, files, expected) => {
  expect(verdicts(await judged(files))).toEqual(expected);
});

test('if the tests cannot load without a globalSetup that failed, those that are known are down', async () => {
  const run = await judged(project(SETUP, `throw new Error('no login');`, `require('./session.json');`));
  expect(run).toMatchObject({
    listed: false,
    blocked: { verdict: 'not-run', error: expect.stringContaining('no login') },
  });
});

test("a config's globalTimeout fails the test that it stops, and takes the rest down", async () => {
  const tests = `test('a', () => test.step('hangs', () => ${NEVER})); test('b', () => {});`;
  const { timed, of } = await record(project(`${SETUP}, timeout: 0, globalTimeout: ${stretched(15_000)}`, '', tests));

  // Whether the worker's result still comes, after the report has been written, is a race.
  const [{ id }] = of('a');
  const without = timed.filter((frame) => !(frame.type === 'result' && frame.id === id));
  const [, late] = attempt(id, { status: 'interrupted' });
  const reportAt = without.findIndex(({ type }) => type === 'record');
  for (const frames of [without, without.toSpliced(reportAt, 0, late)]) {
    const run = harvested(frames);
    expect(verdicts(run)).toEqual({ a: 'failed', b: 'not-run' });
    expect(run.tests[0]).toMatchObject({
      cause: 'timeout',
      error: expect.stringMatching(/^Step "hangs" failed: Timed out/),
    });
  }
});

test('a webServer that dies is named, with its last words', async () => {
  const { fault } = await judged(
    project(`webServer: { command: 'echo DATABASE_URL is not set >&2; exit 1', port: 81 }`),
  );
  expect(fault?.message).toMatch(/^The config's webServer did not come up: .*DATABASE_URL is not set/s);
});

test('a hook that does not take hold costs a warning, and no verdict', async () => {
  const files = project('');
  const config = `if (process.env.TEST_WORKER_INDEX) delete process.stdout.write;\n${files['playwright.config.ts']}`;
  const run = await judged({ ...files, 'playwright.config.ts': config });
  expect(verdicts(run)).toEqual({ a: 'passed', b: 'passed' });
  expect(run.warnings).toEqual([expect.stringMatching(/^This Playwright does not work as .* prints without end/)]);
});
