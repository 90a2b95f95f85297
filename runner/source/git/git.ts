import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex, Readable } from 'node:stream';
import { killIfAlive } from '../../../docker/common/fallbacks.ts';
import { clipStart } from '../../../docker/protocol/clip.ts';
import { Fault } from '../../fault.ts';
import { MAX_PROJECT_MB } from '../source.ts';

export interface GitOptions {
  config?: Record<string, string>;
  env?: Record<string, string>;
  input?: string;
  /** Joined to the descriptor `CHANNEL_FD`. */
  channel?: Duplex;
  /** Takes stdout as it comes, in place of its being returned. It stops git by throwing. */
  read?(stdout: Readable): Promise<void>;
  onProgress?(): void;
  /** Replaces the repository's own. */
  signal?: AbortSignal;
}

export const CHANNEL_FD = 3;

/** Git ended with an error. The message is the end of its stderr. */
export class GitError extends Error {}

export const MAX_FILE_BYTES = MAX_PROJECT_MB * 2 ** 20;
const MAX_MEMORY_KB = 1536 * 1024;
const MAX_OUTPUT_LENGTH = 4000;
const NOT_FOUND_EXIT_CODE = 127;

/** The kernel holds these as a download arrives: a pack is one file, and a few bytes of it can ask for gigabytes of memory. */
const BOUNDED = `ulimit -c 0; ulimit -f ${MAX_FILE_BYTES / 512}; ulimit -d ${MAX_MEMORY_KB}; exec git "$@"`;

const CONFIG = {
  'core.hooksPath': '/dev/null',
  'core.logAllRefUpdates': 'false',
  'fetch.unpackLimit': '1',
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'pack.threads': '1',
};

/** Runs git on a repository of our own making. It reads no configuration of the machine's, and speaks no protocol unasked. */
export class Git {
  readonly workTree: string;
  readonly dir: string;
  readonly signal: AbortSignal;

  constructor(workTree: string, signal: AbortSignal) {
    this.workTree = workTree;
    this.dir = `${workTree}/.git`;
    this.signal = signal;
  }

  /** Returns stdout, trimmed. */
  async run(args: string[], { signal = this.signal, channel, ...options }: GitOptions = {}): Promise<string> {
    signal.throwIfAborted();
    const config = Object.entries({ ...CONFIG, ...options.config }).flatMap((entry) => ['-c', entry.join('=')]);
    const child = spawn('/bin/sh', ['-c', BOUNDED, 'git', ...config, ...args], {
      cwd: this.workTree,
      env: { ...this.#environment(), ...options.env },
      // A process group of its own, so that its helpers can be ended with it.
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    const closed = once(child, 'close');
    const kill = (): void => {
      if (child.pid) killIfAlive(-child.pid);
    };
    signal.addEventListener('abort', kill);

    let [stdout, stderr] = ['', ''];
    child.stdin.on('error', () => {}).end(options.input);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = clipStart(stderr + text, MAX_OUTPUT_LENGTH);
      options.onProgress?.();
    });
    const ours = (child.stdio[CHANNEL_FD] as Duplex).on('error', () => {});
    // Git ends its side before it reads the pack.
    ours.allowHalfOpen = true;
    if (channel) channel.pipe(ours).pipe(channel);
    // Unread, it would keep the child from closing.
    child.once('exit', () => ours.destroy());
    const collect = async (stream: Readable): Promise<void> => {
      for await (const text of stream) stdout = clipStart(stdout + text, MAX_OUTPUT_LENGTH);
    };

    try {
      const [[code]] = await Promise.all([closed, (options.read ?? collect)(child.stdout.setEncoding('utf8'))]);
      signal.throwIfAborted();
      if (code === NOT_FOUND_EXIT_CODE) throw notInstalled();
      if (code !== 0) throw new GitError(stderr.trim());
      return stdout.trim();
    } catch (thrown) {
      kill();
      await closed;
      throw thrown;
    } finally {
      signal.removeEventListener('abort', kill);
    }
  }

  #environment(): NodeJS.ProcessEnv {
    return {
      PATH: process.env.PATH || '/usr/local/bin:/usr/bin:/bin',
      // With none, curl would look up the user's own, and send the logins in its .netrc.
      HOME: '/dev/null',
      LC_ALL: 'C',
      GIT_DIR: this.dir,
      GIT_WORK_TREE: this.workTree,
      GIT_ALLOW_PROTOCOL: '',
      GIT_ATTR_NOSYSTEM: '1',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_TERMINAL_PROMPT: '0',
    };
  }
}

/** The line in which git says why it gave up. The pages of a host that is down are left out: it may be any server on the network. */
export function reasonOf({ message }: GitError): string {
  return /^(?:fatal|error): (?:unable to access '.*?': )?(.*?)\.?\s*$/m.exec(message)?.[1] ?? 'git gave no reason';
}

function notInstalled(): Fault {
  return new Fault('source', 'git is not installed on the Pandora server.', {
    remedy: 'Install its package, as with dnf install git-core or apt install git.',
  });
}
