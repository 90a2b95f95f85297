import { existsSync, lstatSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { inheritTrust } from '../network/trust.ts';
import { projectEnvironment } from '../project/environment.ts';
import { IMAGE_CACHE } from '../protocol/image-cache.ts';
import { JOB, type JobSpec } from '../protocol/job-spec.ts';

/** Where and with which variables Playwright starts. */
export interface Launch {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Gives the test a home and a temporary folder inside the job's own, so that all it leaves goes with that folder. */
export function prepareLaunch(dir: string, spec: Pick<JobSpec, 'modules' | 'cwd' | 'env'>): Launch {
  const [cwd, HOME, TMPDIR] = [join(dir, spec.cwd), join(dir, 'home'), join(dir, 'tmp')];
  for (const folder of [cwd, HOME, TMPDIR, join(dir, JOB.out)]) mkdirSync(folder, { recursive: true });
  inheritTrust(HOME);
  linkFontIndex(HOME);
  const modules = join(dir, 'node_modules');
  if (!lstatSync(modules, { throwIfNoEntry: false })) linkModules(modules, spec.modules, join(dir, JOB.package));
  const env = {
    PLAYWRIGHT_BROWSERS_PATH: defaultBrowsersPath(),
    ...process.env,
    HOME,
    TMPDIR,
    ...utf8Locale(spec.env),
    ...spec.env,
  };
  return { cwd, env: projectEnvironment(dir, cwd, env) };
}

/** Without an index, each browser reads all of the image's fonts as it starts. */
function linkFontIndex(home: string): void {
  const link = join(home, '.cache/fontconfig');
  if (!existsSync(IMAGE_CACHE.fonts) || existsSync(link)) return;
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(IMAGE_CACHE.fonts, link);
}

/** Fills the job's own `node_modules` with links to the image's packages, and to ours. */
function linkModules(modules: string, image: string, ours: string): void {
  const names = existsSync(image) ? readdirSync(image).filter((name) => name !== basename(ours)) : [];
  mkdirSync(modules);
  for (const target of [...names.map((name) => join(image, name)), ours])
    symlinkSync(target, join(modules, basename(target)));
}

/**
 * Without a UTF-8 locale, Chromium cannot upload or save a file whose name is not ASCII. A locale that the task sets is
 * left alone, and so is the image's if it has locales installed.
 */
function utf8Locale(task: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const localeOf = (env: NodeJS.ProcessEnv): string => env.LC_ALL || env.LC_CTYPE || env.LANG || '';
  const hasOwn = /\.utf-?8$/i.test(localeOf(process.env)) && existsSync('/usr/lib/locale/locale-archive');
  return process.platform !== 'linux' || hasOwn || localeOf(task) ? {} : { LC_ALL: 'C.UTF-8' };
}

/** Where Playwright would have looked had we not moved its home. */
function defaultBrowsersPath(): string {
  const cache = process.platform === 'darwin' ? join(homedir(), 'Library/Caches') : join(homedir(), '.cache');
  return join(process.env.XDG_CACHE_HOME ?? cache, 'ms-playwright');
}
