export interface Discovery {
  /** Absolute: the repository's root or, outside a repository, the folder that was named. */
  root: string;
  /** The folder that was named, relative to `root`. */
  scope: string;
  /** The path of the project whose config was chosen by name, if one was. */
  chosen?: string;
  /** Sorted by path. */
  projects: Project[];
  /** On folders that could not be searched. */
  notes: string[];
}

/** A folder that holds a Playwright config. */
export interface Project {
  /** Relative to the root, which is `.` itself. */
  path: string;
  /** The config's path from that folder. */
  configFile: string;
  /** Relative to the project and byte-sorted; `[WHOLE_PROJECT]` when none could be told without running the config. */
  files: string[];
  /** The folder to install in, relative to the root. */
  installRoot: string;
  packageManager: PackageManager;
  playwrightVersion: string | null;
  image: string;
  notes: string[];
}

export const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'] as const;

export type PackageManager = (typeof PACKAGE_MANAGERS)[number];

export const WHOLE_PROJECT = '.';

/** In the order that Playwright tries them. */
export const CONFIG_FILES = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map(
  (extension) => `playwright.config.${extension}`,
);
