import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { BINARY, BUNDLE } from '../../scripts/project.ts';
import { tempDir } from './files.ts';
import { STARVED } from './stalls.ts';

export interface RunOptions {
  /** Added to an environment of only `DOCKER_HOST` and a fresh state folder. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** By default an empty folder. */
  cwd?: string;
  input?: string | Uint8Array;
  /** A command that starts the program, such as `['timeout', '20']`. */
  under?: string[];
  /** Another copy of the program, such as an installed one. */
  program?: string[];
}

export interface Run {
  /** `null` when a signal ended it. */
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
  ms: number;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  done: Promise<Run>;
}

/** The command that starts the program under test. */
export const PROGRAM: string[] = process.env.TEST_BUNDLE ? [process.execPath, BUNDLE] : [BINARY];

export function runBinary(args: readonly string[], options?: RunOptions): Promise<Run> {
  return spawnBinary(args, options).done;
}

/** Starts the program without waiting for it. If it is still running when the test ends, it is stopped. */
export function spawnBinary(args: readonly string[], options: RunOptions = {}): Running {
  const { env, cwd = tempDir(), input, under = [], program = PROGRAM } = options;
  const [command = '', ...rest] = [...under, ...program, ...args];
  const startedMs = performance.now();
  const child = spawn(command, rest, {
    cwd,
    env: { DOCKER_HOST: process.env.DOCKER_HOST, PANDORA_PLAYWRIGHT_STATE_DIR: tempDir(), ...env },
  });
  // The program may exit without reading its input.
  child.stdin.on('error', () => {}).end(input);

  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
    });
  }
  child.once('close', () => {
    globalThis.wasStarved ||= STARVED.test(output.stdout + output.stderr);
  });
  const done = once(child, 'close').then(([code, signal]) => ({
    code,
    signal,
    ...output,
    ms: performance.now() - startedMs,
  }));

  onTestFinished(async () => {
    child.kill('SIGTERM');
    const lastResort = setTimeout(() => child.kill('SIGKILL'), 20_000);
    await done.finally(() => clearTimeout(lastResort));
  });
  return { child, output, done };
}
