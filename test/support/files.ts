import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writeFiles } from '../../scripts/files.ts';

/** An empty folder that is removed when the current test ends. */
export function tempDir(parent = tmpdir()): string {
  const dir = realpathSync(mkdtempSync(join(parent, 'pandora-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Writes files, keyed by relative path, into a new `tempDir` and returns it. */
export function writeTree(files: Record<string, string | Uint8Array>, parent?: string): string {
  const dir = tempDir(parent);
  writeFiles(dir, files);
  return dir;
}
