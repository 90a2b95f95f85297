/** Playwright's main process. It loads Playwright first and only then reads its arguments, as JSON, from stdin. */
import { readFileSync } from 'node:fs';
import { NO_PLAYWRIGHT_EXIT_CODE } from '../playwright/channel.ts';
import { findPlaywright } from '../playwright/installation.ts';

const installation = findPlaywright(process.cwd());
if (!installation) process.exit(NO_PLAYWRIGHT_EXIT_CODE);

const args = JSON.parse(readFileSync(0, 'utf8')) as string[];
process.argv = [process.execPath, installation.cli, 'test', ...args];
installation.require(installation.cli);
