import { expect, test } from 'vitest';
import { gateFindings } from '../../../plugin/loop/gate.ts';
import { personaFindings } from '../../../plugin/loop/personas.ts';
import { Journal, type JournalTest } from '../../../runner/harvest/journal.ts';
import { writeTree } from '../../support/files.ts';

/** A test of tests/a.spec.js. With a reason, even an empty one, it was skipped. */
function ran(title: string, reason?: string): JournalTest {
  const annotations = reason === undefined ? [] : [{ type: 'skip', description: reason }];
  const planned = { titles: ['Shop', title], file: 'tests/a.spec.js', annotations };
  return {
    planned,
    attempts: [],
    expectedStatus: reason === undefined ? 'passed' : 'skipped',
  } as unknown as JournalTest;
}

const findings = (outcome: JournalTest, source = '', env = {}) =>
  personaFindings([outcome], { kind: 'project', dir: writeTree({ 'tests/a.spec.js': source }) }, env);

test.each([
  ['guest: browse', true],
  ['shop-admin: log in: twice', true],
  ['browse', false],
  ['guest:browse', false],
  ['guest: ', false],
  ['log in as: guest', false],
])('the title %j is accepted: %s', (title, accepted) => {
  expect(findings(ran(title))).toEqual(accepted ? [] : [`"Shop > ${title}" is not titled "<persona>: <flow>".`]);
});

test.each([
  [`test.skip(process.env.PERSONA_GUEST_BLOCKED === 'true')`, true],
  [`if (process.env['SSO_SERVICE_ENABLED'] === 'false') test.skip()`, true],
  [`const { SSO_SERVICE_ENABLED: sso } = process.env; test.skip(sso === 'false', 'no SSO')`, true],
  ['function on(name) { return process.env[`${name}_SERVICE_ENABLED`] } test.skip(!on("SSO"))', true],
  [`const { enabled } = require('./gating'); test.skip(!enabled('sso'))`, true],
  [`test.skip(!(await page.getByText('Log in').isVisible()), 'PERSONA_GUEST_BLOCKED=true')`, false],
  [`const down = await probe(); test.skip(process.env.SSO_SERVICE_ENABLED === 'false' || down)`, false],
  [`test.skip(browserName === 'webkit')`, false],
  [`test.fixme('guest: later', () => process.env.SSO_SERVICE_ENABLED)`, false],
  [`test.describe.skip('later', () => {})`, false],
])('the skip %s is accepted: %s', (source, accepted) => {
  const finding = expect.stringContaining('The skip at tests/a.spec.js:2 must depend only on');
  expect(findings(ran('guest: browse'), `\n${source}`)).toEqual(accepted ? [] : [finding]);
});

test.each([
  ['', '', { PERSONA_SHOP_ADMIN_BLOCKED: 'true' }, true],
  ['', '', { PERSONA_SHOP_ADMIN_BLOCKED: 'false' }, false],
  ['', '', { PERSONA_GUEST_BLOCKED: 'true', SSO_SERVICE_ENABLED: 'false' }, false],
  ['SSO_SERVICE_ENABLED=false', '', { SSO_SERVICE_ENABLED: 'false' }, true],
  ['SSO_SERVICE_ENABLED=false', '', {}, false],
  ['', `import { on } from './gating'; test.skip(!on('sso'))`, { SSO_SERVICE_ENABLED: 'false' }, true],
  ['', `test.skip(!process.env.SSO_SERVICE_ENABLED)`, {}, false],
])('a skip with the reason %j, by %j, under %j is accepted: %s', (reason, source, env, accepted) => {
  const finding = expect.stringContaining('was skipped, but not by');
  expect(findings(ran('shop-admin: log in', reason), source, env)).toEqual(accepted ? [] : [finding]);
});

test.each<[JournalTest[], Partial<Journal>, boolean, string[]]>([
  [[ran('a')], {}, false, []],
  [[ran('a'), ran('b', '')], {}, false, ['"Shop > b" was skipped.']],
  [[ran('a'), ran('b', '')], {}, true, []],
  [[ran('b', '')], {}, true, ['No test ran.']],
  [[ran('a')], { total: 4 }, false, ['3 tests are past the limit of a run, so their results are not known.']],
  [[ran('a')], { errors: [{ message: 'teardown' }] }, false, ['Playwright reported an error outside the tests.']],
])('the gate finds what did not run (%#)', (tests, changes, mayBeSkipped, expected) => {
  const journal = Object.assign(new Journal(), { total: tests.length }, changes);
  for (const [id, entry] of tests.entries()) journal.tests.set(String(id), entry);
  expect(gateFindings([journal], mayBeSkipped)).toEqual(expected);
});
