import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, codeOrMessage } from '../../../runner/fault.ts';
import { openPrivateFolder, type PrivateFolder } from '../../state/private-folder.ts';
import type { DataFile } from '../xml/data-file.ts';

export interface OutboxLimits {
  files: number;
  bytes: number;
  ageMs: number;
}

/** A waiting file that no other runner will take until it is removed or released, or its claim lapses. */
export interface ClaimedFile extends DataFile {
  refusals: number;
  remove(): Promise<void>;
  release(refusals: number): Promise<void>;
}

const FORMAT_VERSION = 1;
const LIMITS: OutboxLimits = { files: 5000, bytes: 100 * 1024 * 1024, ageMs: 7 * 24 * 3600_000 };
/** Far longer than a delivery may last, so only the claim of a runner that was killed ever lapses. */
const CLAIM_MS = 10 * 60_000;
/** All state is in the file's name, so that each change is one atomic rename. */
const ENTRY =
  /^(?<name>[\w-]+\.(?<serial>\d{14,})\.data)(?:\.refused(?<refusals>\d+))?(?<state>\.claimed\d+|\.draft)?$/;

interface Entry {
  file: string;
  name: string;
  serial: string;
  refusals: number;
  free: boolean;
}

/**
 * The files that one server has yet to get, shared by this user's runners. Nothing here throws, because a broken outbox
 * must not stop a delivery: the first trouble is kept in `trouble`.
 */
export class Outbox implements AsyncDisposable {
  readonly path: string;
  trouble?: string;
  readonly #limits: OutboxLimits;
  #folder?: PrivateFolder;

  constructor(tempDir: string, server: string, limits = LIMITS) {
    const key = createHash('sha256').update(server).digest('hex').slice(0, 16);
    this.path = join(tempDir, `pandora_playwright-outbox-v${FORMAT_VERSION}-${process.getuid?.()}-${key}`);
    this.#limits = limits;
  }

  /** The waiting files, oldest first, each claimed only when it is asked for. */
  async *claims(): AsyncGenerator<ClaimedFile> {
    for (const entry of await this.#entries()) {
      const claimed = entry.free && (await this.#attempt((folder) => this.#claim(folder, entry)));
      if (claimed) yield claimed;
    }
  }

  /** Whether the file is now safe on disk. */
  async add({ name, content }: DataFile, refusals = 0): Promise<boolean> {
    if (!this.#folder) await mkdir(this.path, { recursive: true, mode: 0o700 }).catch((error) => this.#note(error));
    const added = await this.#attempt(async (folder) => {
      const draft = join(folder, `${name}.draft`);
      await writeFile(draft, content, { mode: 0o600, flag: 'wx', flush: true });
      await rename(draft, join(folder, waitingName(name, refusals)));
      return true;
    });
    return added ?? false;
  }

  /** Drops the oldest files until the rest are within the limits, and says how many went. */
  async trim(): Promise<number> {
    let [files, bytes, dropped] = [0, 0, 0];
    for (const entry of (await this.#entries()).reverse()) {
      await this.#attempt(async (folder) => {
        bytes += (await stat(join(folder, entry.file))).size;
        files += 1;
        const ageMs = Date.now() - Number(entry.serial.slice(0, 13));
        if (files <= this.#limits.files && bytes <= this.#limits.bytes && ageMs <= this.#limits.ageMs) return;
        await rm(join(folder, entry.file));
        dropped += 1;
      });
    }
    return dropped;
  }

  /** How many files wait for a runner to take them. */
  async waiting(): Promise<number> {
    return (await this.#entries()).filter((entry) => entry.free).length;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#folder?.[Symbol.asyncDispose]();
  }

  async #claim(folder: string, { file, name, refusals }: Entry): Promise<ClaimedFile> {
    const held = join(folder, `${waitingName(name, refusals)}.claimed${Date.now()}`);
    await rename(join(folder, file), held);
    return {
      name,
      refusals,
      content: await readFile(held),
      remove: () => this.#attempt(() => rm(held)),
      release: (count) => this.#attempt(() => rename(held, join(folder, waitingName(name, count)))),
    };
  }

  async #entries(): Promise<Entry[]> {
    const files = (await this.#attempt((folder) => readdir(folder))) ?? [];
    return files.flatMap(readEntry).sort((a, b) => (a.serial < b.serial ? -1 : 1));
  }

  async #attempt<T>(action: (folder: string) => Promise<T>): Promise<T | undefined> {
    try {
      this.#folder ??= await openPrivateFolder(this.path);
      return this.#folder && (await action(this.#folder.path));
    } catch (error) {
      // A file that has gone was taken by another runner.
      if (codeOf(error) !== 'ENOENT') this.#note(error);
      return undefined;
    }
  }

  #note(error: unknown): void {
    this.trouble ??= codeOrMessage(error);
  }
}

function waitingName(name: string, refusals: number): string {
  return refusals === 0 ? name : `${name}.refused${refusals}`;
}

function readEntry(file: string): Entry[] {
  const { name, serial, refusals = '0', state } = ENTRY.exec(file)?.groups ?? {};
  if (name === undefined || serial === undefined) return [];
  const lapsed = state?.startsWith('.claimed') && Date.now() - Number(state.slice('.claimed'.length)) > CLAIM_MS;
  return [{ file, name, serial, refusals: Number(refusals), free: state === undefined || lapsed === true }];
}
