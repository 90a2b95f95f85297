import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../files.ts';
import { currentHost } from './docker.ts';
import { closedPort } from './port.ts';
import { requireTools } from './system-tools.ts';
import { waitFor } from './wait.ts';

/**
 * OpenSSH's own sshd on loopback, with the run's Docker engine at /var/run/docker.sock. Its accounts, PAM rules and /run
 * exist only in a mount namespace of its own. The user `worker` may use Docker, and `guest` may not.
 */
export interface Sshd {
  port: number;
  /** Both users have it. */
  password: string;
  /** Holds two keys that both users may log in with: `plain`, and `locked` with the passphrase `open sesame`. */
  keysDir: string;
  /** The file of the public keys that may log in. */
  authorizedKeys: string;
  fingerprints: { ed25519: string; ecdsa: string };
  /** The task settings that log in as `worker` with the password. */
  settings: Record<string, string | number>;
  /** How many lines of its log match. */
  logged(pattern: RegExp): number;
  stop(): Promise<void>;
}

export interface SshdOptions {
  /** Lines of sshd_config, which win over the defaults. */
  config?: string[];
  /** `absent` has neither the socket nor the command, and `stopped` only the command. */
  docker?: 'running' | 'stopped' | 'absent';
  /** The engine behind it, as for `DOCKER_HOST`. By default the run's. */
  engine?: string;
  /** Takes Docker's place: the socket of a Podman, where the host has it, and the folder of its programs. */
  podman?: { socket: string; at: string; programs: string };
  shell?: string;
}

export const WORKER_UID = 61001;

const ENTER = `
  touch docker.sock && mount --bind "$1" docker.sock
  for path in passwd shadow group pam.d; do mount --bind $path /etc/$path; done
  mount -t tmpfs -o mode=755 tmpfs /run
  mkdir -m 755 /run/sshd
  chmod 644 authorized_keys && touch /run/authorized_keys && mount --bind authorized_keys /run/authorized_keys
  if [ "$2" = running ]; then install -D /dev/null "$3" && mount --bind docker.sock "$3"; fi
  if [ -n "$4" ]; then
    mkdir /run/programs && mount --bind "$4" /run/programs && ln -s /usr/bin/id /run/id
    install -d -m 700 -o worker /run/.config /run/user/${WORKER_UID}
  fi
  exec "$(command -v sshd)" -D -e -f "$PWD/sshd_config"`;

/** `dir` is an empty folder that lasts as long as the server. */
export async function launchSshd(
  dir: string,
  { config = [], docker = 'running', engine = currentHost(), podman, shell = '/bin/sh' }: SshdOptions = {},
): Promise<Sshd> {
  await requireTools(['sshd', 'ssh-keygen', 'openssl']);
  const { socket, at, programs } = podman ?? {
    socket: docker === 'absent' ? '/dev/null' : engine.replace(/^unix:\/\//, ''),
    at: '/run/docker.sock',
    programs: '',
  };
  const path = podman
    ? '/run/programs/bin:/run'
    : docker === 'absent'
      ? '/nonexistent'
      : '/usr/local/bin:/usr/bin:/bin';
  const password = `"p'a\\s&ñ ${randomUUID()}`;
  const [port, keysDir] = [await closedPort(), join(dir, 'keys')];
  mkdirSync(keysDir);
  writeFiles(dir, {
    ...accounts(password, shell, statSync(socket).gid),
    authorized_keys:
      makeKey(keysDir, 'plain').publicKey + makeKey(keysDir, 'locked', 'ed25519', 'open sesame').publicKey,
  });
  const fingerprints = {
    ed25519: makeKey(dir, 'ed25519').fingerprint,
    ecdsa: makeKey(dir, 'ecdsa', 'ecdsa').fingerprint,
  };
  const defaults = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${dir}/ed25519`,
    `HostKey ${dir}/ecdsa`,
    'PidFile none',
    'UsePAM yes',
    'AuthorizedKeysFile /run/authorized_keys',
    `SetEnv PATH=${path}${podman ? ` CONTAINER_HOST=unix://${at} XDG_RUNTIME_DIR=/run/user/${WORKER_UID}` : ''}`,
  ];
  writeFileSync(join(dir, 'sshd_config'), [...config, ...defaults, ''].join('\n'));

  // In a PID namespace of its own, its sessions end with it.
  const isolate = ['--pdeathsig', 'KILL', 'unshare', '--mount', '--pid', '--mount-proc', '--kill-child'];
  const child = spawn('setpriv', [...isolate, 'sh', '-euc', ENTER, 'sh', socket, docker, at, programs], { cwd: dir });
  const closed = once(child, 'close');
  const stop = async (): Promise<void> => void (child.kill('SIGKILL') && (await closed));
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  await waitFor('sshd', () => log.includes('Server listening') || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(`sshd did not start:\n${log}`);

  const settings = { worker_mode: 'remote', ssh_address: '127.0.0.1', ssh_port: port, ssh_user: 'worker' };
  const logged = (pattern: RegExp): number => log.split('\n').filter((line) => pattern.test(line)).length;
  return {
    port,
    password,
    keysDir,
    authorizedKeys: join(dir, 'authorized_keys'),
    fingerprints,
    settings: { ...settings, ssh_password: password },
    logged,
    stop,
  };
}

function accounts(password: string, shell: string, dockerGid: number): Record<string, string> {
  const hash = execFileSync('openssl', ['passwd', '-6', '-stdin'], { input: password, encoding: 'utf8' }).trim();
  const lines = (...entries: string[]): string => `${entries.join('\n')}\n`;
  return {
    passwd: lines(
      'root:x:0:0::/root:/bin/false',
      'sshd:x:61000:61000::/run/sshd:/bin/false',
      `worker:x:${WORKER_UID}:61000::/run:${shell}`,
      `guest:x:61002:61000::/run:${shell}`,
    ),
    shadow: lines(`worker:${hash}:20000::::::`, `guest:${hash}:20000::::::`),
    group: lines('users:x:61000:', `docker:x:${dockerGid}:worker`),
    'pam.d/sshd': lines(
      'auth required pam_unix.so nodelay',
      'account required pam_unix.so',
      'session required pam_permit.so',
    ),
  };
}

export function makeKey(
  dir: string,
  name: string,
  type = 'ed25519',
  passphrase = '',
): { publicKey: string; fingerprint: string } {
  const keygen = (...args: string[]): string =>
    execFileSync('ssh-keygen', [...args, '-f', join(dir, name)], { encoding: 'utf8' });
  keygen('-q', '-t', type, '-a', '1', '-N', passphrase);
  return { publicKey: keygen('-y', '-P', passphrase), fingerprint: String(keygen('-l').split(' ')[1]) };
}
