import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ASSET } from '../binary/run-bundle.ts';
import { writeFiles } from '../files.ts';
import { BUNDLE, ROOT } from '../project.ts';
import type { EmbeddedNode } from './embedded-node.ts';

/** What goes into the binary beside Node. */
export interface SeaFiles {
  main: string;
  /** Paths, by name. */
  assets: Record<string, string>;
}

const TRAINING_TASK = {
  'task.json': JSON.stringify({ browser: 'chromium', global_timeout: 30, page_metrics: 1, secrets: 'TOKEN=a-token' }),
  'test.ts': `import { test, expect, type Page } from '@playwright/test';
test('a test', async ({ page }: { page: Page }) => {
  const name = \`\${process.env.NAME}\`;
  await test.step('a step', () => expect(page.getByRole('link', { name })).toHaveText(/a/));
});`,
};

/** Writes them in `folder`. Only the Node that made a code cache can load it. */
export async function prepareSeaFiles(node: EmbeddedNode, folder: string): Promise<SeaFiles> {
  await build({
    entryPoints: ['start.ts', 'train.ts'].map((name) => join(ROOT, 'scripts', 'binary', name)),
    outdir: folder,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    logLevel: 'error',
  });
  const bundle = Module.wrap(readFileSync(BUNDLE, 'latin1').replace(/^#!.*/, ''));
  writeFiles(folder, { ...TRAINING_TASK, [ASSET.bundle]: bundle });
  train(node, folder);
  return {
    main: join(folder, 'start.cjs'),
    assets: Object.fromEntries(Object.values(ASSET).map((name) => [name, join(folder, name)])),
  };
}

/** A run that finds no engine still reads a task, makes a request and reports an agent: most of what any run compiles. */
function train(node: EmbeddedNode, cwd: string): void {
  const env = { DOCKER_HOST: 'unix://absent.sock', PANDORA_PLAYWRIGHT_STATE_DIR: join(cwd, 'state') };
  const args = ['train.cjs', '-c', 'task.json', '-s', 'test.ts', '-t', 'training'];
  const { stdout, stderr } = spawnSync(node.path, args, { cwd, env, encoding: 'utf8', timeout: 60_000 });
  if (!stdout.includes('Runner status')) throw new Error(`The training run reported no agent: ${stdout}${stderr}`);
}
