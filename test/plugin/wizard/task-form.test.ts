import { join } from 'node:path';
import { decodeHTML } from 'entities';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { signsOfDamage, unpack } from '../../../plugin/task/packed.ts';
import { openPassword, sealPassword } from '../../../plugin/task/password.ts';
import { DEFAULT_ROOTS } from '../../../plugin/task/roots.ts';
import { readTask } from '../../../plugin/task/task.ts';
import { MAX_TEST_BYTES, type Values } from '../../../plugin/view/formats/task-form.ts';
import { TEST_PARTS } from '../../../plugin/wizard/field.ts';
import { MASK } from '../../../plugin/wizard/masks.ts';
import { taskForm } from '../../../plugin/wizard/task-form.ts';
import { writeTree } from '../../support/files.ts';
import { consoleEncode, phpTest } from '../../support/pandora/php.ts';
import { holds } from '../../support/property.ts';

const START: Values = { _playwrightTest_: 'test()' };

beforeEach(() => void vi.stubEnv('PANDORA_PLAYWRIGHT_SPOOL', writeTree({ 'discovery/x': '' })));

function save(typed: Values, stored = START): Values {
  const { changes, problems } = taskForm({ stored, typed });
  expect(problems).toEqual([]);
  return { ...stored, ...changes };
}
const shown = (stored: Values) => taskForm({ stored }).values;
const problems = (typed: Values, stored = START) => taskForm({ stored, typed }).problems.join('\n');

/** As the server writes it for the runner: decoded once too often. */
const delivered = (stored: Values) =>
  ['_playwrightTest_', ...TEST_PARTS].map((macro) => decodeHTML(stored[macro] ?? '')).join('');

describe('a test', () => {
  const pieces = [
    '&amp;',
    '&copy=2',
    '?a=1&currency=EUR',
    '</textarea>',
    'é',
    '👍',
    '\n',
    '[1, 2]',
    'pt1.0a0a0a0a.',
    ' ',
  ];
  const texts = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'grapheme' })));

  test('reaches the runner as it was typed, through any number of saves', () =>
    holds(
      fc.property(texts, (parts) => {
        const text = `${parts.join('').replaceAll('\r', '')};`;
        const stored = save({ _playwrightTest_: text });
        expect(save(shown(stored), stored)).toEqual(stored);
        expect(shown(stored)._playwrightTest_).toBe(text);
        expect(delivered(stored)).toMatch(/^[\t\n -~]*$/);
        expect(unpack(delivered(stored), 'The test')).toBe(text);
      }),
    ));

  phpTest.each([6000, 33_000, MAX_TEST_BYTES])('of %i bytes fits the database whole', (size) => {
    const text = `x${' '.repeat(size - 1)}`;
    const stored = save({ _playwrightTest_: text });
    expect(Math.max(...consoleEncode(Object.values(stored)).map(({ length }) => length))).toBeLessThan(65_535);
    expect(unpack(delivered(stored), 'The test')).toBe(text);
    expect(delivered(save({ _playwrightTest_: 'short' }, stored))).toBe('short');
  });

  test('over the limit is refused, and one that lost a part does not run', () => {
    expect(problems({ _playwrightTest_: 'x'.repeat(MAX_TEST_BYTES + 1) })).toContain('257 KB, and the limit is 256 KB');
    const stored = save({ _playwrightTest_: 'x'.repeat(100_000) });
    expect(() => unpack(delivered({ ...stored, _testPart3_: '' }), 'The test')).toThrow('changed or cut');
  });

  phpTest('that an earlier version let Pandora cut or garble is noticed', () => {
    const lines = '  await page.getByRole(\'button\', { name: "Añadir" }).click(); /* a < b */\r\n'.repeat(500);
    const [column = ''] = consoleEncode([lines]);
    const stored = (length: number) => decodeHTML(column.slice(0, length)).replaceAll('\r', '');
    expect(signsOfDamage(stored(65_535))).toEqual([expect.stringContaining('cut the test')]);
    expect(signsOfDamage(stored(64_000))).toEqual([]);
    for (const query of ['lang=en&currency=EUR', 'a=1&copy=2', 'a=1&region=eu', 'a=&times=2']) {
      const { notices } = taskForm({ stored: { _playwrightTest_: `\ngoto('/?${decodeHTML(query)}')` } });
      expect(notices).toEqual([expect.stringContaining('garbled an address on line 2')]);
    }
    expect(signsOfDamage("goto('/?q=año&p=£5'); getByText('© 2026 a=b')")).toEqual([]);
  });
});

describe('secrets', () => {
  const typed = {
    _secrets_: 'PASSWORD=Blue&notes42\n# OLD=hunter2\nexport PIN = " 1 "',
    _proxy_: 'http://me:p@ss:&copy@proxy:3128',
    _sshPassword_: ' ssh é ',
  };

  test('are sealed, never shown, and reach the run after any number of saves', async () => {
    const stored = save(typed);
    expect(JSON.stringify([stored, shown(stored)])).not.toMatch(/Blue|hunter|p@ss|ssh é/);
    expect(shown(stored)).toMatchObject({
      _secrets_: `PASSWORD=${MASK}\nPIN=${MASK}`,
      _proxy_: `http://me:${MASK}@proxy:3128`,
      _sshPassword_: MASK,
    });
    expect(save({ ...shown(stored), _sshPassword_: stored._sshPassword_ ?? '' }, stored)).toEqual(stored);

    const edited = save({ _secrets_: `NEW=1\nPASSWORD=${MASK}`, _proxy_: `http://me:${MASK}@other:80` }, stored);
    const dir = writeTree({ secrets: edited._secrets_ ?? '', proxy: edited._proxy_ ?? '' });
    const fields = ['secrets', 'proxy'].map((key) => `${key}=${join(dir, key)}`);
    const task = await readTask({ name: 'shop', fields, roots: DEFAULT_ROOTS });
    expect(task.env).toEqual({ NEW: '1', PASSWORD: 'Blue&notes42' });
    expect(task.network.proxy).toMatchObject({ host: 'other', login: 'me:p@ss:&copy' });
    expect(openPassword(edited._sshPassword_ ?? '')).toBe(' ssh é ');
  });

  test('that an earlier version stored are sealed when the task is opened', () => {
    for (const _sshPassword_ of ['old', sealPassword('old')]) {
      const { changes } = taskForm({ stored: { ...START, ...typed, _sshPassword_ } });
      expect(Object.values(changes).map((value) => [value.split('.')[1], openPassword(value)])).toEqual(
        expect.arrayContaining(['old', typed._secrets_, typed._proxy_].map((plain) => ['console', plain])),
      );
    }
    expect(taskForm({ stored: { ...START, _proxy_: 'http://proxy:3128' } }).changes).toEqual({});
  });

  test('are not lost to a mask that was renamed or typed into, or to a missing key', () => {
    const stored = save(typed);
    expect(problems({ _secrets_: `OTHER=${MASK}` }, stored)).toContain('The secret OTHER holds the mask');
    expect(problems({ _secrets_: `PIN=${MASK}2` }, stored)).toContain('The secret PIN holds the mask');
    vi.stubEnv('PANDORA_PLAYWRIGHT_SPOOL', writeTree({ 'discovery/x': '' }));
    expect(taskForm({ stored }).notices).toHaveLength(3);
    expect(save(shown(stored), stored)).toEqual(stored);
  });

  test("cannot be another task's, pasted sealed", () => {
    const theirs = save(typed)._secrets_ ?? '';
    expect(openPassword(save({ _sshPassword_: theirs })._sshPassword_ ?? '')).toBe(theirs);
    expect(problems({ _secrets_: theirs })).toContain('must be NAME=value');
  });
});

test("a wrong value is refused by the form's label, and an older one does not block other changes", () => {
  expect(problems({ _globalTimeout_: 'soon' })).toBe('"Test timeout" must be a number from 0 to 3600, not "soon".');
  expect(problems({ _retries_: '1' }, { ...START, _globalTimeout_: 'soon' })).toBe('');
  expect(problems({ _playwrightTest_: ' ' })).toContain('neither a test nor a project');
});

test('files and credentials that are new to a task are grants, and all are to a copy', () => {
  const stored = { ...START, _secretsFile_: 'shop.env', _credential_: 'shop' };
  const typed = { _secretsFile_: 'shop.env', _locations_: 'A = ssh://a KEY=root.pem', _sshCredential_: 'ops' };
  const grants = (isCopy: boolean) => taskForm({ stored, typed, isCopy }).grants.map((g) => `${g.kind} ${g.value}`);
  expect(grants(false)).toEqual(['file root.pem', 'credential ops']);
  expect(grants(true)).toEqual(['file shop.env', 'credential shop', ...grants(false)]);
});
