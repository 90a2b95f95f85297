import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Scratch } from '../../../docker/keeper/scratch.ts';
import { writeTree } from '../../support/files.ts';

function container() {
  const root = writeTree({
    'job/work/app/a.spec.ts': '',
    'job/work/app/node_modules/left-pad/index.js': '',
    'job/home/.pki/cert9.db': '',
    'job/tmp/profile/state': '',
    'tmp/from-the-image': '',
    'opt/tool': '',
  });
  symlinkSync(join(root, 'opt'), join(root, 'job/work/link'));
  return { root, scratch: new Scratch(join(root, 'job'), join(root, 'tmp')) };
}

test.each([
  ['job/work/app/a.spec.ts', true],
  ['job/out/new/folder/file', true],
  ['tmp/new', true],
  ['tmp/from-the-image', false],
  ['tmp', false],
  ['job/work/app/node_modules/.cache/file', false],
  ['job/work/app', false],
  ['job/home/.pki/cert9.db', false],
  ['job/work/link/tool', false],
  ['job/work/link/new', false],
  ['job-2/file', false],
])('a wipe undoes a change to %s: %s', (path, undone) => {
  const { root, scratch } = container();
  expect(scratch.holds(join(root, path))).toBe(undone);
});

test("a wipe leaves only the image's files and those of the browser, and follows no link", () => {
  const { root, scratch } = container();
  for (const path of ['tmp/new', 'job/job.json', 'job/home/.netrc']) writeFileSync(join(root, path), '');
  scratch.wipe([join(root, 'job/tmp/profile')]);
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  expect(files.map(({ name }) => name).sort()).toEqual(['cert9.db', 'from-the-image', 'index.js', 'state', 'tool']);
});
