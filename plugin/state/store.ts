import { randomUUID } from 'node:crypto';
import { chmod, link, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { SchemaObject } from 'ajv';
import { tryOr } from '../../docker/common/fallbacks.ts';
import { codeOf, codeOrMessage } from '../../runner/fault.ts';
import { conforms } from '../schema.ts';

/** One kind of record in the store. */
export interface RecordFormat<T> {
  /** The folder that holds records of this kind. */
  folder: string;
  version: number;
  schema: SchemaObject;
  /** Never set: it ties the format to the type that its schema describes. */
  type?: T;
}

/**
 * What the runner remembers between runs: small JSON records, each `{version, data}`, written atomically.
 * Nothing here throws, because lost state must never cost a run. Trouble collects in `warnings`.
 */
export class StateStore {
  readonly dir: string;
  readonly #warnings = new Map<string, string>();

  constructor(dir: string = defaultStateDir()) {
    this.dir = dir;
  }

  get warnings(): string[] {
    return [...this.#warnings.values()];
  }

  /** Where the record lives. Any `key` is safe: it cannot leave its folder. */
  pathOf(format: RecordFormat<unknown>, key: string): string {
    return join(this.dir, format.folder, `${encodeURIComponent(key.toWellFormed())}.json`);
  }

  async read<T>(format: RecordFormat<T>, key: string): Promise<T | undefined> {
    const path = this.pathOf(format, key);
    try {
      const record = JSON.parse(await readFile(path, 'utf8')) as { version?: unknown; data?: unknown };
      if (record.version === format.version && conforms<T>(format.schema, record.data)) return record.data;
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
    }
    this.#warnings.set('read', `The state in ${path} is damaged or unreadable, so this run went without it.`);
    return undefined;
  }

  /** Resolves to whether the record was stored. */
  write<T>(format: RecordFormat<T>, key: string, data: T): Promise<boolean> {
    return this.#put(format, key, data, rename);
  }

  /** Stores `data` unless there is a record, and returns what is stored. Of two at once, both get the first one's. */
  async create<T>(format: RecordFormat<T>, key: string, data: T): Promise<T | undefined> {
    const found = await this.read(format, key);
    if (found !== undefined) return found;
    await this.#put(format, key, data, async (draft, path) => {
      try {
        await link(draft, path);
        await rm(draft);
      } catch {
        // A damaged record gives way, and a file system without links gets the record all the same.
        await ((await this.read(format, key)) === undefined ? rename(draft, path) : rm(draft));
      }
    });
    return this.read(format, key);
  }

  async remove(format: RecordFormat<unknown>, key: string): Promise<void> {
    await rm(this.pathOf(format, key), { force: true }).catch(() => {});
  }

  async #put<T>(
    format: RecordFormat<T>,
    key: string,
    data: T,
    publish: (draft: string, path: string) => Promise<void>,
  ): Promise<boolean> {
    const path = this.pathOf(format, key);
    const draft = `${path}.${randomUUID()}.tmp`;
    try {
      await makeFolder(dirname(path));
      await chmod(dirname(path), 0o700);
      await writeFile(draft, JSON.stringify({ version: format.version, data }), { mode: 0o600 });
      await publish(draft, path);
      return true;
    } catch (error) {
      await rm(draft, { force: true }).catch(() => {});
      const reason = codeOrMessage(error);
      this.#warnings.set(
        'write',
        `The state folder ${this.dir} cannot be written (${reason}), so the next run will not remember this one. Mend it, or set PANDORA_PLAYWRIGHT_STATE_DIR.`,
      );
      return false;
    }
  }
}

/** A recursive `mkdir` reports a read-only or full disk as ENOENT, so it is only the second resort. */
async function makeFolder(path: string): Promise<void> {
  try {
    await mkdir(path, { mode: 0o700 });
  } catch (error) {
    if (codeOf(error) === 'ENOENT') await mkdir(path, { recursive: true, mode: 0o700 });
    else if (codeOf(error) !== 'EEXIST') throw error;
  }
}

function defaultStateDir(): string {
  const { PANDORA_PLAYWRIGHT_STATE_DIR, XDG_STATE_HOME } = process.env;
  if (PANDORA_PLAYWRIGHT_STATE_DIR) return PANDORA_PLAYWRIGHT_STATE_DIR;
  if (process.getuid?.() === 0) return '/var/lib/pandora_playwright';
  return join(XDG_STATE_HOME || join(home(), '.local', 'state'), 'pandora_playwright');
}

/** A user with no HOME and no entry in /etc/passwd has none. Writing then fails, with its warning. */
function home(): string {
  return tryOr(homedir, '/nonexistent');
}
