import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { archive } from '../../../runner/backends/archive.ts';
import { writeFolder } from '../../../runner/backends/host/host-backend.ts';
import type { JobFile } from '../../../runner/source/job-file.ts';
import { EVIDENCE_MARK } from '../../../runner/source/source.ts';
import { stage, stageFiles } from '../../../runner/source/stage.ts';
import { tempDir, writeTree } from '../../support/files.ts';

/** Each entry as `find` sees it: its type, path and link target, with a star if it is an executable file. */
function listing(dir: string): string[] {
  const format = ['(', '-type', 'f', '-perm', '-u=x', '-printf', '*', ',', '-printf', '%y %P %l\\n', ')'];
  const lines = execFileSync('find', [dir, '-mindepth', '1', ...format], { encoding: 'utf8' }).split('\n');
  return lines.flatMap((line) => line.trim() || []).sort();
}

async function untarred(files: JobFile[]): Promise<string> {
  const dir = tempDir();
  execFileSync('tar', ['-x', '-C', dir], { input: await buffer(archive('.', files)) });
  return dir;
}

async function written(files: JobFile[]): Promise<string> {
  const dir = tempDir();
  await writeFolder(dir, files, new AbortController().signal);
  return dir;
}

test.each([untarred, written])(
  'a folder arrives with its modes and inner links, and nothing else (%#)',
  async (deliver) => {
    const long = `${'ñ'.repeat(100)}.txt`;
    const root = writeTree({
      'secret.txt': 'outside',
      'app/run.sh': '',
      [`app/${long}`]: 'x'.repeat(600_000),
      'app/.git': 'gitdir: elsewhere',
      'app/deep/node_modules/x/index.js': '',
      [`app/results/${EVIDENCE_MARK}`]: '',
    });
    const app = join(root, 'app');
    chmodSync(join(app, 'run.sh'), 0o700);
    execFileSync('mkfifo', [join(app, 'pipe')]);
    const links = {
      'deep/absolute': join(app, 'run.sh'),
      later: 'dist/a.js',
      loop: 'loop',
      out: '../secret.txt',
      via: 'out',
    };
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(app, path));

    const { files, modules, outward } = stage(root, app);
    const dir = await deliver(files);

    expect(listing(join(dir, 'work/app'))).toEqual([
      '*f run.sh',
      'd deep',
      `f ${long}`,
      'l deep/absolute ../run.sh',
      'l later dist/a.js',
      'l loop loop',
    ]);
    expect(execFileSync('cmp', [join(app, long), join(dir, 'work/app', long)]).length).toBe(0);
    expect(outward.sort()).toEqual(['app/out', 'app/via']);
    expect(modules).toEqual([{ path: 'work/app/deep/node_modules', link: join(app, 'deep/node_modules') }]);
  },
);

test('a file that goes after it was listed is left out, and one that becomes a link is never followed', async () => {
  const dir = writeTree({ gone: '', swapped: '' });
  const { files } = stage(dir, dir);
  rmSync(join(dir, 'gone'));
  expect(listing(await untarred(files))).toEqual(['d work', 'f work/swapped']);

  rmSync(join(dir, 'swapped'));
  symlinkSync(join(writeTree({ secret: 'outside' }), 'secret'), join(dir, 'swapped'));
  await expect(untarred(files)).rejects.toThrow('swapped changed while it was being read.');
});

test('a single file is staged through a link only if that stays inside', () => {
  const root = writeTree({ 'real.json': '' });
  symlinkSync('real.json', join(root, 'in.json'));
  symlinkSync(join(writeTree({ secret: '' }), 'secret'), join(root, 'out.json'));
  expect(stageFiles(root, ['in.json', 'out.json'])).toEqual([{ path: 'work/in.json', from: join(root, 'real.json') }]);
});

test('a project may have 500 MB and no more', () => {
  const dir = writeTree({ sparse: '', 'node_modules/uncounted': 'x' });
  truncateSync(join(dir, 'sparse'), 500 * 2 ** 20);
  expect(stage(dir, dir).files).toHaveLength(1);
  writeFileSync(join(dir, 'one-more'), 'x');
  expect(() => stage(dir, dir)).toThrow('is over the limit of 500 MB.');
});

test('a project may have 50,000 files and no more', () => {
  const dir = writeTree({ first: '' });
  mkdirSync(join(dir, 'many'));
  for (let count = 1; count < 50_000; count++) linkSync(join(dir, 'first'), join(dir, 'many', String(count)));
  expect(stage(dir, dir).files).toHaveLength(50_001);
  writeFileSync(join(dir, 'one-more'), '');
  expect(() => stage(dir, dir)).toThrow('is over the limit of 50,000 files.');
});
