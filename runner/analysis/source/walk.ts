import { type Dirent, readdirSync } from 'node:fs';
import { codeOrMessage, Fault } from '../../fault.ts';

export interface WalkOptions {
  /** Leaves out a folder, given as a path relative to the walk's start, with all that it holds. */
  prune?(folder: string, name: string): boolean;
  /** Told of each folder that cannot be read. The walk goes on without it. */
  onUnreadable?(folder: string, reason: string): void;
  maxEntries?: number;
}

const MAX_ENTRIES = 2_000_000;
const NEVER_ENTERED = new Set(['node_modules', '.git']);

/**
 * The regular files under `start`, relative to it and byte-sorted. Links are skipped, as Playwright skips them, so a
 * walk can neither leave the tree nor loop.
 */
export function walkFiles(start: string, options: WalkOptions = {}): string[] {
  const { maxEntries = MAX_ENTRIES } = options;
  const files: string[] = [];
  const pending = [''];
  let seen = 0;
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    for (const entry of entriesOf(start, folder, options)) {
      if (++seen > maxEntries) {
        throw new Fault('task', `${start} holds more than ${maxEntries} files and folders.`, {
          remedy: 'Name the folder of the project itself.',
        });
      }
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isFile()) files.push(path);
      else if (entry.isDirectory() && !NEVER_ENTERED.has(entry.name) && !options.prune?.(path, entry.name)) {
        pending.push(path);
      }
    }
  }
  return files.sort(byBytes);
}

/** Orders texts as their UTF-8 bytes would be, whatever the locale. */
export function byBytes(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    if (a.charCodeAt(at) !== b.charCodeAt(at)) return (a.codePointAt(at) ?? 0) - (b.codePointAt(at) ?? 0);
  }
  return a.length - b.length;
}

function entriesOf(start: string, folder: string, options: WalkOptions): Dirent[] {
  try {
    return readdirSync(`${start}/${folder}`, { withFileTypes: true });
  } catch (thrown) {
    options.onUnreadable?.(folder || '.', codeOrMessage(thrown));
    return [];
  }
}
