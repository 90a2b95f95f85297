/**
 * How a worker tells the job which hooks took hold. It uses a file, since what has failed may be our hook on the
 * worker's messages.
 */
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOOKS, type Hook, type HooksHeld } from '../protocol/hooks.ts';
import { JOB } from '../protocol/job-spec.ts';
import { jobDir } from './job-dir.ts';

const FILE = join(JOB.out, 'hooks.txt');

const reported = new Set<string>();

/** Says whether a hook works. One report of failure outweighs any number of successes. */
export function reportHook(hook: Hook, held: boolean): void {
  const line = `${hook} ${held}`;
  try {
    if (!reported.has(line)) appendFileSync(join(jobDir(), FILE), `${line}\n`);
    reported.add(line);
  } catch {
    // A full disk must not fail the test from here.
  }
}

/** What the workers of the job in `dir` have reported so far. */
export function hooksHeld(dir: string): HooksHeld {
  try {
    const lines = new Set(readFileSync(join(dir, FILE), 'utf8').split('\n'));
    const known = Object.keys(HOOKS).filter((hook) => lines.has(`${hook} true`) || lines.has(`${hook} false`));
    return Object.fromEntries(known.map((hook) => [hook, !lines.has(`${hook} false`)]));
  } catch {
    return {};
  }
}
