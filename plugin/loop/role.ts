import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { firstFew } from '../../docker/common/words.ts';
import { walkFiles } from '../../runner/analysis/source/walk.ts';
import { Fault } from '../../runner/fault.ts';
import { UsageError } from '../exit-code.ts';
import { isEditorFile } from './changes.ts';

/** One role of a repository that is laid out as `roles/NAME/files/playwright/`. All paths are absolute. */
export interface Role {
  name: string;
  dir: string;
  /** The role's tests. */
  tests: string;
  /** Where the last deploy left its Playwright project and `envFile`. We never write there. */
  staging: string;
  envFile: string;
}

const TESTS = 'files/playwright';
const SPEC = 'playwright.spec.js';
const CONFIG = /^playwright\.config\.[cm]?[jt]s$/;
const DEFAULT_CONFIG =
  "module.exports = { testDir: 'tests', use: { baseURL: process.env.APP_BASE_URL ?? process.env.BASE_URL } };\n";

/** What earlier runs left in the staging folder, and the specs that the role's own replace. */
const STALE = /^(?:node_modules|reports|test-results|playwright-report)$|\.(?:spec|test)\.[cm]?[jt]sx?$/;

export function findRole(repository: string, name: string): Role {
  if (!/^\w[\w.-]*$/.test(name)) throw new UsageError('--role takes the name of a folder in roles/.');
  const dir = resolve(repository, 'roles', name);
  const staging = resolve(process.env.TEST_E2E_PLAYWRIGHT_STAGE_BASE_DIR || '/tmp/test-e2e-playwright', name);
  const role = { name, dir, tests: join(dir, TESTS), staging, envFile: join(staging, '.env') };
  if (existsSync(join(role.tests, SPEC))) return role;
  throw new Fault('task', `The role ${name} has no spec: ${join(role.tests, SPEC)} does not exist.`, {
    remedy: "Check the role's name, and run from the root of the repository or give that as PATH.",
  });
}

/** Throws unless a deploy has left the role's staging folder. */
export function checkDeployed({ name, staging, envFile }: Role): void {
  const remedy = `Deploy ${name} first, or point TEST_E2E_PLAYWRIGHT_STAGE_BASE_DIR to where the deploy stages it.`;
  const missing = [staging, envFile].find((path) => !existsSync(path));
  if (missing)
    throw new Fault('task', `The role ${name} has not been deployed: ${missing} does not exist.`, { remedy });
  // The default is in /tmp, and the config that it holds is run.
  if (![0, process.getuid?.()].includes(statSync(staging).uid))
    throw new Fault('task', `The staging folder ${staging} belongs to another user.`, { remedy });
}

/**
 * The project to run. Tests that have their own config are one already. Others go into `tests/` of a temporary copy of
 * the staged project.
 */
export function roleProject(role: Role): { dir: string } & Disposable {
  if (hasConfig(role.tests)) return { dir: role.tests, [Symbol.dispose]: () => {} };
  const dir = mkdtempSync(join(tmpdir(), 'pandora-role-'));
  const remove = (): void => rmSync(dir, { recursive: true, force: true });
  const copy = (from: string, to: string, leftOut: RegExp): void => {
    const real = realpathSync(from);
    const filter = (path: string): boolean => path === real || !(leftOut.test(basename(path)) || isEditorFile(path));
    cpSync(real, to, { recursive: true, dereference: true, filter });
  };
  try {
    copy(role.staging, dir, STALE);
    copy(role.tests, join(dir, 'tests'), /^node_modules$/);
    if (!hasConfig(dir)) writeFileSync(join(dir, 'playwright.config.cjs'), DEFAULT_CONFIG);
    if (!existsSync(join(dir, 'package.json'))) writeFileSync(join(dir, 'package.json'), '{}\n');
  } catch (cause) {
    remove();
    throw new Fault('task', `The role ${role.name} cannot be staged: ${(cause as Error).message}`, {
      remedy: 'Check that file and its permissions.',
      cause,
    });
  }
  return { dir, [Symbol.dispose]: remove };
}

/** The role's files, outside its tests, that are newer than its last deploy. */
export function undeployedFiles({ dir, envFile }: Role): string[] {
  const changedAtMs = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const deployedAtMs = changedAtMs(envFile);
  return walkFiles(dir, { prune: (folder) => folder === TESTS })
    .map((file) => join(dir, file))
    .filter((path) => !isEditorFile(path) && changedAtMs(path) > deployedAtMs);
}

export function redeployNotice(role: Role, paths: readonly string[]): string {
  const shown = paths.map((path) => relative(role.dir, path));
  return `A redeploy is needed: ${firstFew(shown, 3)} of ${role.name} changed, and a rerun picks up only ${TESTS}/.`;
}

function hasConfig(dir: string): boolean {
  return readdirSync(dir).some((name) => CONFIG.test(name));
}
