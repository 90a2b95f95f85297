/** A Playwright worker in waiting. `node spare-worker.cjs [FILE]` also starts the browser that FILE describes. */
import { findPlaywright, preload } from '../playwright/installation.ts';
import { useCodeCache } from '../warm/code-cache.ts';
import { spareBrowser } from '../warm/spare-browser.ts';
import type { Handover } from '../warm/spare-worker.ts';

spareBrowser(process.argv[2]);
useCodeCache();
const installation = findPlaywright(process.cwd());
if (installation) preload(installation, ['lib/common/index.js', 'test.js']);

process.once('message', ({ entry, cwd, env }: Handover) => {
  for (const name of Object.keys(process.env)) if (env[name] === undefined) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, entry];
  installation?.require(entry);
});
