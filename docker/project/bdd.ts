import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { clip } from '../protocol/clip.ts';

/** playwright-bdd's `defineBddConfig` sets this, to hand its options to the workers. */
const BDD_VARIABLE = 'PLAYWRIGHT_BDD_CONFIGS';
const MAX_OUTPUT_LENGTH = 1500;

/**
 * If the config that was just loaded uses playwright-bdd, has its `bddgen` write the test files, as the project's own
 * script would before `playwright test`.
 */
export function generateScenarios(configFile: string): void {
  const { [BDD_VARIABLE]: options, ...env } = process.env;
  if (!options) return;
  const load = createRequire(resolve(configFile));
  const manifest = load.resolve('playwright-bdd/package.json');
  const program = join(dirname(manifest), (load(manifest) as { bin: { bddgen: string } }).bin.bddgen);
  const args = [program, 'test', '--config', configFile];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0) throw new Error(`bddgen failed: ${clip(`${stderr}${stdout}`.trim(), MAX_OUTPUT_LENGTH)}`);
}
