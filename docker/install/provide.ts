import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INSTALL, type Manager } from '../protocol/install.ts';
import { type CommandContext, runCommand, runStep, StepFailure } from './command.ts';
import { npm11Defaults, type ReadFile, type Recipe } from './recipe.ts';

/**
 * Makes the manager callable. It is the image's own if that will do; else corepack's, where the image has that and the
 * project names a version; else npm fetches it. Either download uses the registry that npm would use in the project.
 */
export async function provide(manager: Manager, recipe: Recipe, dir: string, place: CommandContext): Promise<void> {
  const command = [manager, '--version'];
  const works = async (env: NodeJS.ProcessEnv): Promise<boolean> => {
    const outcome = await runCommand(command, { ...place, env: { ...env, ...place.env } });
    // What fails the project's own checksum must not be fetched another way.
    if (outcome.output.includes('Mismatch hashes')) throw new StepFailure(command, outcome);
    return !outcome.failure && recipe.accepts(outcome.stdout.trim());
  };
  const registry = recipe.declared && manager !== 'npm' ? await registryOf(place) : undefined;
  // pnpm 12 looks its own version up, and for that reads the user's .npmrc but not the project's.
  if (registry && manager === 'pnpm')
    appendFileSync(join(place.env.HOME ?? dir, '.npmrc'), `\nregistry=${registry}/\n`);
  if (await works(registry ? { COREPACK_NPM_REGISTRY: registry } : { COREPACK_ENABLE_NETWORK: '0' })) return;

  const tools = join(dir, INSTALL.tools);
  const [own, copy] = [join(place.cwd, '.npmrc'), join(tools, '.npmrc')];
  mkdirSync(tools, { recursive: true });
  if (existsSync(own)) copyFileSync(own, copy);
  // Bun and the native pnpm put their program in place with a script, whatever the project thinks of scripts.
  const flags = ['--prefix=.', '--no-save', '--no-audit', '--no-fund', '--ignore-scripts=false'];
  const env = { ...place.env, npm_config_dangerously_allow_all_scripts: 'true' };
  await runStep(['npm', 'install', recipe.provider, ...flags], { ...place, env, cwd: tools });
  rmSync(copy, { force: true });
}

/** Puts `npm11Defaults` below every other setting, if the npm at hand needs them: an older one would warn of them. */
export async function keepNpm11Defaults(read: ReadFile, place: CommandContext): Promise<void> {
  const { stdout } = await runCommand(['npm', '--version'], place);
  if (!(Number.parseInt(stdout, 10) >= 12)) return;
  const path = join(String(place.env.HOME), '.npmrc');
  const own = existsSync(path) ? readFileSync(path, 'utf8') : '';
  writeFileSync(path, npm11Defaults(read, own) + own);
}

async function registryOf(place: CommandContext): Promise<string | undefined> {
  // Unforced, npm answers nothing in a project whose devEngines names another manager.
  const { failure, stdout } = await runCommand(['npm', 'config', 'get', 'registry', '--force'], place);
  return failure ? undefined : stdout.trim().replace(/\/+$/, '');
}
