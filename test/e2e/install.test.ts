import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { capture } from '../../scripts/command.ts';
import { writeFiles } from '../../scripts/files.ts';
import { ROOT } from '../../scripts/project.ts';
import { tempDir } from '../support/files.ts';
import { monitor } from '../support/monitor.ts';

/** The project as a fresh clone has it, with the edits that are not committed yet. */
function copyOfProject(): string {
  const copy = tempDir();
  cpSync(ROOT, copy, { recursive: true, filter: (path) => !['.git', 'node_modules', 'dist'].includes(basename(path)) });
  return copy;
}

/** Installs `source` globally under a prefix of its own, and returns the status that its command measures. */
async function installAndMonitor(source: string, prefix = tempDir()) {
  const flags = ['--prefer-offline', '--no-audit', '--no-fund', '--global', '--install-links', `--prefix=${prefix}`];
  await capture('npm', ['install', ...flags, source]);
  expect(existsSync(join(prefix, 'lib/node_modules/pandora-playwright/node_modules'))).toBe(false);

  const spec = `test('installed', async ({ page }) => {
    await page.setContent('<h1>Up</h1>');
    await expect(page.getByRole('heading')).toHaveText('Up');
  });`;
  const program = [join(prefix, 'bin', 'pandora_playwright')];
  const run = await monitor(spec, {}, { program, env: { PATH: process.env.PATH } });
  return { code: run.code, stderr: run.stderr, status: run.agent('installed').value('Global status') };
}

test('the tarball of npm pack installs a command that runs a task, and a typed library for plain Playwright', async () => {
  const project = copyOfProject();
  symlinkSync(join(ROOT, 'node_modules'), join(project, 'node_modules'));
  const tarball = await capture('npm', ['pack', '--silent', `--pack-destination=${project}`, project]);

  const prefix = tempDir();
  expect(await installAndMonitor(join(project, tarball), prefix)).toEqual({ code: 0, stderr: '', status: 1 });

  const user = join(prefix, 'lib');
  symlinkSync(join(ROOT, 'node_modules/@playwright'), join(user, 'node_modules/@playwright'));
  writeFiles(user, {
    'code.ts': `import { oneTimeCode } from 'pandora-playwright';
      export const code = (): Promise<string> => oneTimeCode('JBSWY3DPEHPK3PXP');
      // @ts-expect-error
      export const wrong = (): Promise<number> => oneTimeCode('');`,
    'code.spec.ts': `import { test, expect } from '@playwright/test';
      import { code } from './code';
      test('code', async () => expect(await code()).toMatch(/^\\d{6}$/));`,
  });
  const inUser = (program: string, ...args: string[]) =>
    capture('env', ['-C', user, `TMPDIR=${prefix}`, join(ROOT, 'node_modules/.bin', program), ...args]);
  await inUser('tsc', '--noEmit', '--strict', '--module', 'nodenext', 'code.ts');
  expect(await inUser('playwright', 'test', '--reporter=line')).toContain('1 passed');
});

test('a git URL installs a command that runs a task', async () => {
  const project = copyOfProject();
  const git = (...args: string[]) => capture('git', ['-C', project, ...args]);
  await git('init');
  await git('add', '--all');
  await git('-c', 'user.name=test', '-c', 'user.email=test@localhost', 'commit', '--no-gpg-sign', '--message=Test');

  expect(await installAndMonitor(`git+file://${project}`)).toEqual({ code: 0, stderr: '', status: 1 });
});
