import { existsSync, lstatSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { generatedFiles } from '../install/generated.ts';
import { JOB } from '../protocol/job-spec.ts';

/** What an install leaves in a project. */
const INSTALLED = /^(?:node_modules|\.yarn|\.pnp\..*)$/;

/** The folders that are emptied between two runs of a kept container: the job's, and /tmp. Make it before a test runs. */
export class Scratch {
  readonly #roots: string[];
  /** What came with the image, and the certificates that the browser holds open. It must stay as it is. */
  readonly #lasting: string[];
  /** Compiled tests, which Playwright finds by a hash of their source. */
  readonly #cache: string;

  constructor(jobDir: string, tmp = '/tmp') {
    this.#roots = [jobDir, tmp].filter(existsSync);
    this.#cache = join(jobDir, `tmp/playwright-transform-cache-${process.geteuid?.()}`);
    this.#lasting = [
      ...installedUnder(join(jobDir, JOB.work)),
      ...generatedFiles(jobDir),
      join(jobDir, 'home/.pki'),
      ...(existsSync(tmp) ? entriesOf(tmp) : []),
    ];
  }

  /** Whether a wipe undoes any change to `path`. */
  holds(path: string): boolean {
    const real = withoutLinks(path);
    return (
      this.#roots.some((root) => isBelow(real, root)) &&
      !this.#lasting.some((lasting) => real === lasting || isBelow(real, lasting) || isBelow(lasting, real))
    );
  }

  /** `spared` are the folders of processes that stay. */
  wipe(spared: readonly string[]): void {
    const staying = [...this.#lasting, this.#cache, ...spared];
    const wipe = (folder: string): void => {
      for (const path of entriesOf(folder).filter((entry) => !staying.includes(entry))) {
        if (staying.some((it) => isBelow(it, path)) && lstatSync(path).isDirectory()) wipe(path);
        else rmSync(path, { recursive: true, force: true });
      }
    };
    for (const root of this.#roots) wipe(root);
  }
}

function isBelow(path: string, folder: string): boolean {
  return path.startsWith(`${folder}/`);
}

/** The file itself may be gone by now. */
function withoutLinks(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(withoutLinks(dirname(path)), basename(path));
}

function installedUnder(folder: string): string[] {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder).flatMap((name) =>
    INSTALLED.test(name) ? [join(folder, name)] : installedUnder(join(folder, name)),
  );
}

function entriesOf(folder: string): string[] {
  return readdirSync(folder).map((name) => join(folder, name));
}
