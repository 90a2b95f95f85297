/**
 * `node launcher.cjs [REUSE]`: Playwright's main process. It loads Playwright first and only then waits for its
 * arguments. With REUSE it serves run after run, for as long as each leaves it clean.
 */
import { Scratch } from '../keeper/scratch.ts';
import { emit, NO_PLAYWRIGHT_EXIT_CODE, nextArguments } from '../playwright/channel.ts';
import { useCodeCache } from '../playwright/internals/code-cache.ts';
import {
  findPlaywright,
  type PlaywrightPackage,
  preload,
  RUNNER_FILES,
} from '../playwright/internals/playwright-package.ts';
import { CodeCheck } from '../playwright/internals/reuse/code-check.ts';
import { Renewal } from '../playwright/internals/reuse/renewal.ts';
import { SideEffects } from '../playwright/internals/reuse/side-effects.ts';
import { SpareWorker } from '../playwright/internals/spare-worker.ts';
import { jobDir } from '../playwright/job-dir.ts';
import type { Reuse } from '../protocol/keeper.ts';

const reuse = process.argv[2] as Reuse | undefined;
const cwd = process.cwd();
const found = findPlaywright(cwd);
if (!found) process.exit(NO_PLAYWRIGHT_EXIT_CODE);

const workers = new SpareWorker(reuse);
useCodeCache();
if (reuse) void runAgainAndAgain(found, reuse);
else {
  preload(found, RUNNER_FILES.main);
  runTests(found);
}

function runTests({ cli, require }: PlaywrightPackage): void {
  process.argv = [process.execPath, cli, 'test', ...nextArguments()];
  // Between two runs the folder is deleted and delivered anew.
  process.chdir(cwd);
  require(cli);
}

async function runAgainAndAgain(playwright: PlaywrightPackage, mode: Reuse): Promise<never> {
  const [scratch, code, effects] = [new Scratch(jobDir()), new CodeCheck(playwright), new SideEffects()];
  effects.watchPrograms();
  preload(playwright, RUNNER_FILES.main);
  const renewal = new Renewal(playwright, mode, effects, RUNNER_FILES.main);

  /** Undoes the run, and returns why the next must start cold all the same, if so. */
  const renew = async (): Promise<string | undefined> => {
    const reports = [...workers.takeReports(), await renewal.renew()];
    const lasting = reports.flatMap(({ written }) => written).find((path) => !scratch.holds(path));
    return (
      code.obstacleIn(reports.flatMap(({ loaded }) => loaded)) ??
      reports.find(({ obstacle }) => obstacle)?.obstacle ??
      (lasting && `the tests write to ${lasting}, which is not wiped between runs`)
    );
  };
  for (;;) {
    const passed = renewal.exit();
    runTests(playwright);
    await passed;
    const obstacle = await renew();
    if (obstacle)
      emit({ type: 'warning', message: `The container is not kept, so each run starts cold: ${obstacle}.` });
    if (obstacle || workers.idlePid === undefined) process.exit(0);
    emit({ type: 'renewed', main: process.pid, worker: workers.idlePid });
  }
}
