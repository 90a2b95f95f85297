import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { NOT_SEALED, openPassword, sealPassword } from '../../../plugin/task/password.ts';
import { standInFor, valueToStore } from '../../../plugin/wizard/password-field.ts';
import { tempDir, writeTree } from '../../support/files.ts';
import { holds } from '../../support/property.ts';

let spool: string;
const useAnotherConsole = () => {
  vi.unstubAllEnvs();
  spool = writeTree({ 'discovery/tmp/a.macro': '' });
  vi.stubEnv('PANDORA_PLAYWRIGHT_SPOOL', spool);
};
const useKeyFile = () => vi.stubEnv('PANDORA_PLAYWRIGHT_KEY_FILE', join(writeTree({ key: 'k'.repeat(32) }), 'key'));
const savedAgain = (stored: string) => valueToStore(standInFor(stored));

beforeEach(useAnotherConsole);

test('the field holds what the built-in key cannot open, and saving it keeps the password', () =>
  holds(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), fc.boolean(), (plain, isOlder) => {
      const field = standInFor(isOlder ? sealPassword(plain) : valueToStore(plain));
      expect(field).toMatch(/^pw1\.console\.[\w-]+$/);
      expect(() => openPassword(field.replace('console', 'builtin'))).toThrow('damaged');
      expect(openPassword(valueToStore(field))).toBe(plain);
    }),
  ));

test("the console's key is made on first use, beside the package, and is closed to other users", () => {
  valueToStore('secret');
  expect(readdirSync(join(spool, 'discovery'))).toEqual(['pandorafms.playwright.1.key', 'tmp']);
  expect(statSync(join(spool, 'discovery/pandorafms.playwright.1.key')).mode & 0o777).toBe(0o640);
});

test('where no key can be made, nothing is sealed', () => {
  vi.stubEnv('PANDORA_PLAYWRIGHT_SPOOL', tempDir());
  expect(() => valueToStore('secret')).toThrow('No key for secrets can be made');
});

test('with a key file, an older password moves to it, and any console can save the form', () => {
  const older = sealPassword('secret');
  useKeyFile();
  const field = standInFor(older);
  useAnotherConsole();
  expect(savedAgain(field)).toBe(field);
  useKeyFile();
  const stored = valueToStore(field);
  expect([stored.split('.')[1], openPassword(stored)]).toEqual(['keyfile', 'secret']);
});

test('no password stays no password', () => {
  expect([savedAgain(''), savedAgain(sealPassword(''))]).toEqual(['', '']);
});

test('a value that cannot be kept is never taken for the password itself', () => {
  const field = valueToStore('secret');
  useAnotherConsole();
  expect(() => openPassword(valueToStore(field))).toThrow('there is none at');
  expect(() => openPassword(savedAgain('+dNKmpmAdV2YXUhaYfJ1iQ=='))).toThrow('did not seal it');
  expect(savedAgain(NOT_SEALED)).toBe(NOT_SEALED);
});
