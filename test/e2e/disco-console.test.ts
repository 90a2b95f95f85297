import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, onTestFinished, vi } from 'vitest';
import { NOT_SEALED, openPassword } from '../../plugin/task/password.ts';
import { DISCO } from '../../scripts/package/disco.ts';
import { tempDir, writeTree } from '../support/files.ts';
import { type Row, refusals } from '../support/pandora/definition.ts';
import { type Installation, install } from '../support/pandora/installation.ts';
import { phpTest } from '../support/pandora/php.ts';
import { Wizard } from '../support/pandora/wizard.ts';

let pandora: Installation;
beforeAll(() => {
  pandora = install(DISCO);
  return pandora.remove;
});

beforeEach(() => void vi.stubEnv('PANDORA_PLAYWRIGHT_SPOOL', pandora.incomingDir));

const remoteTask = (env?: Record<string, string>): Wizard =>
  new Wizard(pandora, env).save('Basic setup', { 'Worker mode': 'remote' });

phpTest('the package is a zip under 50 MB that the console accepts', () => {
  expect(pandora.files.filter((name) => !name.startsWith('view/')).toSorted()).toEqual([
    'LICENSE',
    'discovery_definition.ini',
    'docker-image.tar',
    'logo.png',
    'pandora_playwright',
    'password_encrypter',
  ]);
  expect(pandora.files).toEqual(expect.arrayContaining(['view/transactions.php', 'view/script.php']));
  expect(statSync(DISCO).size).toBeLessThan(50_000_000);
  expect(refusals(pandora.ini)).toEqual([]);
});

phpTest("each copy's programs are closed to other users by their first use", () => {
  const { consoleDir, serverDir, remove } = install(DISCO);
  onTestFinished(remove);
  for (const dir of [consoleDir, serverDir]) {
    const modes = () =>
      ['pandora_playwright', 'password_encrypter'].map((name) => statSync(join(dir, name)).mode & 0o777);
    expect(modes()).toEqual([0o777, 0o777]);
    execFileSync(join(dir, 'pandora_playwright'), ['--version']);
    expect(modes()).toEqual([0o755, 0o755]);
  }
});

phpTest.each([
  ['0', '0', ['_reuseBrowser_: checkbox']],
  ['', '1', ['_reuseBrowser_: checkbox']],
  ['1', '0', ['_keepWarm_: checkbox']],
  ['1', '1', ['_reuseBrowser_: checkbox', '_keepWarm_: hidden, and saved as 0']],
])(
  'a task with keep_warm "%s" and reuse_browser "%s" has one switch, which is on if either is',
  (warm, reuse, drawn) => {
    const wizard = new Wizard(pandora);
    Object.assign(wizard.macros, { _keepWarm_: warm, _reuseBrowser_: reuse });
    const fields = wizard.fields('Advanced setup').filter(({ macro }) => /keepWarm|reuseBrowser/.test(`${macro}`));
    const kindOf = ({ type, show_on_true, select_data }: Row) =>
      show_on_true ? `hidden, and saved as ${Object.keys(select_data ?? {})}` : type;
    expect(fields.map((field) => `${field.macro}: ${kindOf(field)}`)).toEqual(drawn);
    expect(fields[0]?.name).toBe('Keep the container');
  },
);

describe('Worker setup', () => {
  const sshFields = (wizard: Wizard) => wizard.fields('Worker setup').filter(({ macro }) => /^_ssh/.test(`${macro}`));

  phpTest('draws the SSH fields for a remote worker only', () => {
    expect(sshFields(new Wizard(pandora))).toEqual([]);
    expect(sshFields(remoteTask()).map(({ name, type }) => `${name}: ${type}`)).toEqual([
      'SSH address: string',
      'SSH port: number',
      'SSH user: string',
      'SSH credential: select',
      'SSH password: password',
      'Encrypt password: checkbox',
      'SSH key file: string',
      'SSH host key: string',
      'Temporal folder: string',
    ]);
  });

  phpTest('keeps the saved worker mode out of the shell', () => {
    const mark = join(tempDir(), 'mark');
    const wizard = new Wizard(pandora).save('Basic setup', { 'Worker mode': `'; >${mark}; '$(>${mark})` });
    expect(sshFields(wizard)).toEqual([]);
    expect(existsSync(mark)).toBe(false);
  });
});

describe('the SSH password', () => {
  const stored = (wizard: Wizard, password: string): string =>
    wizard.save('Worker setup', { 'SSH password': password }).macros._sshPassword_ ?? '';

  phpTest.each([`a" ' \\ & ñ`, '-d', '--help', '&amp;lt; $(id) `id` €'])('%j is stored sealed, and opens', (typed) => {
    const sealed = stored(remoteTask(), typed);
    expect(sealed).toMatch(/^pw1\.console\.[\w-]+$/);
    expect(openPassword(sealed)).toBe(typed);
  });

  phpTest('never comes back to the form, and outlasts saving the step again', () => {
    const wizard = remoteTask();
    stored(wizard, 'secret');
    const shown = wizard.shown({ macro: '_sshPassword_', encrypt_on_true: '_sshPasswordEncrypt_' });
    expect(shown).toMatch(/^pw1\.console\./);
    wizard.save('Worker setup', { 'SSH port': '2222' });
    expect(openPassword(wizard.macros._sshPassword_ ?? '')).toBe('secret');
    expect(stored(wizard, '')).toBe('');
  });

  phpTest('is sealed with the key file where there is one', () => {
    const keyFile = join(writeTree({ key: '0123456789abcdef\n' }), 'key');
    expect(stored(remoteTask({ PANDORA_PLAYWRIGHT_KEY_FILE: keyFile }), 'secret')).toMatch(/^pw1\.keyfile\./);
  });

  phpTest('is not stored at all when the encrypter fails', () => {
    expect(stored(remoteTask({ PANDORA_PLAYWRIGHT_KEY_FILE: tempDir() }), 'secret')).toBe(NOT_SEALED);
  });
});
