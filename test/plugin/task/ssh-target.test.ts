import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { StateStore } from '../../../plugin/state/store.ts';
import { sealPassword } from '../../../plugin/task/password.ts';
import { SETTINGS, type Settings } from '../../../plugin/task/settings.ts';
import { sshTarget } from '../../../plugin/task/ssh-target.ts';
import { tempDir, writeTree } from '../../support/files.ts';

const DEFAULTS = Object.fromEntries(
  Object.entries(SETTINGS).map(([key, setting]) => [key, setting.default]),
) as Settings;
const [ONE, OTHER] = [`SHA256:${'a'.repeat(43)}`, `SHA256:${'b'.repeat(43)}`];

function target(settings: Partial<Settings>, { keys = tempDir(), state = new StateStore(tempDir()) } = {}) {
  const all = { ...DEFAULTS, ssh_address: 'Worker.example', ssh_password: 'plain', ...settings };
  return sshTarget({ name: '', ssh: { host: all.ssh_address, port: all.ssh_port } }, all, keys, state);
}

test.each([
  [{}, { host: 'worker.example', port: 22, user: 'root', password: 'plain' }],
  [{ ssh_address: '[::1]' }, { host: '::1' }],
  [{ ssh_password: sealPassword('ñ "x'), ssh_password_encrypt: true }, { password: 'ñ "x' }],
  [
    { ssh_credential: btoa('{"user":"ops","password":"stored"}'), ssh_password_encrypt: true },
    { user: 'ops', password: 'stored' },
  ],
  [{ ssh_host_key: `256 ${ONE} root@worker (ED25519)` }, { hostKey: { expected: ONE } }],
])('%j gives %j', async (settings, expected) => {
  expect(await target(settings)).toMatchObject(expected);
});

test.each([
  [{ ssh_address: '' }, 'ssh_address is empty.'],
  [{ ssh_address: 'root@worker:22' }, 'ssh_address is not a host name or an IP address.'],
  [{ ssh_password: '' }, 'no SSH password, credential or key file'],
  [{ ssh_password: sealPassword(''), ssh_password_encrypt: true }, 'no SSH password, credential or key file'],
  [{ ssh_host_key: 'MD5:aa:bb' }, 'ssh_host_key is not a SHA256: fingerprint.'],
  [{ ssh_key_file: 'absent' }, 'cannot be read (ENOENT)'],
])('%j is a fault: %s', async (settings, message) => {
  await expect(target(settings)).rejects.toMatchObject({ kind: 'task', message: expect.stringContaining(message) });
});

test('a key file comes only from the keys folder', async () => {
  const dir = writeTree({ 'keys/id': 'inside', outside: 'outside' });
  const keys = join(dir, 'keys');
  symlinkSync(join(dir, 'outside'), join(keys, 'link'));

  expect(String((await target({ ssh_key_file: 'id' }, { keys })).key?.content)).toBe('inside');
  await expect(target({ ssh_key_file: '../outside' }, { keys })).rejects.toThrow('must name something inside');
  await expect(target({ ssh_key_file: 'link' }, { keys })).rejects.toThrow('must name something inside');
});

test("a pin holds for one host and port, a task's own key leaves it alone, and a damaged one is a first use", async () => {
  const state = new StateStore(tempDir());
  const pin = async (settings: Partial<Settings> = {}) => (await target(settings, { state })).hostKey;
  const first = await pin();
  await first.remember(ONE);
  await (await pin({ ssh_host_key: OTHER })).remember(OTHER);
  expect([first.expected, (await pin()).expected, (await pin({ ssh_port: 2222 })).expected]).toEqual([
    undefined,
    ONE,
    undefined,
  ]);

  writeFileSync(String(first.file), '{');
  expect((await pin()).expected).toBeUndefined();
  expect(state.warnings).toEqual([expect.stringContaining('damaged')]);
});
