import { firstFew } from '../../docker/common/words.ts';
import type { Scope } from '../scope.ts';

/** How large a project may be, in a folder or a repository. */
export const MAX_PROJECT_MB = 500;
/** Folders have the same limit, apart. */
export const MAX_PROJECT_FILES = 50_000;

const MAX_LISTED = 5;

/** Where a task's tests come from. */
export interface Source {
  /** Brings the tests within reach of this process. Rejects with a `Fault`. */
  fetch(scope: Scope): Promise<TestFiles>;
}

export type TestFiles = PastedTest | ProjectFolder;

export interface PastedTest {
  kind: 'file';
  text: string;
}

export interface ProjectFolder {
  kind: 'project';
  dir: string;
  /** The folder above which nothing may be read. */
  boundary?: string;
  /** Set for a folder that came from git. */
  checkout?: Checkout;
}

/** A commit's files, which last until it is disposed of. */
export interface Checkout extends AsyncDisposable {
  root: string;
  /** The repository and the ref. Unlike `root`, it is the same in every run. */
  origin: string;
  commit: string;
  /** Why it may not be the commit that the ref names now. */
  stale?: string;
  /** On what of the commit was left out. */
  warnings: string[];
  /** Makes it the commit that runs while the host is down. */
  markGood(): Promise<void>;
}

export function checkoutOf(files: TestFiles | undefined): Checkout | undefined {
  return files?.kind === 'project' ? files.checkout : undefined;
}

/** A commit as people quote it. */
export function shortId(commit: string): string {
  return commit.slice(0, 8);
}

/** A warning that names the first few of `paths`, or none if there are none. */
export function listed(sentence: string, paths: readonly string[]): string[] {
  return paths.length > 0 ? [`${sentence}: ${firstFew(paths, MAX_LISTED)}.`] : [];
}

/** Tests that are on this machine already. */
export function localSource(files: TestFiles): Source {
  return { fetch: async () => files };
}

/** The file that marks a folder as one that we made for a run's evidence, and so may empty. */
export const EVIDENCE_MARK = '.pandora-playwright-evidence';
