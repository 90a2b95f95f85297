import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { auditEnrichment, waitHints } from '../../../plugin/report/audit.ts';
import { StateStore } from '../../../plugin/state/store.ts';
import { TimeLimit } from '../../../runner/analysis/discover/time-limit.ts';
import { spec, times } from '../../runner/analysis/audit/suite.ts';
import { tempDir, writeTree } from '../../support/files.ts';
import { anyText, holds } from '../../support/property.ts';

const LIMITS = { timeLimitMs: 30_000 };
const PROJECT = {
  'pages/all.ts': 'export class A {} export class B {} export class C {}',
  ...times(10, (n) => [`tests/${n}.spec.ts`, spec('new A();', "import { A } from 'pages/all';")]),
};

test('hints give the line and the fix, and quote no string of the test', () => {
  const source = spec(
    "\nexpect(await page.getByText('hunter2').isVisible()).toBe(true);\nawait page.waitForTimeout(2000);\n// page.waitForTimeout(1)",
  );
  expect(waitHints(source)).toEqual([
    'Line 3: expect(await ….isVisible()) looks once and does not wait. Use await expect(locator).toBeVisible(), which keeps trying.',
    'Line 4: page.waitForTimeout(2000) sleeps for a fixed time. Wait for the outcome instead, as in await expect(locator).toBeVisible().',
  ]);
});

test('hints are bounded, and text that is no test has none', () => {
  // On a busy machine the long chain below would outlast the time limit.
  const unhurried = vi.spyOn(TimeLimit.prototype, 'run').mockImplementation((work) => work());
  onTestFinished(() => unhurried.mockRestore());
  expect(waitHints('page.waitForTimeout(1);'.repeat(25)).slice(20)).toEqual(['And 5 more.']);
  expect(waitHints('('.repeat(100_000))).toEqual([]);
  expect(waitHints(`page${'.a()'.repeat(20_000)}.waitForTimeout(1)`)).toHaveLength(1);
  holds(fc.property(anyText, (text) => waitHints(text).length === 0));
});

test('each axis is a module that cannot page, and a line of the text', async () => {
  const { text, modules, warnings } = await auditEnrichment(writeTree(PROJECT), new StateStore(tempDir()), LIMITS);
  expect(modules.map(({ name, data, marker }) => `${marker} ${name}: ${data}`)).toEqual([
    'pw:audit:A1 Audit A1 Page objects: PASS',
    'pw:audit:A2 Audit A2 Hierarchy depth: PASS',
    'pw:audit:A3 Audit A3 Fixtures: PASS',
    'pw:audit:A4 Audit A4 Helpers: PASS',
    'pw:audit:A5 Audit A5 Naming: PASS',
    'pw:audit:A6 Audit A6 Waits and retries: PASS',
    'pw:audit:A7 Audit A7 Documented conventions: n/a',
    'pw:audit:A8 Audit A8 CI: FAIL',
  ]);
  expect(modules.filter(({ type, status }) => type !== 'generic_data_string' || status)).toEqual([]);
  expect(text).toContain('\nA8 CI: FAIL, no CI.');
  expect(warnings).toEqual([]);
});

test('the result is kept until a source changes', async () => {
  const [dir, state] = [writeTree(PROJECT), new StateStore(tempDir())];
  await auditEnrichment(dir, state, LIMITS);
  const record = join(state.dir, 'audits', readdirSync(join(state.dir, 'audits'))[0] as string);
  writeFileSync(record, readFileSync(record, 'utf8').replace('Architecture audit', 'Remembered'));
  expect((await auditEnrichment(dir, state, LIMITS)).text).toContain('Remembered');
  appendFileSync(join(dir, 'tests/0.spec.ts'), 'page.waitForTimeout(1);');
  expect((await auditEnrichment(dir, state, LIMITS)).text).toContain('A6 Waits and retries: WARN');
});

test.each([
  ['a small suite', () => writeTree({ 'a.spec.ts': spec('') }), LIMITS, 'has 1 test file and 0 page objects'],
  ['a missing folder', () => join(tempDir(), 'gone'), LIMITS, 'does not exist'],
  ['no time left', () => writeTree(PROJECT), { timeLimitMs: -5 }, 'did not end within 0 s'],
  [
    'a pattern that backtracks for ever',
    () =>
      writeTree({ 'playwright.config.js': 'module.exports = { testMatch: /(a+)+b/ };', [`${'a'.repeat(60)}.js`]: '' }),
    { timeLimitMs: 500 },
    'did not end within 0.5 s',
  ],
])('%s is a warning', async (_, dir, limits, reason) => {
  expect(await auditEnrichment(dir(), new StateStore(tempDir()), limits)).toEqual({
    text: '',
    modules: [],
    warnings: [expect.stringContaining(reason)],
  });
});
