import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { surplus } from '../../../../runner/backends/docker/install/images.ts';
import { type Install, installKey, splitFlags } from '../../../../runner/backends/docker/install/install.ts';
import { stageFiles } from '../../../../runner/source/stage.ts';
import { writeTree } from '../../../support/files.ts';
import { holds } from '../../../support/property.ts';

const SPEC: Install['spec'] = { cwd: 'work', manager: 'npm', flags: [], env: {}, secrets: [] };

function keyOf(dir: string, changes: Partial<Install> = {}): string {
  return installKey({
    baseImageId: 'a',
    inputs: stageFiles(dir, ['package.json']),
    spec: SPEC,
    origin: dir,
    ...changes,
  });
}

test('the key follows the image, the inputs, the manager and the flags, but not the place or the variables', () => {
  const dir = writeTree({ 'package.json': '{"a":1}' });
  const key = keyOf(dir);
  expect(keyOf(writeTree({ 'package.json': '{"a":1}' }), { spec: { ...SPEC, env: { A: 'b' }, secrets: ['b'] } })).toBe(
    key,
  );

  const others = [
    keyOf(dir, { baseImageId: 'b' }),
    keyOf(dir, { spec: { ...SPEC, manager: 'bun' } }),
    keyOf(dir, { spec: { ...SPEC, flags: ['--force'] } }),
    keyOf(dir, { spec: { ...SPEC, cwd: 'work/app' } }),
  ];
  writeFileSync(join(dir, 'package.json'), '{"a":2}');
  expect(new Set([key, ...others, keyOf(dir)]).size).toBe(6);
});

test('flags are split at spaces outside quotes, and no other character means anything', () => {
  expect(splitFlags(` --filter="my app" '' $(id);|\\ \n`)).toEqual(['--filter=my app', '', '$(id);|\\']);
  expect(() => splitFlags('--filter="my app')).toThrow('a quote that is never closed');
  const words = fc.array(fc.string().filter((word) => !word.includes("'")));
  holds(
    fc.property(words, (flags) => void expect(splitFlags(flags.map((flag) => `'${flag}'`).join(' '))).toEqual(flags)),
  );
});

function image(key: string, origin: string, Created: number, RepoTags = [`pandora_playwright_install:${key}`]) {
  return { Id: `id-${key}`, RepoTags, Created, Labels: { 'pandora_playwright.origin': origin } };
}

test('of the images with one origin, the newest three stay, always the one just made, and an image that someone else tagged', () => {
  const images = [
    ...[1, 2, 3, 4].map((age) => image(`shop${age}`, 'shop', 100 - age)),
    image('current', 'shop', 1),
    image('blog', 'blog', 0),
    image('untagged', 'blog', 200, ['<none>:<none>']),
    image('theirs', 'shop', 0, ['their/image:1']),
  ];
  expect(surplus(images, 'current')).toEqual([
    'pandora_playwright_install:shop3',
    'pandora_playwright_install:shop4',
    'id-untagged',
  ]);
});

test('an engine keeps thirty installs in all', () => {
  const images = Array.from({ length: 31 }, (_, index) => image(`k${index}`, `project${index}`, index));
  expect(surplus(images, 'k30')).toEqual(['pandora_playwright_install:k0']);
});
