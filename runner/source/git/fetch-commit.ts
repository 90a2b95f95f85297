import { mkdir, mkdtemp, statfs, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Deadline } from '../../deadline.ts';
import { codeOf, Fault } from '../../fault.ts';
import { type Checkout, shortId } from '../source.ts';
import { checkOut } from './checkout.ts';
import { download, mayBeCommit, type RemoteRef } from './download.ts';
import { Git, GitError, reasonOf } from './git.ts';
import { type KeptCommit, Store } from './store.ts';
import { HostDown } from './transport.ts';

/** With a commit to fall back on, the rest of the run's time is for its tests. */
const DOWNLOAD_SHARE = 1 / 3;
/** Without one, the download ends this long before the run, so that the fault names the repository. */
const LAST_WORD_MS = 500;

/** A disk with less than this left is taken to be why git failed. */
const FULL = { bytes: 2 ** 20, files: 10 };

/** Checks out what the ref names now or, while the host is down, the task's last good commit. */
export async function fetchCommit(
  wanted: RemoteRef,
  { folder, task }: { folder: string; task: string },
  deadline: Deadline,
): Promise<Checkout> {
  let unwritable: string | undefined;
  // The temporary folder is often on the same disk as the state, and shared memory never is.
  for (const elsewhere of [undefined, tmpdir(), '/dev/shm']) {
    let store: Store | undefined;
    try {
      store = await Store.open(folder, task, elsewhere);
      const checkout = await checkOutIn(store, wanted, deadline);
      if (!unwritable) return checkout;
      const warning = `${folder} cannot be written (${unwritable}), so the repository was checked out in ${elsewhere}, and its commit is not kept for when the host is down.`;
      return { ...checkout, warnings: [warning, ...checkout.warnings], markGood: async () => {} };
    } catch (thrown) {
      const problem = await diskProblem(thrown, store);
      await store?.[Symbol.asyncDispose]();
      if (!problem) throw faultOf(thrown, wanted);
      unwritable ??= problem;
    }
  }
  throw new Fault('source', `${folder} cannot be written (${unwritable}), so the repository has nowhere to go.`, {
    remedy: 'Mend it, or set PANDORA_PLAYWRIGHT_STATE_DIR.',
  });
}

async function checkOutIn(store: Store, wanted: RemoteRef, deadline: Deadline): Promise<Checkout> {
  const git = await emptyRepository(store, deadline);
  const kept = await store.restore(git, wanted.url);
  try {
    return await update(store, git, wanted, kept, deadline);
  } catch (thrown) {
    // The kept pack may be damaged.
    if (!kept || !(thrown instanceof GitError)) throw thrown;
    return update(store, await emptyRepository(store, deadline), wanted, undefined, deadline);
  }
}

/** The code of the error, if the disk caused it. Git words a full disk in many ways, so the disk itself is asked. */
async function diskProblem(thrown: unknown, store: Store | undefined): Promise<string | undefined> {
  if (!store || !(thrown instanceof GitError || thrown instanceof HostDown)) return codeOf(thrown);
  const { bavail, bsize, files, ffree } = await statfs(store.scratch);
  return bavail * bsize < FULL.bytes || (files > 0 && ffree < FULL.files) ? 'ENOSPC' : undefined;
}

async function update(
  store: Store,
  git: Git,
  wanted: RemoteRef,
  kept: KeptCommit | undefined,
  deadline: Deadline,
): Promise<Checkout> {
  const { url, ref } = wanted;
  const lastGood = kept?.ref === ref ? kept.commit : undefined;
  let stale: string | undefined;
  const latest = async (): Promise<string> => {
    if (!lastGood) return download(git, wanted, deadline.remainingMs() - LAST_WORD_MS);
    if (mayBeCommit(ref) && lastGood.startsWith(ref.toLowerCase())) return lastGood;
    return download(git, wanted, deadline.remainingMs() * DOWNLOAD_SHARE).catch((thrown) => {
      if (!(thrown instanceof HostDown)) throw thrown;
      stale = `${unfetched(url, thrown)} The last good commit, ${shortId(lastGood)}, ran instead.`;
      return lastGood;
    });
  };
  const commit = await latest();
  const warnings = await checkOut(git, commit);
  const markGood = commit === lastGood ? async () => {} : await store.prepare(git, { url, ref, commit });
  return {
    root: git.workTree,
    origin: ref ? `${url}#${ref}` : url,
    commit,
    stale,
    warnings,
    markGood,
    [Symbol.asyncDispose]: () => store[Symbol.asyncDispose](),
  };
}

/** Not by `git init`, which would copy in the machine's templates and hooks. */
async function emptyRepository({ scratch }: Store, { signal }: Deadline): Promise<Git> {
  const git = new Git(await mkdtemp(join(scratch, 'checkout-')), signal);
  for (const folder of ['objects/pack', 'refs', 'info']) await mkdir(join(git.dir, folder), { recursive: true });
  await writeFile(join(git.dir, 'HEAD'), 'ref: refs/heads/none\n');
  return git;
}

function unfetched(url: string, { message }: HostDown): string {
  return `The repository ${url} cannot be fetched: ${message}.`;
}

function faultOf(cause: unknown, { url }: RemoteRef): unknown {
  if (cause instanceof HostDown) {
    return new Fault('source', `${unfetched(url, cause)} There is no earlier commit to run.`, {
      remedy: 'Check project, and that the Pandora server reaches the host: proxy, proxy_bypass and ca_bundle apply.',
      cause,
    });
  }
  if (cause instanceof GitError) {
    return new Fault('source', `The repository ${url} cannot be checked out: ${reasonOf(cause)}.`, {
      remedy: 'Check that git clone takes it.',
      cause,
    });
  }
  return cause;
}
