/**
 * `node prepare.cjs DIR`: runs the job in DIR, a test of our own, and leaves in the cache volume what its start had to
 * work out. Playwright's processes load this file too, and then record their bytecode.
 */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { recordCodeCache } from '../playwright/internals/code-cache.ts';
import { CACHE_VOLUME, IMAGE_CACHE } from '../protocol/image-cache.ts';
import { JOB } from '../protocol/job-spec.ts';

if (require.main === module) prepare(process.argv[2] ?? '.');
else recordCodeCache();

function prepare(dir: string): void {
  const [bytecode, fonts] = [join(CACHE_VOLUME, 'new-bytecode'), join(CACHE_VOLUME, 'new-fonts')];
  for (const folder of [bytecode, fonts]) mkdirSync(folder);
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${__filename}`;
  const env = { ...process.env, NODE_OPTIONS, NODE_COMPILE_CACHE: bytecode };
  execFileSync(process.execPath, [join(dir, JOB.program), dir], { env, stdio: 'ignore' });

  // Fontconfig writes to the first of these that it can.
  for (const folder of ['/var/cache/fontconfig', join(dir, 'home/.cache/fontconfig')].filter(existsSync))
    cpSync(folder, fonts, { recursive: true });
  renameSync(bytecode, IMAGE_CACHE.bytecode);
  renameSync(fonts, IMAGE_CACHE.fonts);
}
