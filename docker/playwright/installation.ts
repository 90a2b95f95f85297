import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The Playwright that a test in some folder would import. */
export interface Installation {
  cli: string;
  /** Resolves as Playwright's own package does. */
  require: NodeJS.Require;
}

export function findPlaywright(folder: string): Installation | undefined {
  const fromFolder = createRequire(join(folder, 'index.js'));
  for (const name of ['@playwright/test', 'playwright']) {
    try {
      const cli = join(dirname(fromFolder.resolve(`${name}/package.json`)), 'cli.js');
      return { cli, require: createRequire(cli) };
    } catch {
      // Try the next name.
    }
  }
  return undefined;
}
