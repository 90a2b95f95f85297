import { join, relative } from 'node:path';
import { type Pattern, patternMatcher } from '../../../docker/protocol/patterns.ts';
import { messageOf } from '../../fault.ts';
import { isScript } from '../source/parse.ts';
import { isWithin, type SourceTree } from '../source/source-tree.ts';
import { byBytes } from '../source/walk.ts';
import { gitIgnoreMatcher } from './git-ignore.ts';
import { WHOLE_PROJECT } from './project.ts';
import { readSelections, type Selection } from './selections.ts';
import { TimeLimit } from './time-limit.ts';

export interface TestFiles {
  files: string[];
  notes: string[];
}

const MATCH_LIMIT_MS = 5000;

/** Finds the files that each config of one tree selects. */
export class TestFileFinder {
  readonly #tree: SourceTree;
  readonly #projectFolders: string[];
  readonly #timeLimit = new TimeLimit(MATCH_LIMIT_MS);
  readonly #scripts = new Map<string, string[]>();

  constructor(tree: SourceTree, projectFolders: string[]) {
    this.#tree = tree;
    this.#projectFolders = projectFolders;
  }

  find(folder: string, configFile: string): TestFiles {
    const { selections, notes } = readSelections(this.#tree, join(folder, configFile));
    const selected = this.#select(selections);
    if (typeof selected === 'string') return wholeProject(notes, selected);

    const nested = this.#projectFolders.filter((other) => other !== folder && isWithin(folder, other));
    const own = selected.filter((file) => !nested.some((other) => isWithin(other, file)));
    if (own.length < selected.length) {
      notes.push(
        `The config also selects files of the projects below it (${selected.length - own.length}). They are listed there.`,
      );
    }
    if (own.length === 0) return wholeProject(notes, "No file matches the config's patterns");
    return { files: own.map((file) => relativeTo(folder, file)).sort(byBytes), notes };
  }

  /** The absolute paths that any of the selections takes, or why they cannot be told. */
  #select(selections: Selection[]): string[] | string {
    // A project for each browser is the rule, and they all select the same files.
    const distinct = [...new Map(selections.map((selection) => [keyOf(selection), selection])).values()];
    const candidates = distinct.map((selection) => ({ selection, scripts: this.#scriptsIn(selection.testDir) }));
    try {
      const files = this.#timeLimit.run(() =>
        candidates.flatMap(({ selection, scripts }) => this.#filter(selection, scripts)),
      );
      return files ? [...new Set(files)] : `The config's patterns take over ${MATCH_LIMIT_MS / 1000} s to match`;
    } catch (thrown) {
      return `A pattern is not valid (${messageOf(thrown)})`;
    }
  }

  #filter({ testDir, testMatch, testIgnore, respectGitIgnore }: Selection, scripts: string[]): string[] {
    const { root } = this.#tree;
    const prefix = testDir === root ? '' : `${this.#tree.relative(testDir)}/`;
    const [matches, ignores] = [fileMatcher(testMatch, root), fileMatcher(testIgnore, root)];
    const gitIgnores = gitIgnoreMatcher(this.#tree, testDir);
    return scripts
      .filter((file) => matches(prefix + file) && !ignores(prefix + file) && !(respectGitIgnore && gitIgnores(file)))
      .map((file) => `${testDir}/${file}`);
  }

  #scriptsIn(testDir: string): string[] {
    const scripts = this.#scripts.get(testDir) ?? this.#tree.walk(testDir).filter(isScript);
    this.#scripts.set(testDir, scripts);
    return scripts;
  }
}

function wholeProject(notes: string[], reason: string): TestFiles {
  return { files: [WHOLE_PROJECT], notes: [...notes, `${reason}, so the project can only run whole.`] };
}

function keyOf(selection: Selection): string {
  return JSON.stringify(selection, (_key, value) => (value instanceof RegExp ? { regexp: String(value) } : value));
}

/** `path.relative` is slow enough to show on thousands of files, and few lie outside their project. */
function relativeTo(folder: string, file: string): string {
  return file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : relative(folder, file);
}

/** Stand-ins for the host's folder, whose names must never affect a match. A glob such as `app/**` must not see `/app`. */
const ROOT = { forRegExps: '/app', forGlobs: '/_' };

/** Matches paths relative to `root` against a config's `testMatch` or `testIgnore`. */
export function fileMatcher(patterns: Pattern[], root: string): (path: string) => boolean {
  const rerooted = (glob: string): string =>
    glob.startsWith(`${root}/`) ? ROOT.forGlobs + glob.slice(root.length) : glob;
  const byGlob = patternMatcher(patterns.filter((pattern) => typeof pattern === 'string').map(rerooted));
  const byRegExp = patternMatcher(patterns.filter((pattern) => pattern instanceof RegExp));
  return (path) => byGlob(`${ROOT.forGlobs}/${path}`) || byRegExp(`${ROOT.forRegExps}/${path}`);
}
