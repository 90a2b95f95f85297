import { basename, dirname, join, relative, resolve } from 'node:path';
import { Fault } from '../../fault.ts';
import { isWithin, realFolder, repositoryRoot, SourceTree } from '../source/source-tree.ts';
import { byBytes } from '../source/walk.ts';
import { findInstall } from './install-root.ts';
import { Lockfiles } from './lockfiles.ts';
import { imageFor, playwrightVersionOf } from './playwright-version.ts';
import { CONFIG_FILES, type Discovery, type Project } from './project.ts';
import { TestFileFinder } from './test-files.ts';

export interface DiscoverOptions {
  /** Nothing above this folder is looked at, not even for the repository's root. */
  boundary?: string;
  /** A config file, from `dir`, that takes the place of its project's usual one. */
  config?: string;
}

/**
 * The Playwright projects that `dir` stands for: the project there and those below it; from inside a project's
 * subfolder, that project alone; from anywhere else, those below. It only reads, and runs none of their code.
 */
export function discover(dir: string, options: DiscoverOptions = {}): Discovery {
  const scope = realFolder(dir);
  const boundary = realFolder(options.boundary ?? '/');
  if (!isWithin(boundary, scope)) {
    throw new Fault('task', `${dir} is outside ${options.boundary}.`, {
      remedy: `Move the project under ${options.boundary}.`,
    });
  }
  const tree = new SourceTree(repositoryRoot(scope, boundary) ?? scope);
  const chosen = options.config === undefined ? undefined : chosenConfig(tree, scope, options.config);
  const start = chosen?.folder ?? tree.foldersUp(scope).find((folder) => configIn(tree, folder)) ?? scope;
  const folders = [...new Set([...(chosen ? [start] : []), ...projectFolders(tree, start)])];
  const finder = new TestFileFinder(tree, folders);
  const lockfiles = new Lockfiles(tree);

  const projects = (start === scope || chosen ? folders : [start]).flatMap((folder): Project[] => {
    const configFile = folder === chosen?.folder ? chosen.file : configIn(tree, folder);
    if (!configFile) return [];
    const tests = finder.find(folder, configFile);
    const install = findInstall(tree, folder);
    const playwright = playwrightVersionOf(tree, folder, install, lockfiles);
    return [
      {
        path: tree.relative(folder),
        configFile,
        files: tests.files,
        installRoot: tree.relative(install.root),
        packageManager: install.packageManager,
        playwrightVersion: playwright.version,
        image: imageFor(playwright.version),
        notes: [...new Set([...tests.notes, ...install.notes, ...playwright.notes])],
      },
    ];
  });
  const told = new Set(projects.flatMap((project) => project.notes));
  return {
    root: tree.root,
    scope: tree.relative(scope),
    ...(chosen && { chosen: tree.relative(chosen.folder) }),
    projects: projects.sort((a, b) => byBytes(a.path, b.path)),
    notes: tree.notes.filter((note) => !told.has(note)),
  };
}

/**
 * The config's project is the folder from which its owners would run `playwright test --config`. That keeps its tests'
 * names, also when the config lies in a subfolder.
 */
function chosenConfig(tree: SourceTree, scope: string, typed: string): { folder: string; file: string } {
  const path = resolve(scope, typed.replaceAll('\\', '/').replace(/^\/+/, ''));
  if (!isWithin(tree.root, path) || !/\.[cm]?[jt]s$/.test(path) || !tree.isFile(path)) {
    throw new Fault('task', `project_config names ${typed}, and ${scope} has no such config file.`, {
      remedy: "Give its path from the project's folder, such as playwright.prod.config.ts.",
    });
  }
  const isProject = (folder: string): boolean =>
    folder === scope || configIn(tree, folder) !== undefined || tree.isFile(join(folder, 'package.json'));
  const folder = tree.foldersUp(dirname(path)).find(isProject) ?? dirname(path);
  return { folder, file: relative(folder, path) };
}

function configIn(tree: SourceTree, folder: string): string | undefined {
  return CONFIG_FILES.find((name) => tree.isFile(join(folder, name)));
}

function projectFolders(tree: SourceTree, start: string): string[] {
  const configs = tree
    .walk(start, (_folder, name) => name.startsWith('.'))
    .filter((file) => CONFIG_FILES.includes(basename(file)));
  const below = configs.map((file) => dirname(join(start, file)));
  return [...new Set(configIn(tree, start) ? [start, ...below] : below)];
}
