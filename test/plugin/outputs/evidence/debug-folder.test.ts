import { chmodSync, lchownSync, mkdirSync, readdirSync, renameSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDebugFolder } from '../../../../plugin/outputs/evidence/debug-folder.ts';
import { Draft } from '../../../../plugin/outputs/evidence/draft.ts';
import { taskId } from '../../../../plugin/report/identity.ts';
import { EVIDENCE_MARK } from '../../../../runner/source/source.ts';
import { tempDir, writeTree } from '../../../support/files.ts';

const WEB_USER = 33;

function publish(folder: string, name: string): void {
  using draft = new Draft(folder);
  draft.write(name, '');
  draft.publish();
}

test("a task's id is the md5 of its name, unless the name is one", () => {
  expect(taskId('failing check')).toBe('9e960014d5185274a2d527b6f457ee96');
  expect(taskId('9e960014d5185274a2d527b6f457ee96')).toBe('9e960014d5185274a2d527b6f457ee96');
});

test("a run replaces the last one's files and a killed run's draft, but not a draft in use", () => {
  using folder = openDebugFolder(join(tempDir(), 'not/there/yet'), 'shop');
  publish(folder.path, 'old');
  mkdirSync(join(folder.shown, '.draft-killed'));
  utimesSync(join(folder.shown, '.draft-killed'), 0, 0);
  mkdirSync(join(folder.shown, '.draft-running'));
  publish(folder.path, 'new');
  expect(readdirSync(folder.shown).sort()).toEqual(['.draft-running', EVIDENCE_MARK, 'new']);
});

test.skipIf(process.platform !== 'linux')('a link put in its place during the run leads nowhere', () => {
  const [root, other] = [tempDir(), writeTree({ precious: '' })];
  using folder = openDebugFolder(root, 'shop');
  renameSync(join(root, 'shop'), join(root, 'moved'));
  symlinkSync(other, join(root, 'shop'));
  publish(folder.path, 'new');
  expect([readdirSync(other), readdirSync(join(root, 'moved')).sort()]).toEqual([['precious'], [EVIDENCE_MARK, 'new']]);
});

test.each([
  ['.', /must name something inside/],
  ['out/shop', /must name something inside/],
  ['file/shop', /is not a folder/],
  ['theirs', /did not put there/],
  ['open', /open to other users/],
  ['ours/inner', /is a debug folder itself/],
])('%s is refused', (directory, message) => {
  const root = writeTree({ file: '', 'theirs/a': '', [`open/${EVIDENCE_MARK}`]: '', [`ours/${EVIDENCE_MARK}`]: '' });
  symlinkSync(tempDir(), join(root, 'out'));
  chmodSync(join(root, 'open'), 0o777);
  expect(() => openDebugFolder(root, directory)).toThrow(message);
});

test("a folder that the vendor's plugin filled is kept under another name", () => {
  const root = writeTree({ 'shop/manifest.json': '', 'own/trace.zip': '' });
  using byManifest = openDebugFolder(root, 'shop');
  using byName = openDebugFolder(root, 'own', true);
  expect([readdirSync(byManifest.path), readdirSync(byName.path)]).toEqual([[EVIDENCE_MARK], [EVIDENCE_MARK]]);
  expect(readdirSync(root, { recursive: true }).join(' ')).toMatch(
    /own\.before-\d+\/trace.zip .*shop\.before-\d+\/manifest.json/,
  );
});

test('an empty folder that others could write to is made anew', () => {
  const root = tempDir();
  mkdirSync(join(root, 'shop'));
  chmodSync(join(root, 'shop'), 0o777);
  using folder = openDebugFolder(root, 'shop');
  expect(statSync(folder.shown).mode & 0o777).toBe(0o750);
});

test.skipIf(process.getuid?.() !== 0)("the root may be root's link, but not another user's", () => {
  const [link, target] = [join(tempDir(), 'playwright'), tempDir()];
  symlinkSync(target, link);
  using folder = openDebugFolder(link, 'one');
  expect(folder.shown).toBe(join(target, 'one'));

  lchownSync(link, WEB_USER, WEB_USER);
  expect(() => openDebugFolder(link, 'two')).toThrow(/a link that another user made/);
  expect(readdirSync(target)).toEqual(['one']);
});
