import { dirname, join, relative, resolve } from 'node:path';
import { realFolder, repositoryRoot, SourceTree } from '../../source/source-tree.ts';

const OUTPUT_FOLDERS = new Set(['dist', 'build', 'out', 'coverage', 'vendor']);
const REPORT_FOLDERS = new Set(['playwright-report', 'test-results', 'blob-report', 'allure-report', 'allure-results']);

/** The audited folder, within the repository that holds its CI files and its shared configuration. */
export class Workspace {
  /** Absolute. */
  readonly dir: string;
  readonly gitRoot: string | undefined;
  /** Rooted at the repository, else at the folder. */
  readonly tree: SourceTree;
  /** Relative to `dir`, without hidden folders, build output and reports. */
  readonly files: string[];

  /** The search for the repository's root goes no higher than `boundary`. */
  constructor(dir: string, boundary = '/') {
    this.dir = realFolder(dir);
    this.gitRoot = repositoryRoot(this.dir, realFolder(boundary));
    this.tree = new SourceTree(this.gitRoot ?? this.dir);
    this.files = this.tree.walk(this.dir, (folder, name) => {
      if (name.startsWith('.') || REPORT_FOLDERS.has(name)) return true;
      return OUTPUT_FOLDERS.has(name) && this.tree.isFile(join(this.dir, dirname(folder), 'package.json'));
    });
  }

  absolute(path: string): string {
    return resolve(this.dir, path);
  }

  /** An absolute path, or one from the repository's root, as the report names it. */
  relative(path: string): string {
    return relative(this.dir, resolve(this.tree.root, path));
  }
}
