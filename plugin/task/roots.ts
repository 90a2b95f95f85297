import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { tryOr } from '../../docker/common/fallbacks.ts';
import { Fault } from '../../runner/fault.ts';

/** The only folders that a task's settings may name. They come from flags, which the wizard's user cannot set. */
export interface Roots {
  projects: string;
  keys: string;
  debug: string;
}

/** Where debug folders go, in the `incomingdir` of Pandora's server. */
export const DEBUG_FOLDER = 'discovery/tmp/playwright';

export const DEFAULT_ROOTS: Roots = {
  projects: '/etc/pandora_playwright/projects',
  keys: '/etc/pandora_playwright/keys',
  debug: `/var/spool/pandora/data_in/${DEBUG_FOLDER}`,
};

/** What the wizard stores, ours and the vendor's. It names the task's own folder, wherever the debug root is. */
export const USUAL_DEBUG_DIRECTORY = `${DEFAULT_ROOTS.debug}/_taskid_`;

const MAX_PATH_LENGTH = 4096;

/**
 * The real path that setting `key` names, relative to `root` or absolute. It need not exist yet, but it must lie below
 * `root` once every link is followed.
 */
export function insideRoot(root: string, path: string, key: string): string {
  const realRoot = followLinks(resolve(root));
  const target = path.length > MAX_PATH_LENGTH || path.includes('\0') ? undefined : followLinks(resolve(root, path));
  const [first] = realRoot && target ? relative(realRoot, target).split(sep) : [];
  if (!target || !first || first === '..') {
    throw new Fault('task', `${key} must name something inside ${root}.`, {
      remedy: 'Put it there, and give its path from that folder.',
    });
  }
  return target;
}

/** Undefined past a link that leads nowhere yet: whoever creates its target decides where the path ends up. */
function followLinks(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    const parent = isLink(path) ? undefined : followLinks(dirname(path));
    return parent && join(parent, basename(path));
  }
}

function isLink(path: string): boolean {
  return tryOr(() => lstatSync(path).isSymbolicLink(), false);
}
