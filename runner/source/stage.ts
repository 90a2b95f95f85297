import { type Dirent, existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { sumOf } from '../../docker/common/lists.ts';
import { JOB } from '../../docker/protocol/job-spec.ts';
import { isWithin } from '../analysis/source/source-tree.ts';
import { codeOf, Fault } from '../fault.ts';
import { type JobFile, openFile, unreadable } from './job-file.ts';
import { EVIDENCE_MARK, MAX_PROJECT_FILES, MAX_PROJECT_MB } from './source.ts';

/** A folder of this machine as a job's files. No content has been read yet. */
export interface Staged {
  files: JobFile[];
  /** Links to the `node_modules` folders that were left out, for a job that runs on this machine. */
  modules: JobFile[];
  /** The links that were left out because they lead outside, relative to the root. */
  outward: string[];
  /** The files that were left out because they only point to their content in Git LFS, relative to the root. */
  lfsPointers: string[];
}

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\noid sha256:[\da-f]{64}\r?\nsize \d+\s*$/;
/** Only a file of such a size is read to see whether it is a pointer. */
const LFS_POINTER_BYTES = { least: 124, most: 145 };

/** Lists `folder`, a real path at or below `root`. In the job, `root` becomes the work folder. */
export function stage(root: string, folder: string): Staged {
  const staged: Staged = { files: [], modules: [], outward: [], lfsPointers: [] };
  const pending = [folder];
  let [bytes, files, folders] = [0, 0, 0];
  for (let parent = pending.pop(); parent !== undefined; parent = pending.pop()) {
    const inWork = join(JOB.work, relative(root, parent));
    const entries = entriesOf(parent);
    // `test` keeps its evidence in the working directory, which is often the project.
    if (entries.some(({ name }) => name === EVIDENCE_MARK)) continue;
    if (parent !== root) staged.files.push({ path: inWork, folder: true });
    for (const entry of entries) {
      const [from, path] = [join(parent, entry.name), `${inWork}/${entry.name}`];
      if (entry.name === '.git') continue;
      if (entry.name === 'node_modules') {
        staged.modules.push({ path, link: from });
      } else if (entry.isDirectory()) {
        if (existsSync(join(from, EVIDENCE_MARK))) continue;
        if (++folders > MAX_PROJECT_FILES) throw tooLarge(folder, '50,000 folders');
        pending.push(from);
      } else if (entry.isSymbolicLink()) {
        checkLimits(folder, ++files, bytes);
        const target = targetOf(from);
        if (isWithin(folder, target)) staged.files.push({ path, link: relative(parent, target) || '.' });
        else staged.outward.push(relative(root, from));
      } else if (entry.isFile()) {
        const size = sizeOf(from);
        bytes += size;
        checkLimits(folder, ++files, bytes);
        if (isLfsPointer(from, size)) staged.lfsPointers.push(relative(root, from));
        else staged.files.push({ path, from });
      }
    }
  }
  return staged;
}

/** Single files, given relative to `root`. One that is a link is staged as the file that it leads to. */
export function stageFiles(root: string, files: readonly string[]): JobFile[] {
  const found = files
    .map((file) => ({ path: join(JOB.work, file), from: targetOf(join(root, file)) }))
    .filter(({ from }) => isWithin(root, from));
  const bytes = sumOf(found, ({ from }) => sizeOf(from));
  checkLimits(root, found.length, bytes);
  return found;
}

function isLfsPointer(path: string, bytes: number): boolean {
  if (bytes < LFS_POINTER_BYTES.least || bytes > LFS_POINTER_BYTES.most) return false;
  using file = openFile(path);
  return LFS_POINTER.test(String(file?.chunks().next().value));
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') return [];
    throw unreadable(folder, cause);
  }
}

/** A link may dangle until an install or a build has run. */
function targetOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? resolve(dirname(path), readlinkSync(path))
      : path;
  }
}

function sizeOf(path: string): number {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.size ?? 0;
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

function checkLimits(folder: string, files: number, bytes: number): void {
  if (files > MAX_PROJECT_FILES) throw tooLarge(folder, '50,000 files');
  if (bytes > MAX_PROJECT_MB * 1024 * 1024) throw tooLarge(folder, `${MAX_PROJECT_MB} MB`);
}

function tooLarge(folder: string, limit: string): Fault {
  return new Fault('task', `The project in ${folder} is over the limit of ${limit}.`, {
    remedy: 'Take out what the tests do not need, such as build output. node_modules and .git do not count.',
  });
}
