import { basename, dirname, join, relative, resolve } from 'node:path';
import { Minimatch } from 'minimatch';
import { TestFileFinder } from '../../discover/test-files.ts';
import { get, itemsOf, stringOf, type Value } from '../../source/value.ts';
import type { Framework } from '../result.ts';
import type { RunnerConfig } from './run-settings.ts';
import type { Workspace } from './workspace.ts';

/** The files that any of the runner's configs selects. */
export function selectedFiles(
  configs: RunnerConfig[],
  framework: Framework,
  workspace: Workspace,
  scripts: string[],
): Set<string> {
  if (framework !== 'playwright')
    return new Set(configs.flatMap((config) => selectedBy(config, framework, workspace, scripts)));
  const finder = new TestFileFinder(workspace.tree, []);
  return new Set(
    configs.flatMap(({ file }) =>
      finder.find(workspace.absolute(dirname(file)), basename(file)).files.map((path) => join(dirname(file), path)),
    ),
  );
}

function selectedBy(
  { file, value }: RunnerConfig,
  framework: Framework,
  workspace: Workspace,
  scripts: string[],
): string[] {
  const folder = dirname(workspace.absolute(file));
  const [include, exclude] = patternsOf(value, framework);
  // WebdriverIO reads patterns from the config's folder since version 8, and from the package's before.
  const bases = [
    folder,
    ...workspace.tree
      .foldersUp(folder)
      .filter((it) => workspace.tree.isFile(join(it, 'package.json')))
      .slice(0, 1),
  ];
  const matchers = (patterns: string[]): Minimatch[] =>
    patterns.flatMap((pattern) =>
      bases.map((base) => {
        const absolute = resolve(base, pattern.replace('<rootDir>', '.'));
        const inner = relative(workspace.dir, absolute);
        return new Minimatch(workspace.tree.isFolder(absolute) ? `${inner}/**` : inner, { dot: true });
      }),
    );
  const [included, excluded] = [matchers(include), matchers(exclude)];
  return scripts.filter((path) => included.some((it) => it.match(path)) && !excluded.some((it) => it.match(path)));
}

function patternsOf(config: Value, framework: Framework): [include: string[], exclude: string[]] {
  const texts = (...values: (Value | undefined)[]): string[] =>
    values
      .flatMap(itemsOf)
      .flatMap(itemsOf)
      .flatMap((item) => stringOf(item) ?? []);
  if (framework === 'webdriverio') {
    const suites = get(config, 'suites');
    const named = suites?.kind === 'object' ? [...suites.entries.values()] : [];
    return [texts(get(config, 'specs'), ...named), texts(get(config, 'exclude'))];
  }
  if (framework !== 'cypress')
    return [texts(get(config, 'spec'), get(config, 'testMatch')), texts(get(config, 'ignore'))];
  const patterns = get(config, 'e2e', 'specPattern') ?? get(config, 'integrationFolder');
  const excluded = texts(get(config, 'e2e', 'excludeSpecPattern')).map((it) => (it.includes('/') ? it : `**/${it}`));
  return [patterns ? texts(patterns) : ['cypress/e2e/**/*.cy.{js,jsx,ts,tsx}'], excluded];
}
