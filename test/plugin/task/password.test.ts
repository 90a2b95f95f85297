import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { NOT_SEALED, openPassword, sealPassword } from '../../../plugin/task/password.ts';
import { explain, Fault } from '../../../runner/fault.ts';
import { holds } from '../../support/property.ts';

afterEach(() => vi.unstubAllEnvs());

function useKeyFile(content: string | undefined): void {
  const folder = mkdtempSync(join(tmpdir(), 'key-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (content !== undefined) writeFileSync(join(folder, 'key'), content);
  vi.stubEnv('PANDORA_PLAYWRIGHT_KEY_FILE', join(folder, 'key'));
}

function faultOf(action: () => unknown): string {
  try {
    action();
  } catch (thrown) {
    if (thrown instanceof Fault && thrown.kind === 'task') return explain(thrown);
    throw thrown;
  }
  throw new Error('No fault was thrown.');
}

test('any password comes back, from a value that is safe in a shell and new each time', () =>
  holds(
    fc.property(fc.string({ unit: 'binary' }), (plain) => {
      const sealed = sealPassword(plain);
      expect(sealed).toMatch(/^pw1\.[a-z]+\.[\w-]+$/);
      expect(sealPassword(plain)).not.toBe(sealed);
      expect(openPassword(sealed)).toBe(plain);
    }),
  ));

test('values already stored in tasks keep opening', () => {
  useKeyFile('0123456789abcdef\n');
  expect(openPassword('pw1.builtin.go-b0Iw6y-hIlEl0cmTmHauqFSCuZSmhV-pErmdasWg8VCY6HSbo3jC9KakBLA')).toBe('año 1');
  expect(openPassword('pw1.keyfile.RD0p69twLhWu2qFMWb47T-HPHk38KBkEbd1xKqdIwi5xldY7ZMj7YeKkiHK8sw')).toBe('año 2');
});

test('a blank value is no password', () => {
  expect(openPassword('')).toBe('');
});

test('a key file is used once it is there, whatever its line end, and older values still open', () => {
  const older = sealPassword('older');
  useKeyFile('0123456789abcdef\n');
  const newer = sealPassword('newer');
  useKeyFile('0123456789abcdef\r\n');
  expect(newer).toMatch(/^pw1\.keyfile\./);
  expect([openPassword(older), openPassword(newer)]).toEqual(['older', 'newer']);
});

test('what one key file sealed opens with neither another nor the built-in key', () => {
  useKeyFile('0123456789abcdef');
  const sealed = sealPassword('secret');
  useKeyFile('fedcba9876543210');
  expect(faultOf(() => openPassword(sealed))).toMatch(/is not the key it had\. Type the password again/);
  expect(faultOf(() => openPassword(sealed.replace('keyfile', 'builtin')))).toContain('it is damaged');
});

test.each([
  ["the vendor's format", '+dNKmpmAdV2YXUhaYfJ1iQ=='],
  ['plain text', 'hunter2'],
  ['a later format', sealPassword('x').replace('pw1', 'pw2')],
  ['a cut value', sealPassword('x').slice(0, -4)],
  ['less than a nonce', 'pw1.builtin.AAAA'],
])('%s asks for the password again, without echoing it', (_kind, value) => {
  const message = faultOf(() => openPassword(value));
  expect(message).toContain('Type the password again');
  expect(message).not.toContain(value);
});

test.each([
  [undefined, 'ENOENT'],
  ['short\n', 'under 16 bytes'],
  ['x'.repeat(5000), 'not a small, regular file'],
])('a key file that cannot be used is never passed over (%#)', (content, reason) => {
  useKeyFile(content);
  expect(faultOf(() => sealPassword('secret'))).toContain(reason);
});

test('an empty password seals and opens whatever the state of the key file', () => {
  useKeyFile('short');
  expect(openPassword(sealPassword(''))).toBe('');
});

test('the mark of a failed encrypter says what to mend', () => {
  expect(faultOf(() => openPassword(NOT_SEALED))).toMatch(
    /failed on the console.*Type the password again in the editor/,
  );
});
