/** Playwright's main process. It loads Playwright first and only then reads its arguments, as JSON. */
import { readFileSync } from 'node:fs';
import { ARGS_FD, NO_PLAYWRIGHT_EXIT_CODE } from '../playwright/channel.ts';
import { findPlaywright, preload, warmUpBabel } from '../playwright/installation.ts';
import { useCodeCache } from '../warm/code-cache.ts';
import { forkSpareWorker } from '../warm/spare-worker.ts';

const installation = findPlaywright(process.cwd());
if (!installation) process.exit(NO_PLAYWRIGHT_EXIT_CODE);

forkSpareWorker(process.argv.slice(2));
useCodeCache();
preload(installation, ['lib/program.js', 'lib/cli/testActions.js', 'test.js']);
// Only a kept container has time to spare.
if (process.argv[2]) warmUpBabel(installation);

const args = JSON.parse(readFileSync(ARGS_FD, 'utf8')) as string[];
process.argv = [process.execPath, installation.cli, 'test', ...args];
installation.require(installation.cli);
