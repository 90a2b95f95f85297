import { basename, dirname, join, resolve } from 'node:path';
import { dependenciesOf, manifestIn } from '../source/manifest.ts';
import { asObject, asText, isWithin, type JsonObject, SourceTree } from '../source/source-tree.ts';
import { byBytes } from '../source/walk.ts';
import { LOCKFILES } from './install-root.ts';
import type { Project } from './project.ts';
import { memberGlobs, PNPM_WORKSPACE } from './workspace.ts';

type ProjectPaths = Pick<Project, 'path' | 'installRoot'>;

const INPUT_FILES = new Set([
  'package.json',
  ...LOCKFILES.keys(),
  PNPM_WORKSPACE,
  '.npmrc',
  '.pnpmfile.cjs',
  '.pnpmfile.mjs',
  '.yarnrc',
  '.yarnrc.yml',
  'bunfig.toml',
]);
const INPUT_FOLDERS = ['patches', '.yarn/releases', '.yarn/plugins', '.yarn/patches'];
const LOCAL_PROTOCOLS = ['file:', 'link:', 'portal:'];
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];
const IN_EVERY_JOB = new Set(['@playwright/test', 'playwright', 'playwright-core', 'pandora-playwright']);

/**
 * The files that an install reads, relative to `root` and sorted: manifests, lockfiles, the package manager's config,
 * patches, local and injected dependencies, and the members' `bin` files. An edit to any other leaves it cached.
 */
export function installInputs(root: string, project: ProjectPaths): string[] {
  const tree = new SourceTree(root);
  const installRoot = resolve(tree.root, project.installRoot);
  const filesAt = (path: string): string[] =>
    tree.isFile(path) ? [path] : tree.walk(path).map((file) => join(path, file));
  const named = tree
    .walk(installRoot)
    .filter((file) => INPUT_FILES.has(basename(file)))
    .map((file) => join(installRoot, file));
  const packages = named.filter((file) => basename(file) === 'package.json').map(dirname);
  const byName = new Map(packages.map((folder) => [manifestIn(tree, folder)?.name, folder]));

  // A local dependency can have local dependencies of its own, and a set's loop reaches what is added to it.
  const paths = new Set(INPUT_FOLDERS.map((folder) => join(installRoot, folder)));
  const folders = new Set([installRoot, ...packages]);
  for (const folder of folders) {
    const manifest = manifestIn(tree, folder);
    const settings = tree.yaml(join(folder, PNPM_WORKSPACE));
    const injected = injectedNames(manifest, tree.yaml(join(installRoot, PNPM_WORKSPACE)));
    const local = [...localPaths(manifest, settings), ...injected.flatMap((name) => byName.get(name) ?? [])];
    for (const path of local) folders.add(resolve(folder, path));
    for (const path of [...local, ...binPaths(manifest), ...patchPaths(manifest, settings)])
      paths.add(resolve(folder, path));
  }
  return [...new Set([...named, ...[...paths].flatMap(filesAt)])].map((file) => tree.relative(file)).sort(byBytes);
}

/** Whether the project would run on Playwright alone: nothing else that it declares is used when its tests run. */
export function needsOnlyPlaywright(root: string, project: ProjectPaths): boolean {
  const tree = new SourceTree(root);
  const installRoot = resolve(tree.root, project.installRoot);
  // The members of a workspace are linked by an install, and can then be imported without being declared.
  if (memberGlobs(tree, installRoot).length > 0) return false;
  return tree
    .foldersUp(project.path)
    .filter((folder) => isWithin(installRoot, folder) && tree.isFile(join(folder, 'package.json')))
    .map((folder) => manifestIn(tree, folder))
    .every(
      (manifest) => manifest && [...dependenciesOf(manifest).keys()].every(isNeedless) && !buildsOnInstall(manifest),
    );
}

/** Playwright compiles TypeScript by itself. */
function isNeedless(name: string): boolean {
  return IN_EVERY_JOB.has(name) || name === 'typescript' || name.startsWith('@types/');
}

function buildsOnInstall(manifest: JsonObject): boolean {
  return INSTALL_SCRIPTS.flatMap((name) => asText(asObject(manifest.scripts)?.[name])?.split('&&') ?? []).some(
    (command) => !command.includes('playwright install'),
  );
}

function localPaths(manifest: JsonObject | undefined, pnpmSettings: JsonObject | undefined): string[] {
  const overrides = [
    manifest?.overrides,
    manifest?.resolutions,
    asObject(manifest?.pnpm)?.overrides,
    pnpmSettings?.overrides,
  ];
  return [...dependenciesOf(manifest).values(), ...overrides.flatMap(textsIn)].flatMap((range) => {
    const protocol = LOCAL_PROTOCOLS.find((start) => range.startsWith(start));
    if (protocol) return [range.slice(protocol.length)];
    return range.startsWith('./') || range.startsWith('../') ? [range] : [];
  });
}

function injectedNames(manifest: JsonObject | undefined, pnpmSettings: JsonObject | undefined): string[] {
  const meta = asObject(manifest?.dependenciesMeta);
  return [...dependenciesOf(manifest).keys()].filter(
    (name) => pnpmSettings?.injectWorkspacePackages === true || asObject(meta?.[name])?.injected === true,
  );
}

function binPaths(manifest: JsonObject | undefined): string[] {
  return [manifest?.bin, asObject(manifest?.directories)?.bin].flatMap(textsIn);
}

function patchPaths(manifest: JsonObject | undefined, pnpmSettings: JsonObject | undefined): string[] {
  return [manifest, asObject(manifest?.pnpm), pnpmSettings].flatMap((holder) => textsIn(holder?.patchedDependencies));
}

/** A text, or the texts that are an object's values. */
function textsIn(value: unknown): string[] {
  return Object.values(asObject(value) ?? [value]).filter((item) => typeof item === 'string');
}
