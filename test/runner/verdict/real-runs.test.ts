/** What Playwright really does with a careless test or a project's own limits, and what the judge makes of it. */
import { expect, test, vi } from 'vitest';
import { HOOKS } from '../../../docker/protocol/hooks.ts';
import type { Verdicts } from '../../../runner/verdict/verdicts.ts';
import { hookWarnings } from '../../../runner/verdict/version-warnings.ts';
import { attempt, FINISHED, harvested, verdicts } from '../../support/frames.ts';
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
      request.get('http://localhost:' + server.address().port).then((reply) => expect(reply).toBeOK()); });
    let goOn; const laterTest = new Promise((began) => { goOn = began; });
    test('leaves a loser', () => Promise.race([sleep(1), laterTest.then(never)]));
    test('after a loser', () => { goOn(); return sleep(50); });`);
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
    'leaves a loser passed',
    'after a loser passed',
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

/** Each makes one worker unlike the Playwright that we know: from its config, or else from its test file. */
const UNLIKE: [config: string, file?: string][] = [
  [`const { send } = process; Object.defineProperty(process, 'send', { get: () => send, set() {} });`],
  ['delete process.stdout.write;'],
  [`require('playwright-core')._connection.sendMessageToServer = undefined;`],
  [
    `const { test } = require('@playwright/test'), { info } = test;
    test.info = () => Object.create(info(), { _timeoutManager: {}, _tracing: { value: Object.create(info()._tracing, { startIfNeeded: {} }) } });`,
  ],
  [
    '',
    `const { send } = process; process.send = (message, ...rest) => {
      if (message.params?.params?.title === 'After Hooks') message.params.params.title = 'Afterwards';
      return send(message, ...rest); };`,
  ],
];

test('each hook that does not take hold costs a warning, and no verdict', async () => {
  const inWorker = (code: string | undefined, index: number) =>
    `if (process.env.TEST_WORKER_INDEX === '${index}') { ${code ?? ''} }`;
  const projects = UNLIKE.map((_, index) => ({ name: `${index}`, testMatch: `${index}.spec.ts` }));
  const run = await judged({
    'playwright.config.ts': `${UNLIKE.map(([config], index) => inWorker(config, index)).join('\n')}
      export default { workers: 1, projects: ${JSON.stringify(projects)} };`,
    ...Object.fromEntries(
      UNLIKE.map(([, file], index) => [
        `${index}.spec.ts`,
        `${HEADER}${inWorker(file, index)}\ntest('${index}', () => {});`,
      ]),
    ),
  });
  expect(run.tests.map(({ verdict, error }) => error ?? verdict)).toEqual(UNLIKE.map(() => 'passed'));
  expect(run.warnings).toEqual(Object.values(HOOKS).map((consequence) => expect.stringContaining(consequence)));
});

test('a Playwright that is newer than any we tested is named only when a hook fails', () => {
  expect(hookWarnings({ requests: true }, '9.0.0')).toEqual([]);
  expect(hookWarnings({ requests: false }, '9.0.0')).toEqual([expect.stringMatching(/9\.0\.0 is newer than/)]);
});

test('an error belongs to the test that left it behind, a missing await is warned of, and a blocked worker is ended', async () => {
  const { timed } = await record(`const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
    let next; const nextBegan = new Promise((began) => { next = began; });
    test('leaves a promise', () => { nextBegan.then(() => expect(500).toBe(200)); });
    test('leaves a timer', () => { nextBegan.then(() => setTimeout(() => { throw new Error('late'); })); });
    test('innocent', () => { next(); return sleep(200); });
    test('lucky assertion', async () => { let polls = 0;
      expect.poll(() => ++polls, { intervals: [1] }).toBe(2);
      while (polls < 2) await sleep(20); await sleep(50); });
    test('lucky step', async () => {
      test.step('s', () => sleep(1));
      await sleep(100); });
    test('awaits later', async () => { const later = expect.poll(() => 1).toBe(1); expect(1).toBe(1); await later; });
    test('its own', () => { setTimeout(() => { throw new Error('mine'); }); return sleep(200); });
    test('blocks', () => test.step('spin', () => { test.setTimeout(500); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); }));
    test('after it', () => {});`);
  const [first, believed] = [harvested(timed), harvested(timed, { hasPassedBefore: () => true })];
  expect(faults(first)).toEqual({
    'leaves a promise': expect.stringMatching(/some work that it never awaited .*line 4\)/),
    'leaves a timer': expect.stringMatching(/line 5\)/),
  });
  expect(first.warnings).toEqual([]);
  expect(first.tests).toMatchObject([
    { title: 'innocent', verdict: 'passed', warning: undefined },
    { verdict: 'passed', warning: expect.stringContaining('does not await (line 8)') },
    { verdict: 'passed', warning: expect.stringContaining('does not await (line 11)') },
    { title: 'awaits later', verdict: 'passed', warning: undefined },
    { title: 'its own', verdict: 'failed' },
    { verdict: 'failed', cause: 'timeout', failedStep: 'spin', error: expect.stringContaining('500ms exceeded') },
    { title: 'after it', verdict: 'passed' },
  ]);
  expect(believed.tests[0]).toMatchObject({ verdict: 'failed', error: expect.stringMatching(/200.*500/s) });
});

test('the failed step is the one that has the first error', async () => {
  const run = await judged(`const check = (found, expect) => expect(found).toBe(0);
    test('caught, then outside', async () => { await test.step('a', () => check(1, expect)).catch(() => {}); check(2, expect); });
    test('caught, then in a step', async () => { await test.step('a', () => check(1, expect)).catch(() => {}); await test.step('b', () => check(2, expect)); });
    test('soft', async () => { for (const [found, name] of ['a', 'b', 'c'].entries()) await test.step(name, () => check(found, expect.soft)); });
    test('retried', () => expect(() => test.step('a', () => check(1, expect))).toPass({ timeout: 300 }));`);
  expect(run.tests.map(({ failedStep }) => failedStep)).toEqual([undefined, 'b', 'b', 'a']);
  for (const { failedStep, error } of run.tests) expect(/^Step "(\w)"/.exec(error ?? '')?.[1]).toBe(failedStep);
});

test('a test that lacks a file takes the result of the failed test that writes it, and of no other', async () => {
  const { plan, of } = await record(`import fs from 'node:fs';
    const [down, file] = [() => expect(500).toBe(200), 'orders.csv'];
    test('search', () => down());
    test('typo', () => serach());
    test('export', () => { down(); fs.writeFileSync(file, ''); });
    test('login', async ({ request }) => { down(); await request.storageState({ path: './session.json' }); });
    test('mistyped login', async ({ request }) => { lgoin(); await request.storageState({ path: 'session.json' }); });
    test('orders', () => fs.readFileSync(file));
    test('account', ({ playwright }) => playwright.request.newContext({ storageState: 'session.json' }));
    test('in a browser', () => { throw new Error('Error reading storage state from session.json:\\nENOENT: no such file'); });`);
  const last = (titles: string[], hasPassed = false): string | undefined => {
    const frames = [plan(...titles), ...titles.map((title) => of(title)), FINISHED];
    const run = harvested(frames, { hasPassedBefore: ({ title }) => hasPassed && title === titles.at(-1) });
    const { verdict, error = '' } = run.tests.find(({ title }) => title === titles.at(-1)) ?? {};
    return verdict === 'not-run' ? error.split('"')[1] : (verdict ?? 'fault');
  };
  expect({
    'new, after an unrelated failure': last(['search', 'orders']),
    'believed, after an unrelated failure': last(['search', 'orders'], true),
    'believed, after an unrelated fault': last(['typo', 'orders'], true),
    'after the writer of another file': last(['login', 'orders'], true),
    'after its writer': last(['export', 'search', 'orders']),
    'a new session, after an unrelated failure': last(['search', 'in a browser']),
    'a new session, after its login': last(['login', 'export', 'search', 'account']),
    'a session that a helper has saved before': last(['search', 'in a browser'], true),
    'a session whose login has a fault': last(['mistyped login', 'search', 'in a browser'], true),
  }).toEqual({
    'new, after an unrelated failure': 'fault',
    'believed, after an unrelated failure': 'failed',
    'believed, after an unrelated fault': 'failed',
    'after the writer of another file': 'failed',
    'after its writer': 'export',
    'a new session, after an unrelated failure': 'fault',
    'a new session, after its login': 'login',
    'a session that a helper has saved before': 'search',
    'a session whose login has a fault': 'fault',
  });
});

test('code at the top of a file that fails is a mistake, until that file has loaded', async () => {
  const { timed } = await record(`await fetch('http://127.0.0.1:81/'); test('t', () => {});`);
  expect(harvested(timed)).toMatchObject({
    blocked: undefined,
    fault: { message: expect.stringContaining('does not load') },
  });
  expect(harvested(timed, { hasLoadedBefore: true }).blocked).toMatchObject({
    verdict: 'not-run',
    cause: 'connection',
    error: expect.stringMatching(/^Not run: loading the tests failed: .*ECONNREFUSED/s),
  });
  const offline = { type: 'jobHealth', report: { noRoute: '' } } as const;
  const cutOff = harvested(timed.toSpliced(-1, 0, offline), { hasLoadedBefore: true });
  expect(cutOff).toMatchObject({ blocked: undefined, fault: { kind: 'network' } });
});

test.each([
  ['mjs', `await fetch('http://127.0.0.1:81/'); export default {};`, /fetch failed.*ECONNREFUSED/s],
  ['ts', `import './settings'; export default {};`, /no tenants/],
  ['cjs', `console.error('The shop is closed.'); process.exit(1);`, /The shop is closed/],
])('a config (%s) whose code fails is a mistake, until it has loaded', async (extension, config, said) => {
  const { timed } = await record({
    [`playwright.config.${extension}`]: config,
    'settings.ts': `throw new Error('no tenants');`,
    'a.spec.ts': `${HEADER}test('t', () => {});`,
  });
  expect(harvested(timed, { hasLoadedBefore: true }).blocked).toMatchObject({
    verdict: 'not-run',
    error: expect.stringMatching(said),
  });
  expect(harvested(timed)).toMatchObject({
    blocked: undefined,
    fault: { kind: 'script', message: expect.stringMatching(said) },
  });
});

test.each([
  ['a test file', project('', '', `process.exit(3); test('t', () => {});`), 'loading the tests'],
  ['globalSetup', project(SETUP, 'process.exit(3);'), 'globalSetup'],
])('%s that gives up by exiting counts as one that throws', async (_, files, where) => {
  const { timed } = await record(files);
  const run = harvested(timed, { hasLoadedBefore: true, hasPassedBefore: () => true });
  expect((run.blocked ?? run.tests[0])?.error).toMatch(new RegExp(`^Not run: ${where} failed: .*exit\\(3\\)`));
});

test("a config that loads, and lacks what the task's settings ask for, is always a fault", async () => {
  const { timed } = await record(project(`projects: [{ name: 'smoke' }]`), { project_names: 'smoek' });
  expect(harvested(timed, { hasLoadedBefore: true })).toMatchObject({ blocked: undefined, fault: { kind: 'script' } });
});

test('an unset variable is named however it is read, unless the site failed or the test expects it to be unset', async () => {
  const run = await judged({
    'playwright.config.ts': `export default { workers: 1, forbidOnly: !!process.env.CI_BUILD, use: { baseURL: process.env.SHOP } };`,
    'settings.ts': 'export const setting = (name) => process.env[name];',
    'a.spec.ts': `${HEADER}import { setting } from './settings';
      let site;
      test.beforeAll(() => { site = 'http://localhost:' + require('node:http').createServer(({ url }, reply) =>
        reply.writeHead(Number(url.slice(1, 4))).end()).listen(0).unref().address().port; });
      test('optional', () => { if (process.env.VERBOSE) console.log('on'); expect(1).toBe(2); });
      test('in a template', async () => expect((await fetch(site + '/401', { headers: { key: \`\${process.env.KEY}\` } })).ok).toBe(true));
      test('on a broken site', async () => expect((await fetch(site + '/500', { headers: { key: \`\${process.env.KEY}\` } })).ok).toBe(true));
      test('by a helper', async ({ request }) => expect(await request.get(site + '/404/' + setting('TENANT'))).toBeOK());
      test('for baseURL', ({ request }) => request.get('/'));`,
  });
  expect(faults(run)).toEqual({
    'in a template': expect.stringMatching(/^The test reads KEY, which/),
    'by a helper': expect.stringMatching(/^The test reads TENANT, which/),
    'for baseURL': expect.stringMatching(/^The test reads SHOP, which/),
  });
  expect(verdicts(run)).toMatchObject({ optional: 'failed', 'on a broken site': 'failed' });
});
