import { basename, dirname, join, relative } from 'node:path';
import { DEPENDENCY_SECTIONS, manifestIn } from '../source/manifest.ts';
import { asObject, asText, type SourceTree } from '../source/source-tree.ts';
import { at, type IndentedNode, readOutline } from './outline.ts';

export interface LockQuery {
  name: string;
  /** The project's folder and those above it, up to the lockfile's. */
  folders: string[];
  /** As the nearest package.json declares it. */
  range: string | undefined;
}

/** Reads each lockfile of a tree once, however many projects share it. */
export class Lockfiles {
  readonly #tree: SourceTree;
  readonly #outlines = new Map<string, IndentedNode>();

  constructor(tree: SourceTree) {
    this.#tree = tree;
  }

  /** The version that the lockfile resolves for the project or, where it does not say which, all that it holds. */
  versions(lockfile: string, query: LockQuery): string[] {
    const paths = query.folders.map((folder) => relative(dirname(lockfile), folder));
    switch (basename(lockfile)) {
      case 'pnpm-lock.yaml':
        return pnpmVersions(this.#outline(lockfile), query.name, paths);
      case 'yarn.lock':
        return yarnVersions(this.#outline(lockfile), query);
      case 'bun.lock':
        return this.#bunVersions(lockfile, query);
      case 'bun.lockb':
        return [];
      default:
        return this.#npmVersions(lockfile, query.name, paths);
    }
  }

  #npmVersions(lockfile: string, name: string, paths: string[]): string[] {
    const lock = this.#tree.json(lockfile);
    const installed = paths.map((path) => asObject(lock?.packages)?.[join(path, 'node_modules', name)]);
    return [...installed, asObject(lock?.dependencies)?.[name]]
      .flatMap((entry) => asText(asObject(entry)?.version) ?? [])
      .slice(0, 1);
  }

  /** Bun keys a package that is not hoisted by the name of the member that wants it. */
  #bunVersions(lockfile: string, { name, folders }: LockQuery): string[] {
    const packages = asObject(this.#tree.json(lockfile)?.packages);
    const members = folders.flatMap((folder) => asText(manifestIn(this.#tree, folder)?.name) ?? []);
    return [...members.map((member) => `${member}/${name}`), name]
      .flatMap((key) => asText([packages?.[key]].flat()[0])?.slice(name.length + 1) ?? [])
      .slice(0, 1);
  }

  #outline(lockfile: string): IndentedNode {
    const outline = this.#outlines.get(lockfile) ?? readOutline(this.#tree.text(lockfile) ?? '');
    this.#outlines.set(lockfile, outline);
    return outline;
  }
}

function pnpmVersions(lock: IndentedNode, name: string, paths: string[]): string[] {
  // A lockfile of one package has its sections at the top, and before format 6 the version stands on the name's line.
  const importers = [...paths.map((path) => at(lock, 'importers', path || '.')), lock];
  const direct = importers
    .flatMap((importer) => DEPENDENCY_SECTIONS.flatMap((section) => at(importer, section, name) ?? []))
    .map((entry) => at(entry, 'version')?.value ?? entry.value);
  const versions = direct.length > 0 ? direct.slice(0, 1) : pnpmPackageVersions(lock, name);
  // The peers that it was resolved with follow the version.
  return versions.map((version) => version.split(/[(_]/)[0] ?? version);
}

function pnpmPackageVersions(lock: IndentedNode, name: string): string[] {
  const prefixes = [`${name}@`, `/${name}@`, `/${name}/`];
  return [...(at(lock, 'packages')?.children.keys() ?? [])].flatMap((key) => {
    const prefix = prefixes.find((start) => key.startsWith(start));
    return prefix ? [key.slice(prefix.length)] : [];
  });
}

function yarnVersions(lock: IndentedNode, { name, range }: LockQuery): string[] {
  const entries = [...lock.children].filter(([key]) => key.startsWith(`${name}@`));
  const wanted = [`${name}@${range}`, `${name}@npm:${range}`];
  const exact = entries.filter(([key]) => key.split(', ').some((descriptor) => wanted.includes(descriptor)));
  return (exact.length > 0 ? exact : entries).flatMap(([, entry]) => at(entry, 'version')?.value ?? []);
}
