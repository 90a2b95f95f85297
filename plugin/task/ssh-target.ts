import { readFile, stat } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { codeOrMessage, Fault } from '../../runner/fault.ts';
import { addressOf, type HostKeyPin, type SshSettingNames, type SshTarget } from '../../runner/ssh/target.ts';
import { objectWith } from '../schema.ts';
import type { RecordFormat, StateStore } from '../state/store.ts';
import { readCredential } from './credential.ts';
import type { Worker } from './locations.ts';
import { insideRoot } from './roots.ts';
import type { SettingKey, Settings } from './settings.ts';

const FINGERPRINT = /SHA256:[A-Za-z0-9+/]{43}(?![A-Za-z0-9+/])/;
const MAX_KEY_BYTES = 64 * 1024;

const PIN: RecordFormat<{ fingerprint: string }> = {
  folder: 'host-keys',
  version: 1,
  schema: objectWith({ fingerprint: { type: 'string', pattern: FINGERPRINT.source } }),
};

export const WORKER_SETTINGS = {
  host: 'ssh_address',
  port: 'ssh_port',
  password: 'ssh_password',
  keyFile: 'ssh_key_file',
  hostKey: 'ssh_host_key',
} as const satisfies Record<string, SettingKey>;

const LOCATION_SETTINGS: SshSettingNames = {
  ...WORKER_SETTINGS,
  host: 'its line of locations',
  port: 'its line of locations',
  keyFile: 'key= or ssh_key_file',
  hostKey: 'fingerprint= in its line of locations',
};

/** Gathers what is needed to log in to a worker: from its own line, the task's settings, the keys folder and earlier runs' pins. */
export async function sshTarget(
  { name, ssh }: Required<Worker>,
  settings: Settings,
  keysRoot: string,
  state: StateStore,
): Promise<SshTarget> {
  const address = { host: readHost(ssh.host), port: ssh.port };
  const { user, password } = await readAccount(settings);
  const keyFile = ssh.keyFile ?? settings.ssh_key_file;
  const key = keyFile ? await readKey(keysRoot, keyFile, ssh.keyFile ? 'locations' : 'ssh_key_file') : undefined;
  if (!password && !key) {
    throw new Fault('task', 'The task has no SSH password, credential or key file.', {
      remedy: 'Give one of them in the Worker setup step.',
    });
  }
  const isTheTasksHost =
    ssh.host.toLowerCase() === settings.ssh_address.toLowerCase() && ssh.port === settings.ssh_port;
  const fingerprint = ssh.fingerprint ?? (isTheTasksHost ? settings.ssh_host_key : '');
  const hostKey = await hostKeyPin(fingerprint, 'ssh_host_key', addressOf(address), state);
  const names = name ? LOCATION_SETTINGS : WORKER_SETTINGS;
  return { ...address, user: ssh.user ?? user, password: password || undefined, key, hostKey, settings: names };
}

/** The fingerprint that `setting` gives or, when it is empty, the one that `address` showed first. */
export async function hostKeyPin(
  typed: string,
  setting: SettingKey,
  address: string,
  state: StateStore,
): Promise<HostKeyPin> {
  return typed ? givenPin(typed, setting) : storedPin(state, address);
}

function readHost(typed: string): string {
  const host = typed.replace(/^\[(.*)\]$/, '$1');
  if (isIPv6(host) || /^[\p{L}\p{N}_.-]{1,253}$/u.test(host)) return host.toLowerCase();
  throw new Fault('task', `ssh_address ${typed ? 'is not a host name or an IP address' : 'is empty'}.`, {
    remedy: 'A remote worker needs its host alone there: the user goes in ssh_user and the port in ssh_port.',
  });
}

async function readAccount(settings: Settings): Promise<{ user: string; password: string }> {
  const { ssh_credential, ssh_user, ssh_password, ssh_password_encrypt } = settings;
  if (ssh_credential) {
    const { user, password } = readCredential(ssh_credential, 'ssh_credential');
    return { user: user || ssh_user, password };
  }
  const { openPassword, sealedWith } = await import('./password.ts');
  // Unticking the box in the wizard saves the field as it is, which is sealed unless the password was typed again.
  const sealed = ssh_password_encrypt || sealedWith(ssh_password);
  return { user: ssh_user, password: sealed ? openPassword(ssh_password) : ssh_password };
}

export async function readKey(
  keysRoot: string,
  typed: string,
  setting: SettingKey,
): Promise<NonNullable<SshTarget['key']>> {
  const path = insideRoot(keysRoot, typed, setting);
  try {
    const file = await stat(path);
    if (!file.isFile() || file.size > MAX_KEY_BYTES) throw new Error('not a regular file of at most 64 KB');
    return { path, content: await readFile(path) };
  } catch (cause) {
    throw new Fault('task', `${setting} ${path} cannot be read (${codeOrMessage(cause)}).`, {
      remedy: `Put the file in ${keysRoot} on the Pandora server, readable by the user that runs it.`,
      cause,
    });
  }
}

/** It holds for this task alone: one task's author must not choose the key that other tasks send their passwords to. */
function givenPin(typed: string, setting: SettingKey): HostKeyPin {
  // A whole line of `ssh-keygen -l` may be pasted.
  const [expected] = FINGERPRINT.exec(typed) ?? [];
  if (expected) return { expected, remember: async () => {} };
  throw new Fault('task', `${setting} is not a SHA256: fingerprint.`, {
    remedy: 'Copy it from this command on the host: ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub',
  });
}

async function storedPin(state: StateStore, address: string): Promise<HostKeyPin> {
  return {
    expected: (await state.read(PIN, address))?.fingerprint,
    file: state.pathOf(PIN, address),
    remember: async (fingerprint) => void (await state.write(PIN, address, { fingerprint })),
  };
}
