import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from './project.ts';

/** Runs a program quietly and returns its trimmed stdout. A failure throws with all that it printed. */
export function capture(program: string, args: readonly string[], timeoutMs = 900_000): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { timeout: timeoutMs, maxBuffer: 64 * 2 ** 20 }, (error, stdout) => {
      if (error) reject(new Error(`${error.message}${stdout}`.trim(), { cause: error }));
      else resolve(stdout.trim());
    });
    child.stdin?.end();
  });
}

export function succeeds(attempt: Promise<unknown>): Promise<boolean> {
  return attempt.then(
    () => true,
    () => false,
  );
}

/** Runs a program in the project's root, on this terminal, and returns its exit code: `null` after a signal. */
export async function show(program: string, args: readonly string[]): Promise<number | null> {
  const [code] = await once(spawn(program, args, { cwd: ROOT, stdio: 'inherit' }), 'exit');
  return code;
}

export function onPath(program: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
}
