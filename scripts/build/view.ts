import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { ROOT } from '../project.ts';

const VIEW = join(ROOT, 'plugin', 'view');

/** The files of the Transactions page, by their path in the package. */
export async function viewFiles(): Promise<Record<string, Buffer>> {
  const script = await bundle('main.tsx', {
    define: {
      VIEW_CSS: JSON.stringify(await bundle('styles/view.css')),
      CONSOLE_CSS: JSON.stringify(await bundle('styles/console.css')),
    },
  });
  const asPhp = (code: string): Buffer => Buffer.from(`<?php __halt_compiler();\n${code}`);
  const files: Record<string, Buffer> = {
    'view/script.php': asPhp(script),
    'view/code-editor.php': asPhp(await bundle('editor/code/code-editor.ts')),
  };
  for (const path of await readdir(join(VIEW, 'php'), { recursive: true })) {
    if (path.endsWith('.php')) files[`view/${path}`] = await readFile(join(VIEW, 'php', path));
  }
  return files;
}

async function bundle(entry: string, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({
    ...options,
    absWorkingDir: ROOT,
    entryPoints: [join(VIEW, 'browser', entry)],
    write: false,
    bundle: true,
    minify: true,
    format: 'iife',
    target: ['chrome111', 'firefox115', 'safari16.4'],
    logLevel: 'warning',
  });
  return outputFiles.map(({ text }) => text).join('');
}
