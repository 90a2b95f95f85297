import { join, relative } from 'node:path';
import { MAX_TESTS } from '../../docker/protocol/frames.ts';
import { readSelections } from '../analysis/discover/selections.ts';
import { fileMatcher } from '../analysis/discover/test-files.ts';
import { TimeLimit } from '../analysis/discover/time-limit.ts';
import { readConfig } from '../analysis/source/read-config.ts';
import { isWithin, SourceTree } from '../analysis/source/source-tree.ts';
import { literalTestTitles } from '../analysis/source/test-titles.ts';
import { get, itemsOf, stringOf } from '../analysis/source/value.ts';
import type { Deadline } from '../deadline.ts';
import { type Layout, titleParts } from './layout.ts';
import type { PlanRequest } from './plan.ts';

/** One of a config's Playwright projects. */
interface Selector {
  name: string;
  takes(file: string): boolean;
}

/** Keys by which a config can leave out a test of a file that it selects. */
const FILTERS = ['grep', 'grepInvert', 'shard', 'default'];

const MAX_TIME_MS = 5000;
/** What is taken even when the run's time is up, from the margin that is kept for delivery. */
const LEAST_TIME_MS = 400;
const MAX_SOURCE_BYTES = 2 * 1024 * 1024;

/**
 * The parts of the titles that a project's run would have, as far as they are sure without running anything. A wrong
 * guess would be an agent that stays in fault for ever, so a config that leaves any doubt gives none.
 */
export function staticTitles(layOut: () => Layout, { projectNames }: PlanRequest, deadline: Deadline): string[][] {
  const titles: string[][] = [];
  const gather = (): void => {
    for (const parts of titlesOf(layOut(), projectNames)) if (titles.push(parts) === MAX_TESTS) return;
  };
  try {
    new TimeLimit(Math.min(MAX_TIME_MS, deadline.remainingMs() + LEAST_TIME_MS)).run(gather);
  } catch {
    // The run has met the same fault, and reports it.
  }
  return titles;
}

function* titlesOf({ discovery, runs }: Layout, projectNames?: readonly string[]): Generator<string[]> {
  const tree = new SourceTree(discovery.root);
  const isChosen = ({ name }: Selector): boolean =>
    projectNames?.some((chosen) => chosen.toLowerCase() === name.toLowerCase()) ?? true;
  for (const project of new Set(runs.map((run) => run.project))) {
    const folder = join(tree.root, project.path);
    const selectors = selectorsOf(tree, join(folder, project.configFile));
    const chosen = runs.flatMap((run) => (run.project === project ? run.files : []));
    for (const file of chosen.length > 0 ? chosen : project.files) {
      const takers = selectors.filter(({ takes }) => takes(join(folder, file)));
      const source = takers.length > 0 ? tree.text(join(folder, file), MAX_SOURCE_BYTES) : undefined;
      for (const titles of literalTestTitles(source ?? '')) {
        for (const { name } of takers.filter(isChosen)) {
          const inSeveralProjects = takers.some((other) => other.name !== name);
          yield titleParts(discovery, project, { project: name, inSeveralProjects, file, titles });
        }
      }
    }
  }
}

function selectorsOf(tree: SourceTree, configFile: string): Selector[] {
  const { selections, notes } = readSelections(tree, configFile);
  const config = readConfig(tree, configFile);
  const listed = get(config, 'projects');
  const projects = listed ? itemsOf(listed) : [config];
  const names = projects.map((project) => get(project, 'name') ?? get(config, 'name'));
  const doubtful =
    notes.length > 0 ||
    selections.length !== projects.length ||
    [config, ...projects].some((level) => FILTERS.some((key) => get(level, key))) ||
    names.some((name) => name && (name.assumesUnset || stringOf(name) === undefined));
  if (doubtful) return [];
  return selections.map(({ testDir, testMatch, testIgnore }, index) => {
    const [matches, ignores] = [fileMatcher(testMatch, tree.root), fileMatcher(testIgnore, tree.root)];
    const takes = (file: string): boolean =>
      isWithin(testDir, file) && matches(relative(tree.root, file)) && !ignores(relative(tree.root, file));
    return { name: stringOf(names[index]) ?? '', takes };
  });
}
