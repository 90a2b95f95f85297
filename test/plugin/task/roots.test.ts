import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { insideRoot } from '../../../plugin/task/roots.ts';
import { writeTree } from '../../support/files.ts';

function rootWithLinks(): string {
  const dir = writeTree({ 'root/shop/a': '', 'root-other/a': '' });
  const links = { alias: 'shop', out: '../root-other', dangling: '../not-yet', loop: 'loop' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(dir, 'root', name));
  return join(dir, 'root');
}

test.each([
  ['shop', 'shop'],
  ['alias/a', 'shop/a'],
  ['new/folder', 'new/folder'],
  ['..shop', '..shop'],
])('%s is %s in the root', (path, real) => {
  const root = rootWithLinks();
  expect([path, join(root, path)].map((typed) => insideRoot(root, typed, 'project'))).toEqual([
    join(root, real),
    join(root, real),
  ]);
});

test.each(['.', '..', '../root-other', '/', 'out', 'out/new', 'dangling', 'dangling/new', 'loop', 'a\0b'])(
  '%j is refused',
  (path) => {
    expect(() => insideRoot(rootWithLinks(), path, 'project')).toThrow(/project must name something inside/);
  },
);

test('a path longer than any is refused', () => {
  expect(() => insideRoot(rootWithLinks(), 'a/'.repeat(100_000), 'project')).toThrow(/must name something inside/);
});
