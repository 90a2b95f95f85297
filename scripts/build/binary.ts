import { spawnSync } from 'node:child_process';
import { mkdtemp, rename, rm, symlink } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { BINARY, DIST, VERSION } from '../project.ts';
import type { EmbeddedNode } from './embedded-node.ts';
import { prepareSeaFiles, type SeaFiles } from './sea-files.ts';

interface SeaOptions {
  targets: { nodeRange: string; platform: string; arch: string; output: string }[];
  nodePath: string;
  seaConfig: Pick<SeaFiles, 'assets'>;
}

// pkg's command line always downloads a runtime. Only this untyped function can take a local one.
const sea: (entry: string, options: SeaOptions) => Promise<void> = createRequire(import.meta.url)(
  '@yao-pkg/pkg/lib-es5/sea.js',
).default;

/** Joins the bundle and a Node into one executable. */
export async function buildBinary(node: EmbeddedNode): Promise<void> {
  const scratch = await mkdtemp(join(DIST, '.sea-'));
  const output = join(scratch, 'pandora_playwright');
  const { TMPDIR: usualTemp, PATH: usualPath } = process.env;
  // pkg runs `npx postject` from its temporary folder, which finds our copy only from inside the project.
  process.env.TMPDIR = scratch;
  // It has the `node` on PATH prepare the blob, which only that very version can load.
  process.env.PATH = [scratch, usualPath].join(delimiter);
  try {
    await symlink(node.path, join(scratch, 'node'));
    const { platform, arch } = process;
    const targets = [{ nodeRange: `node${node.version}`, platform, arch, output }];
    const { main, assets } = await prepareSeaFiles(node, scratch);
    await sea(main, { targets, nodePath: node.path, seaConfig: { assets } });
    proveItRuns(output);
    await rename(output, BINARY);
  } finally {
    process.env.PATH = usualPath;
    if (usualTemp === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = usualTemp;
    await rm(scratch, { recursive: true, force: true });
  }
}

/** pkg hides a failure of postject and leaves a plain `node`, which prints its own version. */
function proveItRuns(binary: string): void {
  const { stdout, stderr, error } = spawnSync(binary, ['--version'], { env: {}, encoding: 'utf8', timeout: 60_000 });
  if (stdout === `${VERSION}\n` && stderr === '') return;
  const seen = error?.message ?? JSON.stringify(stdout + stderr);
  throw new Error(`The binary answers --version with ${seen} instead of ${VERSION}. Check that npx postject works.`);
}
