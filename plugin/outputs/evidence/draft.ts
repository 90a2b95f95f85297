import {
  chmodSync,
  closeSync,
  existsSync,
  fchmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../../../runner/fault.ts';
import { EVIDENCE_MARK } from '../../../runner/source/source.ts';

const DRAFT_PREFIX = '.draft-';

/** No run lasts this long, so an older draft is that of a run that was killed. */
const ABANDONED_MS = 2 * 3_600_000;

/**
 * Files that gather out of sight in a folder of ours, and appear together. Whatever our umask is, that folder's group
 * can read them, and nobody else.
 */
export class Draft implements Disposable {
  readonly path: string;
  readonly #folder: string;

  /** `folder` must have passed `claim`. */
  constructor(folder: string) {
    this.#folder = folder;
    this.path = mkdtempSync(join(folder, DRAFT_PREFIX));
  }

  /** Opens a new file. The caller closes it. */
  create(path: string): number {
    this.#makeFolder(dirname(path));
    const fd = openSync(join(this.path, path), 'wx');
    fchmodSync(fd, 0o640);
    return fd;
  }

  write(path: string, content: string | Buffer): void {
    const fd = this.create(path);
    try {
      writeFileSync(fd, content);
    } finally {
      closeSync(fd);
    }
  }

  /** A hard link costs neither time nor space, but `from` may be on another disk. */
  copy(from: string, path: string): void {
    try {
      linkSync(from, join(this.path, path));
    } catch (thrown) {
      if (codeOf(thrown) !== 'ENOENT' && lstatSync(from).isFile()) this.write(path, readFileSync(from));
    }
  }

  remove(path: string): void {
    rmSync(join(this.path, path), { force: true });
  }

  /** Its files take the place of all that the folder holds. */
  publish(): void {
    removeAbandonedDrafts(this.#folder);
    for (const name of readdirSync(this.#folder))
      if (name !== EVIDENCE_MARK && !name.startsWith(DRAFT_PREFIX))
        rmSync(join(this.#folder, name), { recursive: true, force: true });
    // Folders first, so that a reader never finds a list of files that are not there yet.
    const entries = readdirSync(this.path, { withFileTypes: true });
    for (const { name } of entries.sort((a, b) => Number(a.isFile()) - Number(b.isFile())))
      renameSync(join(this.path, name), join(this.#folder, name));
  }

  /** It becomes a new folder beside the others. */
  publishAs(name: string, mode: number): void {
    renameSync(this.path, join(this.#folder, name));
    chmodSync(join(this.#folder, name), mode);
  }

  [Symbol.dispose](): void {
    try {
      rmSync(this.path, { recursive: true, force: true });
    } catch {
      // A later run removes it as abandoned.
    }
  }

  #makeFolder(path: string): void {
    const folder = join(this.path, path);
    if (existsSync(folder)) return;
    this.#makeFolder(dirname(path));
    mkdirSync(folder, 0o750);
    // It keeps the bit by which its files inherit its group.
    chmodSync(folder, statSync(folder).mode | 0o750);
  }
}

export function removeAbandonedDrafts(folder: string): void {
  removeOlder(folder, ABANDONED_MS, (name) => name.startsWith(DRAFT_PREFIX));
}

/** Removes the chosen entries of a folder that have not changed for `ageMs`. */
export function removeOlder(folder: string, ageMs: number, isChosen: (name: string) => boolean): void {
  for (const name of readdirSync(folder).filter(isChosen)) {
    const { mtimeMs = Date.now() } = lstatSync(join(folder, name), { throwIfNoEntry: false }) ?? {};
    if (Date.now() - mtimeMs > ageMs) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

/** Marks an empty folder as ours to empty. False if it holds files and is not marked already. */
export function claim(folder: string): boolean {
  const names = readdirSync(folder);
  if (names.length === 0) writeFileSync(join(folder, EVIDENCE_MARK), '{"version":1}\n');
  return names.length === 0 || names.includes(EVIDENCE_MARK);
}
