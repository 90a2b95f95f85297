/** `node spare-worker.cjs [REUSE]`: a Playwright worker in waiting. With REUSE it waits again after each clean run. */
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { useCodeCache } from '../playwright/internals/code-cache.ts';
import {
  findPlaywright,
  type PlaywrightPackage,
  preload,
  RUNNER_FILES,
} from '../playwright/internals/playwright-package.ts';
import { keepBrowser } from '../playwright/internals/reuse/kept-browser.ts';
import { Renewal } from '../playwright/internals/reuse/renewal.ts';
import { SideEffects } from '../playwright/internals/reuse/side-effects.ts';
import type { WorkerStart, WorkerStopped } from '../playwright/internals/spare-worker.ts';
import { onWorkerEvent } from '../playwright/internals/worker-events.ts';
import type { Reuse } from '../protocol/keeper.ts';

const reuse = process.argv[2] as Reuse | undefined;
useCodeCache();
const found = findPlaywright(process.cwd());
if (found && reuse) void workAgainAndAgain(found, reuse);
else {
  if (found) preload(found, RUNNER_FILES.worker);
  void becomeWorker();
}

async function becomeWorker(): Promise<void> {
  const [{ entry, cwd, env }] = (await once(process, 'message')) as [WorkerStart];
  for (const name of Object.keys(process.env)) if (env[name] === undefined) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, entry];
  // A config may have moved to a folder from which no Playwright is found.
  (found?.require ?? createRequire(entry))(entry);
}

/** After a failed test it ends like any worker, so that a retry gets a new process and a new browser. */
async function workAgainAndAgain(playwright: PlaywrightPackage, mode: Reuse): Promise<void> {
  const effects = new SideEffects();
  preload(playwright, RUNNER_FILES.worker);
  let allPassed = true;
  onWorkerEvent('testEnd', (end) => {
    const { status, expectedStatus } = end as { status?: string; expectedStatus?: string };
    allPassed &&= status !== undefined && (status === expectedStatus || status === 'skipped');
  });
  keepBrowser(playwright, effects);
  const renewal = new Renewal(playwright, mode, effects, RUNNER_FILES.worker);
  for (;;) {
    const stopped = renewal.exit(() => allPassed);
    await becomeWorker();
    await stopped;
    const report = await renewal.renew();
    process.send?.({ report } satisfies WorkerStopped, () => report.obstacle && process.exit(0));
  }
}
