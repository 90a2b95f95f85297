import {
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { codeOf, Fault } from '../../../runner/fault.ts';
import { EVIDENCE_MARK } from '../../../runner/source/source.ts';
import { insideRoot } from '../../task/roots.ts';
import { claim } from './draft.ts';

/** An open folder. */
export interface HeldFolder extends Disposable {
  /** Keeps naming this folder, even if someone renames it and puts a link in its place. */
  path: string;
  /** Where it was when it was opened. */
  shown: string;
  fd: number;
}

const MAX_LINKS = 20;

/**
 * Opens a folder below the debug root, making it if need be. We are root, and Pandora's web user can write
 * to the folders above it: so each is opened from its parent's descriptor, and only root's links are followed.
 * Throws a `Fault` if the folder must not be used, and the system's error if it cannot be.
 */
export function openDebugFolder(root: string, directory: string, namedAfterTask = false): HeldFolder {
  insideRoot(root, directory, 'debug_directory');
  const path = resolve(root, directory);
  using parent = descend(dirname(path), 0);
  const name = basename(path);
  refuseNesting(parent);
  makeWay(join(parent.path, name), namedAfterTask);
  const folder = enter(parent, name, 0);
  try {
    if (!isOursAlone(fstatSync(folder.fd)) || !claim(folder.path))
      throw unusable(`${path} holds files that this plugin did not put there, or is open to other users`);
    shareWithConsole(folder);
    return folder;
  } catch (thrown) {
    folder[Symbol.dispose]();
    throw thrown;
  }
}

/** Closes a folder to all but its owner and the web server's group, which what is made in it then inherits. */
function shareWithConsole({ fd, shown }: HeldFolder): void {
  if (process.getuid?.() === 0) fchownSync(fd, -1, groupAbove(shown));
  fchmodSync(fd, 0o2750);
}

/** The nearest group other than root's. Pandora gives its spool the web server's. */
function groupAbove(path: string): number {
  const parent = dirname(path);
  return parent === path ? 0 : statSync(parent).gid || groupAbove(parent);
}

/**
 * Another user could put links in a folder of theirs while we write, so it is made anew. One that the vendor's plugin
 * filled is kept under another name.
 */
function makeWay(path: string, namedAfterTask: boolean): void {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found?.isDirectory()) return;
  const names = readdirSync(path);
  const isVendors = !names.includes(EVIDENCE_MARK) && (namedAfterTask || names.includes('manifest.json'));
  if (names.length > 0 && isVendors) renameSync(path, `${path}.before-${new Date().toISOString().replace(/\D/g, '')}`);
  else if (names.length === 0 && !isOursAlone(found)) rmdirSync(path);
}

function descend(path: string, links: number): HeldFolder {
  if (path === sep) return hold(sep, sep);
  using parent = descend(dirname(path), links);
  return enter(parent, basename(path), links);
}

function enter(parent: HeldFolder, name: string, links: number): HeldFolder {
  const [path, shown] = [join(parent.path, name), join(parent.shown, name)];
  refuseNesting(parent);

  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found?.isSymbolicLink()) {
    const trusted = found.uid === 0 || found.uid === process.getuid?.();
    if (!trusted || links >= MAX_LINKS) throw unusable(`${shown} is a link that another user made, or a loop`);
    return descend(resolve(parent.shown, readlinkSync(path)), links + 1);
  }
  if (found && !found.isDirectory()) throw unusable(`${shown} is not a folder`);
  const made = !found && makeFolder(path);
  const folder = hold(path, shown);
  // The console has to get in, whatever our umask is. A folder swapped in meanwhile keeps its mode.
  if (made && readdirSync(folder.path).length === 0 && isOursAlone(fstatSync(folder.fd))) fchmodSync(folder.fd, 0o755);
  return folder;
}

function refuseNesting(parent: HeldFolder): void {
  if (existsSync(join(parent.path, EVIDENCE_MARK)))
    throw unusable(`${parent.shown} is a debug folder itself, and is emptied by each run of its task`);
}

/** False if another task's run has just made it. */
function makeFolder(path: string): boolean {
  try {
    mkdirSync(path, 0o755);
    return true;
  } catch (thrown) {
    if (codeOf(thrown) === 'EEXIST') return false;
    throw thrown;
  }
}

function hold(path: string, shown: string): HeldFolder {
  const fd = openSync(path, constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  const held = process.platform === 'linux' ? `/proc/self/fd/${fd}` : shown;
  return { fd, shown, path: held, [Symbol.dispose]: () => closeSync(fd) };
}

function isOursAlone({ uid, mode }: { uid: number; mode: number }): boolean {
  return uid === process.getuid?.() && (mode & 0o022) === 0;
}

function unusable(why: string): Fault {
  return new Fault('task', `debug_directory cannot be used: ${why}.`, {
    remedy: 'Move that out of the way, or name another folder.',
  });
}
