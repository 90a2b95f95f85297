import { basename, extname } from 'node:path';
import { dependenciesOf, manifestIn, printableRange } from '../source/manifest.ts';
import { isScript } from '../source/parse.ts';
import type { SourceTree } from '../source/source-tree.ts';
import { ANGULAR, NEXT, NUXT, REACT, type Signal, type Stack, VUE } from './detection.ts';

export interface StackSignal {
  stack: Stack;
  signal: Signal;
}

const CONFIG_FILES: [string[], Stack][] = [
  [configNames('next'), NEXT],
  [configNames('nuxt'), NUXT],
  [['angular.json'], ANGULAR],
];

const META_PACKAGES = Object.entries({ next: NEXT, nuxt: NUXT });
const PLAIN_PACKAGES = Object.entries({ '@angular/core': ANGULAR, react: REACT, vue: VUE });
const ANGULAR_ENDINGS = ['.component.ts', '.component.html', '.module.ts', 'app.config.ts', 'app.routes.ts'];

/** What the folder's own files say, strongest first: config files, then package.json, then the folders' shape. */
export function findSignals(tree: SourceTree): StackSignal[] {
  const declared = [...fromConfigFiles(tree), ...fromPackages(tree, META_PACKAGES)];
  // `react` beside Next.js, or `vue` beside Nuxt, is part of that and no signal of its own.
  const plain = fromPackages(tree, PLAIN_PACKAGES).filter(
    ({ stack }) => !declared.some((other) => other.stack.metaFramework && other.stack.framework === stack.framework),
  );
  return [...declared, ...plain, ...fromFolders(tree)];
}

export function configNames(tool: string): string[] {
  return ['js', 'mjs', 'cjs', 'ts', 'mts'].map((extension) => `${tool}.config.${extension}`);
}

function fromConfigFiles(tree: SourceTree): StackSignal[] {
  return CONFIG_FILES.flatMap(([names, stack]) =>
    names
      .filter((name) => tree.isFile(name))
      .map((source) => ({
        stack,
        signal: { source, type: 'config-file', precedence: 'config-file', matched: 'present' },
      })),
  );
}

function fromPackages(tree: SourceTree, packages: [string, Stack][]): StackSignal[] {
  const found = new Map<string, StackSignal>();
  for (const section of ['dependencies', 'devDependencies']) {
    const ranges = dependenciesOf(manifestIn(tree, '.'), [section]);
    for (const [name, stack] of packages) {
      const range = ranges.get(name);
      if (range === undefined || found.has(name)) continue;
      const matched = `"${name}": "${printableRange(range)}"`;
      found.set(name, {
        stack,
        signal: { source: 'package.json', type: 'dependency', precedence: 'package-json', matched },
      });
    }
  }
  return [...found.values()];
}

function fromFolders(tree: SourceTree): StackSignal[] {
  const shaped = (folder: string, stack: Stack, fits: (file: string) => boolean): StackSignal[] => {
    const matched = tree.walk(folder).find(fits);
    return matched ? [{ stack, signal: { source: folder, type: 'directory', precedence: 'directory', matched } }] : [];
  };
  return [
    ...shaped('app/', NEXT, isNextRoute),
    ...shaped('src/app/', NEXT, isNextRoute),
    ...shaped('src/app/', ANGULAR, (file) => ANGULAR_ENDINGS.some((ending) => file.endsWith(ending))),
  ];
}

/** Angular names a component's file after its folder, as in `layout/layout.ts`, where a route would need JSX. */
function isNextRoute(file: string): boolean {
  const extension = extname(file);
  if (!['page', 'layout'].includes(basename(file, extension))) return false;
  return extension === '.mdx' || (isScript(file) && !(extension === '.ts' && file.includes('/')));
}
