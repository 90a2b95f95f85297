/** Needs a test case to keep its body as `fn`. Without it, no test is known to write a file. */
import { basename } from 'node:path';
import type { TestCase } from '@playwright/test/reporter';

const MAX_NAMES = 20;

/** A call that writes a file, and its path if that is a plain string. Compiled, an imported one is `(0, _fs.writeFile)(`. */
const WRITE =
  /\b(?:(?:(?:write|append)File(?:Sync)?|createWriteStream|saveAs)\)?\(|storageState\(\s*\{[^}]*?\bpath\b:?)\s*(?:(['"])([^'"\n]{1,200})\1\s*[,)}])?/g;

/** The names of the files that a test's own body writes. One that is computed is empty. */
export function filesWrittenBy(test: TestCase): string[] | undefined {
  const calls = [...String((test as { fn?: unknown }).fn).matchAll(WRITE)];
  const names = new Set(calls.map(([, , path = '']) => basename(path)));
  return names.size > 0 ? [...names].slice(0, MAX_NAMES) : undefined;
}
