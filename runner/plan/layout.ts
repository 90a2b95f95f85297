import { join, relative } from 'node:path';
import type { PlannedTest } from '../../docker/protocol/frames.ts';
import { discover } from '../analysis/discover/discover.ts';
import { type PlannedRun, planRuns, selectProjects } from '../analysis/discover/plan.ts';
import type { Discovery, Project } from '../analysis/discover/project.ts';
import { isWithin } from '../analysis/source/source-tree.ts';
import { Fault } from '../fault.ts';
import type { ProjectFolder } from '../source/source.ts';
import type { PlanRequest } from './plan.ts';

/** The projects that a folder holds, and the containers that a request makes of them. */
export interface Layout {
  discovery: Discovery;
  runs: PlannedRun[];
}

export function layoutOf(
  { dir, boundary }: ProjectFolder,
  { projectDirs, shards, files, config }: PlanRequest,
): Layout {
  const discovery = discover(dir, { boundary, config });
  if (discovery.projects.length === 0) {
    throw new Fault('script', `There is no test to run: no folder under ${dir} holds a playwright.config file.`, {
      remedy: 'Name the folder of a Playwright project, its config in project_config, or a single test file.',
    });
  }
  const { chosen } = discovery;
  const projects = selectProjects(discovery, projectDirs).filter(({ path }) => chosen === undefined || path === chosen);
  return { discovery, runs: planRuns(projects, { shards, files }) };
}

/**
 * The parts of a test's full title. Its file shows by the path from the folder that was named, through its project's. A
 * `..` stays, so that two projects that share a folder of tests keep their own agents.
 */
export function titleParts(
  { root, scope }: Discovery,
  { path }: Project,
  { project, inSeveralProjects, file, titles }: Pick<PlannedTest, 'project' | 'inSeveralProjects' | 'file' | 'titles'>,
): string[] {
  const [named, folder] = [join(root, scope), join(root, path)];
  const shown = isWithin(folder, named) ? file : `${relative(named, folder)}/${file}`;
  return [...(inSeveralProjects && project ? [project] : []), shown, ...titles];
}
