import { runInNewContext } from 'node:vm';
import { Minimatch } from 'minimatch';
import { codeOf } from '../../fault.ts';
import type { Pattern } from './selections.ts';

/** Regular expressions see a path under this folder in place of the host's, whose names must never affect a match. */
const STAND_IN_ROOT = '/app';

/** Matches root-relative paths as Playwright matches `testMatch` and `testIgnore`. */
export function fileMatcher(patterns: Pattern[], root: string): (path: string) => boolean {
  const tests = patterns.map((pattern): ((path: string) => boolean) => {
    if (pattern instanceof RegExp) return (path) => `${STAND_IN_ROOT}/${path}`.search(pattern) >= 0;
    const glob = new Minimatch(anchored(pattern, root), { nocase: true, dot: true });
    return (path) => glob.match(`/${path}`);
  });
  return (path) => tests.some((matches) => matches(path));
}

/**
 * The result of `work`, or nothing if it takes longer than `limitMs`. A project's patterns can backtrack for years, and
 * only a script's timeout can stop that. The script is ours: no code of the project is run.
 */
export function withinTime<T>(limitMs: number, work: () => T): T | undefined {
  try {
    return runInNewContext('work()', { work }, { timeout: limitMs }) as T;
  } catch (thrown) {
    if (codeOf(thrown) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw thrown;
  }
}

function anchored(glob: string, root: string): string {
  if (glob.startsWith(`${root}/`)) return glob.slice(root.length);
  return glob.startsWith('**/') ? glob : `**/${glob}`;
}
