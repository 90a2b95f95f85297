import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The Playwright that a test in some folder would import. */
export interface PlaywrightPackage {
  cli: string;
  /** Resolves as Playwright's own package does. */
  require: NodeJS.Require;
}

/** The private files that each of Playwright's processes spends its start loading. */
export const RUNNER_FILES = {
  main: ['lib/program.js', 'lib/cli/testActions.js', 'test.js'],
  worker: ['lib/common/index.js', 'test.js'],
};

const PACKAGES = ['@playwright/test', 'playwright'];

export function findPlaywright(folder: string): PlaywrightPackage | undefined {
  const cli = process.versions.pnp ? throughYarn(folder) : inModulesAbove(folder);
  if (cli === undefined) return undefined;
  return {
    cli,
    // A new one each time: a `require` holds on to all that it has loaded, even once that is unloaded.
    get require(): NodeJS.Require {
      return createRequire(cli);
    },
  };
}

/** Loads private files of Playwright before they are needed. If this version lacks one, the run is only slower. */
export function preload({ require }: PlaywrightPackage, files: readonly string[]): void {
  for (const file of files) {
    try {
      require(join(dirname(require.resolve('playwright/package.json')), file));
    } catch {
      // Whatever is wrong with it shows when Playwright loads it itself.
    }
  }
}

/** Not `require.resolve`: Node would remember that the project's package.json is missing, and it may be on its way. */
function inModulesAbove(folder: string): string | undefined {
  const cli = PACKAGES.map((name) => join(folder, 'node_modules', name, 'cli.js')).find(existsSync);
  if (cli) return realpathSync(cli);
  return dirname(folder) === folder ? undefined : inModulesAbove(dirname(folder));
}

function throughYarn(folder: string): string | undefined {
  for (const name of PACKAGES) {
    try {
      return join(dirname(createRequire(join(folder, 'index.js')).resolve(`${name}/package.json`)), 'cli.js');
    } catch {
      // Try the next name.
    }
  }
  return undefined;
}
