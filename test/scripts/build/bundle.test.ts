import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildBundle } from '../../../scripts/build/bundle.ts';
import { ROOT } from '../../../scripts/project.ts';
import { writeTree } from '../../support/files.ts';

/** Bundles `source` as if it were a file of the project, and runs it where no node_modules can be reached. */
async function bundleAndRun(source: string) {
  const entry = join(writeTree({ 'entry.ts': source }, join(ROOT, 'node_modules')), 'entry.ts');
  const bundle = join(writeTree({}), 'bundle.cjs');
  await buildBundle(entry, bundle);
  const { stdout, stderr } = spawnSync(process.execPath, [bundle], { env: { DEBUG: '*' }, encoding: 'utf8' });
  return { output: stdout + stderr, text: readFileSync(bundle, 'utf8') };
}

test('every dependency loads from the bundle alone, without a word on stderr', async () => {
  const names = ['@babel/parser', 'ajv', 'dockerode', 'jsonc-parser', 'ssh2', 'tar-stream', 'xmlbuilder2', 'yargs'];
  const imports = names.map((name) => `import('${name}')`).join();
  const { output } = await bundleAndRun(`Promise.all([${imports}]).then((all) => console.log(all.length));`);
  expect(output).toBe('8\n');
});

test('dockerode brings neither gRPC nor ssh2', async () => {
  const { output, text } = await bundleAndRun(`import Docker from 'dockerode'; console.log(typeof new Docker().ping);`);
  expect(output).toBe('function\n');
  expect(text).not.toMatch(/node_modules\/(@grpc|ssh2|protobufjs)\//);
});

test('the bundle is ASCII, and its text keeps its meaning', async () => {
  const { output, text } = await bundleAndRun(`console.log('a✓😀'.replace(/[✓😀]/gu, '→'));`);
  expect(output).toBe('a→→\n');
  expect(Buffer.byteLength(text)).toBe(text.length);
});

test('an optional require that is left in the bundle fails the build', async () => {
  await expect(bundleAndRun(`try { require('not-installed'); } catch {}`)).rejects.toThrow(/requires not-installed/);
});
