import { createHash } from 'node:crypto';
import { connect, type Socket } from 'node:net';
import ssh2, { type Client, type ServerHostKeyAlgorithm } from 'ssh2';
import { codeOf, Fault } from '../fault.ts';
import { Authenticator, type Credentials } from './authenticator.ts';
import { addressOf, type SshTarget, Unreachable } from './target.ts';

/** A logged-in connection. */
export interface SshConnection {
  client: Client;
  socket: Socket;
}

export interface HostKey {
  /** As the key names itself, such as `ssh-ed25519`. */
  type: string;
  fingerprint: string;
}

/** How one attempt to connect and log in ended. */
export type Handshake =
  | { outcome: 'ready'; connection: SshConnection; hostKey: HostKey }
  | { outcome: 'other-key'; hostKey: HostKey }
  /** The host hung up before any password was sent, so another attempt does no harm. */
  | { outcome: 'dropped' }
  | { outcome: 'failed'; fault: Fault };

const LOGIN_TIMEOUT_MS = 20_000;
/** A dead link is noticed within 30 s, inside Pandora's default task timeout. */
const KEEPALIVE = { keepaliveInterval: 5000, keepaliveCountMax: 5 };

/** Rejects only when `signal` aborts, or the target's tunnel fails. */
export async function handshake(
  target: SshTarget,
  credentials: Credentials,
  keyAlgorithms: ServerHostKeyAlgorithm[],
  signal: AbortSignal,
): Promise<Handshake> {
  signal.throwIfAborted();
  const socket = (await target.tunnel?.(signal)) ?? connect({ host: target.host, port: target.port, noDelay: true });
  const client = new ssh2.Client();
  return new Promise((resolve, reject) => {
    let hostKey: HostKey | undefined;
    const abort = (): void => {
      socket.destroy();
      reject(signal.reason);
    };
    const end = (result: Handshake): void => {
      signal.removeEventListener('abort', abort);
      client.off('error', onError).off('close', onHangUp);
      if (result.outcome !== 'ready') socket.destroy();
      resolve(result);
    };
    const fail = (fault: Fault): void => end({ outcome: 'failed', fault });
    const authenticator = new Authenticator(target, credentials, fail);
    const onHangUp = (): void =>
      authenticator.sentPassword ? fail(hungUpOnPassword(target)) : end({ outcome: 'dropped' });
    const onError = (error: Error): void => {
      if (/too many authentication failures/i.test(error.message)) fail(authenticator.refused());
      else if (isHangUp(error)) onHangUp();
      else fail(connectionFault(target, error));
    };

    signal.addEventListener('abort', abort);
    client
      // ssh2 may report one failure several times, and an unheard error would end the process.
      .on('error', () => {})
      .on('error', onError)
      .on('close', onHangUp)
      .on('change password', () => fail(passwordExpired(target)))
      .on('ready', () => hostKey && end({ outcome: 'ready', connection: { client, socket }, hostKey }))
      .connect({
        ...KEEPALIVE,
        sock: socket,
        username: target.user,
        readyTimeout: LOGIN_TIMEOUT_MS,
        // ssh2 would not forward a socket through a server that does not call itself OpenSSH.
        strictVendor: false,
        algorithms: { serverHostKey: keyAlgorithms },
        authHandler: (offered, partlyAccepted) => authenticator.next(offered, partlyAccepted),
        // Also called at each later change of session keys, when the host must still be the same.
        hostVerifier: (blob: Buffer): boolean => {
          const shown = hostKeyOf(blob);
          const expected = hostKey?.fingerprint ?? target.hostKey.expected ?? shown.fingerprint;
          if (shown.fingerprint === expected) hostKey = shown;
          else end({ outcome: 'other-key', hostKey: shown });
          return shown.fingerprint === expected;
        },
      });
  });
}

function hostKeyOf(blob: Buffer): HostKey {
  return {
    type: blob.toString('latin1', 4, 4 + blob.readUInt32BE(0)),
    fingerprint: `SHA256:${createHash('sha256').update(blob).digest('base64').replace(/=+$/, '')}`,
  };
}

function isHangUp(error: Error): boolean {
  return ['ECONNRESET', 'EPIPE'].includes(codeOf(error) ?? '') || error.message === 'Connection lost before handshake';
}

function hungUpOnPassword(target: SshTarget): Fault {
  return new Fault('ssh', `${addressOf(target)} hung up after the password of ${target.user} was sent.`, {
    remedy: "Check the password, and in sshd's log whether the account is locked or has expired.",
  });
}

function passwordExpired(target: SshTarget): Fault {
  return new Fault('ssh', `The password of ${target.user} on ${target.host} has expired.`, {
    remedy: 'Renew it there, and type the new one in the task.',
  });
}

function connectionFault(target: SshTarget, cause: Error): Fault {
  const fault = (message: string, remedy: string): Fault => new Unreachable('ssh', message, { remedy, cause });
  const { host, port } = target.settings;
  const hostAndPort = host === port ? host : `${host} and ${port}`;
  const address = addressOf(target);
  const code = codeOf(cause);
  if (code === 'ECONNREFUSED') {
    return fault(`Nothing listens for SSH on ${address}.`, `Check ${hostAndPort}, and that sshd is running.`);
  }
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return fault(`The name ${target.host} does not resolve.`, `Check ${host} and this server's DNS.`);
  }
  if (code === 'ETIMEDOUT' || (cause as { level?: string }).level === 'client-timeout') {
    return fault(
      `${address} did not complete an SSH login within ${LOGIN_TIMEOUT_MS / 1000} s.`,
      `Check ${hostAndPort}, the firewall and the load of the host.`,
    );
  }
  if (code?.endsWith('UNREACH')) return fault(`There is no route to ${address}.`, `Check ${host} and the network.`);
  return fault(
    `SSH to ${address} failed: ${cause.message || code}.`,
    `Check that ${port} has the host's SSH port, and read sshd's log.`,
  );
}
