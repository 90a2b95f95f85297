/** What a job's generated Playwright config calls, in the main process and again in every worker. */

import { join } from 'node:path';
import type { PlaywrightTestConfig } from '@playwright/test';
import { withRecording } from '../evidence/recording.ts';
import { localProxy } from '../network/local-proxy.ts';
import { marked } from '../playwright/global-setup.ts';
import { awaitPermits } from '../playwright/internals/await-permits.ts';
import { watchConfigLoading } from '../playwright/internals/config-errors.ts';
import { selectTests } from '../playwright/internals/selection.ts';
import { watchUnsetVariables } from '../playwright/internals/unset-variables.ts';
import { jobDir, jobOptions } from '../playwright/job-dir.ts';
import { withOverrides } from '../playwright/overrides.ts';
import { hookWorker } from '../playwright/worker-hooks.ts';
import { adapt } from '../project/adapt.ts';
import { generateScenarios } from '../project/bdd.ts';
import { JOB, type Overrides } from '../protocol/job-spec.ts';
import { USED_CODES_VARIABLE } from '../protocol/one-time-codes.ts';

// Now, since the project's own config is loaded before `configure` is called.
watchUnsetVariables();
// Only the main process, which Playwright did not fork, can send frames.
const configLoaded = process.send ? undefined : watchConfigLoading();

/** `module` is what the project's own config exports. */
export function configure(module: unknown): PlaywrightTestConfig {
  configLoaded?.();
  const options = jobOptions();
  const [base, { overrides }] = [adapt(module, options), options];
  const proxy = localProxy();
  const inWorker = process.env.TEST_WORKER_INDEX !== undefined;
  if (!inWorker && options.configFile) generateScenarios(options.configFile);
  if (!inWorker && options.only) selectTests(join(jobDir(), JOB.results), options.only);
  // Before the other hooks, so that a test's clock starts after the wait.
  if (inWorker && options.askFirst) awaitPermits(jobDir());
  if (inWorker) hookWorker(options);
  if (options.usedCodes?.length) process.env[USED_CODES_VARIABLE] = options.usedCodes.join();
  const own = typeof base.reporter === 'string' ? [[base.reporter] as const] : (base.reporter ?? []);
  const ours: Overrides = {
    ...overrides,
    use: { ...overrides.use, ...(proxy && { proxy }) },
    outputDir: join(jobDir(), JOB.results),
    reporter: [...own, [join(__dirname, 'reporter.cjs')], ['json', { outputFile: join(jobDir(), JOB.report) }]],
  };
  return withOverrides(
    { ...base, globalSetup: marked(base.globalSetup) },
    withRecording(ours, options.evidence, jobDir()),
  );
}
