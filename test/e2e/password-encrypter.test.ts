import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { bin } from '../../package.json';
import { openPassword, sealPassword } from '../../plugin/task/password.ts';
import { ENCRYPTER } from '../../scripts/package/disco.ts';
import { ROOT } from '../../scripts/project.ts';
import { tempDir, writeTree } from '../support/files.ts';

function encrypter(args: string[], input = '', program = ENCRYPTER) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    input,
    env: { PANDORA_PLAYWRIGHT_SPOOL: process.env.PANDORA_PLAYWRIGHT_SPOOL },
    cwd: '/',
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

test.each([
  [['-e', '-p', '&amp; "1e3"'], '&amp; "1e3"'],
  [['-p', '-e', '-e'], '-e'],
  [['-e', '-p', '--password=x'], '--password=x'],
  [['--encrypt', '--password=-x=y'], '-x=y'],
  [['-e', '-p', '--env-file=/missing'], '--env-file=/missing'],
  [['-e', '-p', ''], ''],
  [['-e', '--from-console', '-p', '&amp;amp;&#x20;'], '&amp; '],
  [['-e'], ' from stdin '],
])('%j seals %j', (args, plain) => {
  vi.stubEnv('PANDORA_PLAYWRIGHT_SPOOL', writeTree({ 'discovery/tmp/a.macro': '' }));
  const { status, stdout, stderr } = encrypter(args, ' from stdin \r\n');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/^[\w.-]+$/);
  expect(openPassword(stdout)).toBe(plain);
});

test('it works through a link, and prints no newline', () => {
  const link = join(tempDir(), 'a link');
  symlinkSync(ENCRYPTER, link);
  expect(encrypter(['-d', '-p', sealPassword('año')], '', link)).toEqual({ status: 0, stdout: 'año', stderr: '' });
});

test("the npm package's launcher runs the same command", () => {
  const args = [join(ROOT, bin.password_encrypter), '-d', '-p', sealPassword('año')];
  expect(encrypter(args, '', process.execPath)).toEqual({ status: 0, stdout: 'año', stderr: '' });
});

test("the vendor's value gets a request to type the password again", () => {
  expect(encrypter(['-d', '-p', '+dNKmpmAdV2YXUhaYfJ1iQ=='])).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('Type the password again'),
  });
});

test.each([
  [['-p', 'hunter2'], 'Give either -e or -d.'],
  [['-e', '-d', '-p', 'hunter2'], 'Give either -e or -d.'],
  [['-e', '-p'], '-p needs a text.'],
  [['-e', '-p', 'hunter2', '-p', 'hunter2'], 'Give -p once'],
  [['-ep', 'hunter2'], 'Give -p once'],
])('%j is wrong usage', (args, message) => {
  const result = encrypter(args);
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toContain('hunter2');
});
