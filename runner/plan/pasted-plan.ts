import { JOB } from '../../docker/protocol/job-spec.ts';
import { needsEsModule } from '../analysis/source/es-module.ts';
import type { PastedTest } from '../source/source.ts';
import { PASTED_TEST, type PlannedJob, type Planner, type PlanRequest } from './plan.ts';

const CONFIG = 'pandora.config.cjs';

const NOT_A_PROJECT =
  'The test is a single file, so project_files, project_names, project_config, shards, --project-dir and --serve are ignored. They need a project folder.';

export function pastedPlanner({ text }: PastedTest, request: PlanRequest): Planner {
  const { files, projectNames, config, shards, projectDirs, serve } = request;
  const forProject = files || projectNames || config || shards > 1 || projectDirs || serve;
  return {
    jobs: () => ({ jobs: [pastedJob(text, request)], warnings: forProject ? [NOT_A_PROJECT] : [] }),
    staticTitles: async () => (await import('../analysis/source/test-titles.ts')).literalTestTitles(text),
  };
}

/** Its tests run one at a time, so that none slows another. */
export function pastedJob(
  text: string,
  {
    image,
    options,
    env,
    args = [],
    forwards,
    network,
  }: Pick<PlanRequest, 'image' | 'options' | 'env' | 'args' | 'forwards' | 'network'>,
): PlannedJob {
  const overrides = { ...options.overrides, testMatch: PASTED_TEST, workers: 1 };
  return {
    label: PASTED_TEST,
    titleParts: ({ titles }) => titles,
    image,
    files: [{ path: `${JOB.work}/${PASTED_TEST}`, content: text }],
    generated: [
      {
        path: `${JOB.work}/${CONFIG}`,
        content: `module.exports = require('../${JOB.library}/config.cjs').configure({});\n`,
      },
      // Ends the search for a package.json, whose "type" would change how the test is loaded. CommonJS is the rule,
      // since it has `require` and `__dirname`, and loads sooner.
      { path: `${JOB.work}/package.json`, content: needsEsModule(text) ? '{"type":"module"}\n' : '{}\n' },
    ],
    spec: {
      cwd: JOB.work,
      args: ['--config', CONFIG, ...args],
      env,
      forwards,
      network,
      options: { ...options, overrides },
    },
  };
}
