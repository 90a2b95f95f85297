import { realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { isWithin } from '../../analysis/source/source-tree.ts';
import { Fault } from '../../fault.ts';
import { listed, MAX_PROJECT_FILES, MAX_PROJECT_MB, shortId } from '../source.ts';
import type { Git } from './git.ts';

/** The entries of a commit that are neither files nor folders, by path. */
interface SpecialEntries {
  links: string[];
  submodules: string[];
}

/** These win over the repository's own, so each file is written as it is stored, at the size that was counted. */
const ATTRIBUTES = '* -filter -ident -text -working-tree-encoding\n';
const MODES = { folder: '040000', link: '120000', submodule: '160000' };
const MAX_ENTRY_LENGTH = 4096;

/** Writes the files of `commit` into the empty work tree. Returns warnings about what it left out. */
export async function checkOut(git: Git, commit: string): Promise<string[]> {
  const special: SpecialEntries = { links: [], submodules: [] };
  const read = (listing: Readable): Promise<void> => countEntries(listing, `Commit ${shortId(commit)}`, special);
  await git.run(['ls-tree', '-r', '-t', '-l', '-z', commit], { read });

  await writeFile(join(git.dir, 'info/attributes'), ATTRIBUTES);
  await writeFile(join(git.dir, 'HEAD'), `${commit}\n`);
  await git.run(['read-tree', '--reset', '-u', '--no-recurse-submodules', commit]);

  const strays = await strayLinks(git, special.links);
  for (const link of strays) await rm(join(git.workTree, link));
  return [
    ...listed('Links that lead to nothing inside the repository are left out', strays),
    ...listed('Submodules are not fetched', special.submodules),
  ];
}

export function overLimit(what: string, limit: string): Fault {
  return new Fault('source', `${what} is over the limit of ${limit}.`, {
    remedy: 'Take out what the tests do not need, or give them a repository or a branch of their own.',
  });
}

/** Counts as git lists, since a few small trees that name each other many times make a commit of any size. */
async function countEntries(listing: Readable, what: string, { links, submodules }: SpecialEntries): Promise<void> {
  let [files, folders, bytes, unfinished] = [0, 0, 0, ''];
  for await (const text of listing) {
    const entries = `${unfinished}${text}`.split('\0');
    if (entries.some(({ length }) => length > MAX_ENTRY_LENGTH)) throw overLimit(what, '4,000 characters in a path');
    unfinished = entries.pop() ?? '';
    for (const entry of entries) {
      const [, mode, size, path = ''] = /^(\d+) \w+ \w+ +(\S+)\t(.*)$/s.exec(entry) ?? [];
      if (mode === MODES.link) links.push(path);
      if (mode === MODES.submodule) submodules.push(path);
      if (mode === MODES.folder) folders++;
      else files++;
      bytes += Number(size) || 0;
      // Such a link could not be found again by its name, to be checked.
      if (mode === MODES.link && path.includes('\ufffd')) {
        throw new Fault('source', `${what} has a link whose name is not UTF-8: ${path}.`, { remedy: 'Rename it.' });
      }
    }
    if (files > MAX_PROJECT_FILES) throw overLimit(what, '50,000 files');
    if (folders > MAX_PROJECT_FILES) throw overLimit(what, '50,000 folders');
    if (bytes > MAX_PROJECT_MB * 2 ** 20) throw overLimit(what, `${MAX_PROJECT_MB} MB`);
  }
}

async function strayLinks(git: Git, links: readonly string[]): Promise<string[]> {
  const strays: string[] = [];
  for (const link of links) {
    const target = await realpath(join(git.workTree, link)).catch(() => undefined);
    if (!target || !isWithin(git.workTree, target) || isWithin(git.dir, target)) strays.push(link);
  }
  return strays;
}
