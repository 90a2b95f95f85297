import { mkdir, rename, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { BUNDLE, ROOT } from '../project.ts';
import { CONTAINER_CODE_MODULE, containerCodeModule, containerPrograms } from './container-code.ts';
import { stubs } from './stubs.ts';

/** Writes the whole program as one CommonJS file. Each `import()` still evaluates its module only when it is reached. */
export async function buildBundle(entry = join(ROOT, 'plugin', 'main.ts'), outfile = BUNDLE): Promise<void> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    outfile,
    write: false,
    metafile: true,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    // The binary runs the bundle as a `vm.Script`, which cannot `import()`, even a builtin.
    supported: { 'dynamic-import': false },
    // Its default build is UMD, whose requires esbuild cannot follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    loader: { '.css': 'text' },
    banner: {
      js: `#!/usr/bin/env node\n'use strict';const importMetaUrl=require('node:url').pathToFileURL(__filename).href;`,
    },
    define: { 'import.meta.url': 'importMetaUrl' },
    // Names stay, so that a stack trace in a bug report can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    plugins: [stubs, containerCode],
    logLevel: 'warning',
  });
  refuseExternals(metafile);

  await mkdir(dirname(outfile), { recursive: true });
  await writeFile(`${outfile}.partial`, toAscii(outputFiles.map((file) => file.text).join('')), { mode: 0o755 });
  await rename(`${outfile}.partial`, outfile);
}

/** Writes what the npm package exports: the same file that each job gets. */
export async function buildLibrary(): Promise<void> {
  await writeFile(join(dirname(BUNDLE), 'library.cjs'), String((await containerPrograms())['library.cjs']));
}

const containerCode: Plugin = {
  name: CONTAINER_CODE_MODULE,
  setup(plugin): void {
    const filter = new RegExp(`^${CONTAINER_CODE_MODULE}$`);
    plugin.onResolve({ filter }, ({ path }) => ({ path, namespace: 'generated' }));
    plugin.onLoad({ filter, namespace: 'generated' }, async () => ({ contents: await containerCodeModule() }));
  },
};

/** The binary answers such a `require` with a warning on stderr, which costs the whole run in Pandora. */
function refuseExternals(metafile: Metafile): void {
  const external = Object.values(metafile.outputs)
    .flatMap((output) => output.imports.map(({ path }) => path))
    .filter((path) => !isBuiltin(path));
  if (external.length === 0) return;
  throw new Error(
    `The bundle still requires ${[...new Set(external)].join(', ')}. Install it, or stub it in scripts/build/stubs.ts.`,
  );
}

/**
 * One character above U+00FF makes V8 hold the whole source at two bytes a character. esbuild escapes strings and
 * names, and leaves regular expressions and licence comments, where an escape means the same.
 */
function toAscii(source: string): string {
  return source.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
