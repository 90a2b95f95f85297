import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { Fault } from '../../runner/fault.ts';
import type { SettingKey } from './settings.ts';

/** The only folders that a task's settings may name. They come from flags, which the wizard's user cannot set. */
export interface Roots {
  projects: string;
  keys: string;
  debug: string;
}

export const DEFAULT_ROOTS: Roots = {
  projects: '/etc/pandora_playwright/projects',
  keys: '/etc/pandora_playwright/keys',
  debug: '/var/spool/pandora/data_in/discovery/tmp/playwright',
};

/**
 * The real path that setting `key` names, relative to `root` or absolute. It need not exist yet, but it must lie below
 * `root` once every link is followed.
 */
export function insideRoot(root: string, path: string, key: SettingKey): string {
  const realRoot = followLinks(resolve(root));
  const target = followLinks(resolve(root, path));
  const [first] = relative(realRoot, target).split(sep);
  if (path.includes('\0') || first === '' || first === '..') {
    throw new Fault('task', `${key} must name something inside ${root}.`, {
      remedy: 'Put it there, and give its path from that folder.',
    });
  }
  return target;
}

function followLinks(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return join(followLinks(dirname(path)), basename(path));
  }
}
