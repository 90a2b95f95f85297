import { basename, dirname, extname, join, relative } from 'node:path';
import { JOB } from '../../docker/protocol/job-spec.ts';
import { detect } from '../analysis/detect/detect.ts';
import type { Discovery, Project } from '../analysis/discover/project.ts';
import { readWithin } from '../analysis/discover/time-limit.ts';
import { isWithin } from '../analysis/source/source-tree.ts';
import type { Deadline } from '../deadline.ts';
import type { JobFile } from '../source/job-file.ts';
import { listed, type ProjectFolder } from '../source/source.ts';
import { type Staged, stage } from '../source/stage.ts';
import { type Layout, layoutOf, titleParts } from './layout.ts';
import type { PlannedJob, PlannedJobs, Planner, PlanRequest } from './plan.ts';

/** What Yarn's Plug'n'Play has in place of `node_modules`. It holds only for the install that wrote it. */
const PLUG_AND_PLAY = /\/(?:\.pnp\.(?:cjs|js|loader\.mjs|data\.json)$|\.yarn\/(?:unplugged|install-state\.gz)(?:\/|$))/;

export function projectPlanner(folder: ProjectFolder, request: PlanRequest, deadline: Deadline): Planner {
  let layout: Layout | undefined;
  const layOut = (): Layout => (layout ??= layoutOf(folder, request));
  return {
    jobs: () => readWithin(deadline, () => projectJobs(layOut(), request, folder.checkout?.origin)),
    staticTitles: async () => (await import('./static-titles.ts')).staticTitles(layOut, request, deadline),
  };
}

/** A job for each container. A folder that is over a limit is refused here, before any has started. */
function projectJobs({ discovery, runs }: Layout, request: PlanRequest, origin = discovery.root): PlannedJobs {
  const { root } = discovery;
  const { image, env, args = [], forwards, network } = request;
  const chosen = (request.projectNames ?? []).map((name) => `--project=${name}`);
  const stages = new Map<string, Staged>();
  const jobs = runs.map(({ project, label, files, shard }, index): PlannedJob => {
    const folder = stagedFolder(discovery, project);
    const staged = stages.get(folder) ?? withoutPlugAndPlay(stage(root, folder));
    stages.set(folder, staged);
    const config = configOf(project);
    return {
      label,
      titleParts: (test) => titleParts(discovery, project, test),
      titleFolder: titleParts(discovery, project, { project: '', file: '', titles: [] })[0],
      image,
      part: runs.length > 1 ? String(index + 1) : undefined,
      files: staged.files,
      // The package.json ends the search for one, whose "type" would change how the tests are loaded.
      generated: [{ path: 'package.json', content: '{}\n' }, config.file],
      needs: { root, origin, project, modules: staged.modules, lfsPointers: staged.lfsPointers },
      spec: {
        cwd: config.cwd,
        args: ['--config', config.name, ...(shard ? [`--shard=${shard}`] : []), ...chosen, ...args],
        env,
        files,
        forwards,
        network,
        options: {
          ...request.options,
          overrides: request.projectOverrides,
          configFile: project.configFile,
          nested: nestedIn(project, discovery),
          serve: request.serve ? detect(join(root, project.path)).webServer : undefined,
        },
      },
    };
  });
  const outward = new Set([...stages.values()].flatMap((staged) => staged.outward));
  return { jobs, warnings: listed('Links that lead out of the project were left out', [...outward]) };
}

/** The config that wraps a project's own. It lies beside that one, so relative paths hold. Its `name` is from `cwd`. */
function configOf({ path, configFile }: Project): { cwd: string; name: string; file: JobFile } {
  const cwd = join(JOB.work, path);
  // With the same extension, Playwright takes both configs for the same kind of module.
  const name = join(dirname(configFile), `pandora.config${extname(configFile)}`);
  const library = relative(dirname(join(cwd, name)), JOB.library);
  const [own, ours] = [`./${basename(configFile)}`, `${library}/config.cjs`].map((file) => JSON.stringify(file));
  // Ours is loaded first, to see which variables the project's config reads.
  const content = configFile.endsWith('.cjs')
    ? `const ours = require(${ours});\nconst own = require(${own});\nmodule.exports = ours.configure(own);\n`
    : `import * as ours from ${ours};\nimport * as own from ${own};\nexport default ours.configure(own);\n`;
  return { cwd, name, file: { path: join(cwd, name), content } };
}

/** The folder that was named or, if it lies higher, the one in which the project installs. */
function stagedFolder({ root, scope }: Discovery, project: Project): string {
  const [named, installRoot] = [join(root, scope), join(root, project.installRoot)];
  return isWithin(installRoot, named) ? installRoot : named;
}

function withoutPlugAndPlay(staged: Staged): Staged {
  return { ...staged, files: staged.files.filter(({ path }) => !PLUG_AND_PLAY.test(path)) };
}

function nestedIn({ path: own }: Project, { projects }: Discovery): string[] {
  const prefix = own === '.' ? '' : `${own}/`;
  return projects.flatMap(({ path }) => (path !== own && path.startsWith(prefix) ? relative(own, path) : []));
}
