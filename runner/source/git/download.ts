import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Fault } from '../../fault.ts';
import { MAX_PROJECT_MB } from '../source.ts';
import { overLimit } from './checkout.ts';
import { type Git, GitError, MAX_FILE_BYTES, reasonOf } from './git.ts';
import { type Connect, HostDown, refusalIn } from './transport.ts';

/** What to download. */
export interface RemoteRef {
  /** The repository, as it is shown. */
  url: string;
  /** A branch, a tag or a commit. Empty for the default branch. */
  ref: string;
  connect: Connect;
}

/** A host that shows no progress for this long is down. */
const SILENCE_MS = 15_000;
const WHOLE_HISTORY = 2 ** 31 - 1;
const NO_SUCH_REF = /couldn't find remote ref|not our ref|request for unadvertised object|no such remote ref/i;

class NoSuchRef extends Error {}

/** Whether `ref` may be a commit's id, or the start of one. */
export function mayBeCommit(ref: string): boolean {
  return /^[\da-f]{7,40}$/i.test(ref);
}

/**
 * Brings the commit that the ref names now into `git`, without its history or what `git` has already, and returns its id.
 * Throws `HostDown` when that takes more than `limitMs`.
 */
export async function download(git: Git, wanted: RemoteRef, limitMs: number): Promise<string> {
  const endsAtMs = performance.now() + limitMs;
  const find = async (depth: number, refspecs: string[], name: string): Promise<string | undefined> => {
    try {
      await fetchRefs(git, wanted, [`--depth=${depth}`, ...refspecs], endsAtMs);
      return await git.run(['rev-parse', '--verify', '--quiet', `${name}^{commit}`]);
    } catch (thrown) {
      if (thrown instanceof NoSuchRef || thrown instanceof GitError) return undefined;
      throw thrown;
    }
  };
  const { url, ref } = wanted;
  let commit = await find(1, [`+${ref || 'HEAD'}:refs/wanted`], 'refs/wanted');
  // No host finds a commit by a short id, and some not by a whole one.
  if (!commit && mayBeCommit(ref)) {
    commit = await find(WHOLE_HISTORY, ['+refs/heads/*:refs/all/heads/*', '+refs/tags/*:refs/all/tags/*'], ref);
  }
  if (commit) return commit;
  throw new Fault(
    'source',
    `The repository ${url} has no ${ref ? `branch, tag or commit ${ref}` : 'default branch'}.`,
    {
      remedy: 'Push it, or name another in project_ref.',
    },
  );
}

async function fetchRefs(
  git: Git,
  { url, connect }: RemoteRef,
  [depth = '', ...refspecs]: string[],
  endsAtMs: number,
): Promise<void> {
  const patience = new AbortController();
  const giveUp = (afterMs: number, clause: string): NodeJS.Timeout =>
    setTimeout(() => patience.abort(new HostDown(`${clause} ${Math.ceil(afterMs / 1000)} s`)), afterMs);
  const silence = giveUp(SILENCE_MS, 'nothing came from it for');
  const limit = giveUp(Math.max(0, endsAtMs - performance.now()), 'it was not done in');
  const signal = AbortSignal.any([git.signal, patience.signal]);
  try {
    using transport = await connect(dirname(git.workTree), signal);
    const args = [
      'fetch',
      depth,
      '--progress',
      '--no-tags',
      '--no-recurse-submodules',
      '--',
      transport.url,
      ...refspecs,
    ];
    await git.run(args, { ...transport.options, signal, onProgress: () => silence.refresh() }).catch(async (thrown) => {
      if (!(thrown instanceof GitError)) throw thrown;
      throw (await limitReached(git, url, thrown)) ?? transport.refusal(thrown.message) ?? failure(url, thrown);
    });
  } catch (thrown) {
    throw signal.aborted ? signal.reason : thrown;
  } finally {
    clearTimeout(silence);
    clearTimeout(limit);
  }
}

async function limitReached(git: Git, url: string, { message }: GitError): Promise<Fault | undefined> {
  const packs = join(git.dir, 'objects/pack');
  const sizes = await Promise.all((await readdir(packs)).map(async (name) => (await stat(join(packs, name))).size));
  const reached = sizes.some((bytes) => bytes >= MAX_FILE_BYTES) || /^fatal: Out of memory/m.test(message);
  return reached ? overLimit(`The download from ${url}`, `${MAX_PROJECT_MB} MB`) : undefined;
}

function failure(url: string, error: GitError): Error {
  if (NO_SUCH_REF.test(error.message)) return new NoSuchRef();
  const [, said = ''] = /^fatal: remote error: (.*)/ms.exec(error.message) ?? [];
  return refusalIn(url, said) ?? new HostDown(reasonOf(error));
}
