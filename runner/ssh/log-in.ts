import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerHostKeyAlgorithm } from 'ssh2';
import { Fault } from '../fault.ts';
import type { Trace } from '../scope.ts';
import { credentialsOf } from './authenticator.ts';
import { type HostKey, handshake, type SshConnection } from './handshake.ts';
import { addressOf, type SshTarget, Unreachable } from './target.ts';

/** Each type of host key with the algorithms that make a host show it, best first. */
const KEY_TYPES: [type: string, algorithms: ServerHostKeyAlgorithm[]][] = [
  ['ssh-ed25519', ['ssh-ed25519']],
  ['ecdsa-sha2-nistp256', ['ecdsa-sha2-nistp256']],
  ['ecdsa-sha2-nistp384', ['ecdsa-sha2-nistp384']],
  ['ecdsa-sha2-nistp521', ['ecdsa-sha2-nistp521']],
  ['ssh-rsa', ['rsa-sha2-512', 'rsa-sha2-256', 'ssh-rsa']],
];
const MAX_DROPS = 6;
const FIRST_RETRY_MS = 150;

/** Connects, verifies the host and logs in. */
export async function logIn(target: SshTarget, signal: AbortSignal, trace: Trace): Promise<SshConnection> {
  const credentials = credentialsOf(target);
  // A host shows one of its keys at a time, so the expected one may be of a type that was not asked for first.
  const otherKeys: HostKey[] = [];
  let keyTypes = KEY_TYPES;
  let drops = 0;
  while (keyTypes.length > 0 && drops < MAX_DROPS) {
    trace(`Connecting SSH to ${addressOf(target)} as ${target.user}`);
    const algorithms = keyTypes.flatMap(([, names]) => names);
    const result = await handshake(target, credentials, algorithms, signal);
    if (result.outcome === 'ready') {
      trace(`SSH authenticated; host key ${result.hostKey.fingerprint}`);
      if (target.hostKey.expected === undefined) await target.hostKey.remember(result.hostKey.fingerprint);
      return result.connection;
    }
    if (result.outcome === 'failed') {
      if (otherKeys.length > 0 && /no matching host key/.test(result.fault.message)) break;
      throw result.fault;
    }
    if (result.outcome === 'other-key') {
      otherKeys.push(result.hostKey);
      if (!keyTypes.some(([type]) => type === result.hostKey.type)) break;
      keyTypes = keyTypes.filter(([type]) => type !== result.hostKey.type);
    } else if (++drops < MAX_DROPS) {
      await backOff(drops, signal);
    }
  }
  throw otherKeys[0] ? changedHostKey(target, otherKeys[0]) : keepsDropping(target);
}

/** With jitter, or the tasks that sshd turned away together would all come back together. */
async function backOff(drops: number, signal: AbortSignal): Promise<void> {
  const delayMs = FIRST_RETRY_MS * 2 ** (drops - 1) * (0.5 + Math.random());
  await sleep(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
}

function changedHostKey(target: SshTarget, { fingerprint }: HostKey): Fault {
  const { expected, file } = target.hostKey;
  const setting = target.settings.hostKey;
  const change = file ? `has changed: it is ${fingerprint}, and was` : `is ${fingerprint}, but ${setting} asks for`;
  return new Fault('ssh', `The host key of ${addressOf(target)} ${change} ${expected}. No password was sent.`, {
    remedy: `Compare it with ssh-keygen -lf on that host. If it is right, set ${setting} to ${fingerprint}${file ? `, or delete ${file}` : ''}.`,
  });
}

function keepsDropping(target: SshTarget): Fault {
  return new Unreachable('ssh', `${addressOf(target)} dropped the SSH handshake ${MAX_DROPS} times.`, {
    remedy: `Check that ${target.settings.port} has its SSH port, that it has not banned this server, and sshd's MaxStartups.`,
  });
}
