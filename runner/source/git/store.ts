import { createHash } from 'node:crypto';
import {
  copyFile,
  link,
  lstat,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  realpath,
  rename,
  rm,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { ownerIsAlive, thisOwner } from '../../owner.ts';
import type { Git } from './git.ts';

/** A task's last good commit. */
export interface KeptCommit {
  url: string;
  ref: string;
  commit: string;
}

const VERSION = 1;
const RECORD = 'commit.json';
/** Starts the name of a run's folder among other programs' files. */
const GUEST_PREFIX = 'pandora_playwright_git_';
const DAY_MS = 86_400_000;
const KEPT_DAYS = 30;

/**
 * The folder that all runs share. Each run has a repository of its own there, and each task one pack with its last good
 * commit, which is replaced whole and never changed. So runs need no locks, and one that is killed damages nothing.
 * Tasks share no pack, or one could read what only another's login may.
 */
export class Store implements AsyncDisposable {
  /** This run's own folder. */
  readonly scratch: string;
  readonly #kept: string;

  private constructor(scratch: string, kept: string) {
    this.scratch = scratch;
    this.#kept = kept;
  }

  /** The run's own folder is made in `elsewhere`, if that is given. */
  static async open(folder: string, task: string, elsewhere?: string): Promise<Store> {
    const kept = join(folder, `task-${createHash('sha256').update(task).digest('hex').slice(0, 32)}`);
    await utimes(kept, new Date(), new Date()).catch(() => {});
    if (!elsewhere) await mkdir(folder, { recursive: true, mode: 0o700 });
    const [root, prefix] = elsewhere ? [await realpath(elsewhere), GUEST_PREFIX] : [await realpath(folder), ''];
    const ours = (await readdir(root)).filter((name) => name.startsWith(prefix));
    await Promise.allSettled(ours.map((name) => sweep(join(root, name), name.slice(prefix.length))));
    // A colon would split the path in some of git's variables.
    return new Store(await mkdtemp(join(root, `${prefix}run-${thisOwner().replaceAll(':', '.')}-`)), kept);
  }

  /** Puts the last good commit into `git`, if it came from `url`. */
  async restore(git: Git, url: string): Promise<KeptCommit | undefined> {
    try {
      const { version, data } = JSON.parse(await readFile(join(this.#kept, RECORD), 'utf8')) as {
        version: number;
        data: KeptCommit;
      };
      if (version !== VERSION || data.url !== url || !/^[\da-f]{40}$/.test(data.commit)) return undefined;
      for (const name of await readdir(this.#kept)) {
        const [from, to] = [join(this.#kept, name), join(git.dir, 'objects/pack', name)];
        if (name !== RECORD) await link(from, to).catch(() => copyFile(from, to));
      }
      await writeFile(join(git.dir, 'shallow'), `${data.commit}\n`);
      await writeFile(join(git.dir, 'refs/kept'), `${data.commit}\n`);
      return data;
    } catch {
      return undefined;
    }
  }

  /** Packs one commit, and returns what makes it the last good one. */
  async prepare(git: Git, data: KeptCommit): Promise<() => Promise<void>> {
    const draft = await mkdtemp(join(this.scratch, 'pack-'));
    const input = `--shallow ${data.commit}\n${data.commit}\n`;
    await git.run(['pack-objects', '--revs', '--quiet', '--window=0', join(draft, 'pack')], { input });
    await writeFile(join(draft, RECORD), JSON.stringify({ version: VERSION, data }));
    return async () => {
      // Where another run of the task gets in between, its commit is as good.
      await rename(this.#kept, join(this.scratch, 'replaced')).catch(() => {});
      await rename(draft, this.#kept).catch(() => {});
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // What stays is swept by the next run.
    await rm(this.scratch, { recursive: true, force: true }).catch(() => {});
  }
}

async function sweep(path: string, name: string): Promise<void> {
  const [kind, owner = ''] = name.split('-');
  const { mtimeMs, uid } = await lstat(path);
  const days = (Date.now() - mtimeMs) / DAY_MS;
  const inUse =
    kind === 'run' ? (ownerIsAlive(owner.replaceAll('.', ':')) ?? days < 1) : kind !== 'task' || days < KEPT_DAYS;
  if (!inUse && uid === process.getuid?.()) await rm(path, { recursive: true, force: true });
}
