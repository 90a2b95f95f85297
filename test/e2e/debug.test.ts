import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { md5 } from '../../plugin/report/identity.ts';
import { keptRunFolder } from '../../plugin/view/formats/kept-runs.ts';
import { CONTRACT_IMAGE, waitFor } from '../support/engine.ts';
import { tempDir, writeTree } from '../support/files.ts';
import { monitor, spawnMonitor } from '../support/monitor.ts';
import { NO_SSHD, startSshd } from '../support/sshd.ts';

const manifestIn = (folder: string) => JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
const filesIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();

test("debug keeps the failed attempt's evidence, masked and readable, and only that of the latest run", async () => {
  const [root, task] = [tempDir(), md5(String(Math.random()))];
  const options = { task, args: ['--debug-root', root], under: ['/bin/sh', '-c', 'umask 077; exec "$@"', 'sh'] };
  const run = await monitor(
    `test('log in', async ({ page }, { retry }) => {
      if (retry > 0) return;
      await page.setContent('<h1>Wrong password ' + process.env.PASSWORD + '</h1>');
      expect(await page.innerText('h1')).toBe('Welcome');
    });
    test('fine', () => {});`,
    { debug: true, retries: 1, secrets: 'PASSWORD=hunter2-hunter2' },
    options,
  );
  expect([run.code, run.stderr]).toEqual([0, '']);

  const folder = join(root, task);
  const read = (path: string) => readFileSync(join(folder, path));
  const common = { status: 'passed', passed: true, duration_ms: expect.any(Number) };
  expect(manifestIn(folder)).toEqual({
    format_version: 1,
    task_id: task,
    generated: expect.stringMatching(/^\d{4}-\d\d-\d\dT.*Z$/),
    worker_mode: 'local',
    browser: 'chromium',
    report: 'report.md',
    tests: [
      {
        ...common,
        title: 'log in',
        agent_name: run.agent('log in').name,
        error: expect.stringContaining('Wrong password ***'),
        artifacts: {
          'error-context': 'test-results/log-in/error-context.md',
          screenshot: 'test-results/log-in/screenshot.png',
          trace: 'test-results/log-in/trace.zip',
          video: 'test-results/log-in/video.webm',
        },
      },
      { ...common, title: 'fine', agent_name: run.agent('fine').name, error: '', artifacts: {} },
    ],
  });
  expect(read('test-results/log-in/screenshot.png').toString('latin1', 1, 4)).toBe('PNG');
  expect(read('test-results/log-in/video.webm').toString('hex', 0, 4)).toBe('1a45dfa3');
  expect(Object.keys(unzipSync(read('test-results/log-in/trace.zip')))).toContain('test.trace');
  for (const path of ['test-results/log-in/error-context.md', 'report.md', 'index.html']) {
    expect(String(read(path)), path).toContain('Wrong password ***');
    expect(String(read(path)), path).not.toContain('hunter2');
  }
  for (const path of ['.', ...filesIn(folder).filter((name) => !name.startsWith('.'))]) {
    const stats = statSync(join(folder, path));
    expect(stats.mode & 0o777, path).toBe(stats.isDirectory() ? 0o750 : 0o640);
  }

  // The contract image has no ffmpeg. As frames, the first attachment is larger than all that the journal may hold.
  const next = await monitor(
    `test('big', async ({ page }) => {
      await page.setContent('up');
    });
    test('bigger', async ({}, info) => {
      const fs = require('fs');
      fs.writeFileSync('big', Buffer.alloc(50 * 2 ** 20, '0123456789abcdefghijk'));
      fs.writeFileSync('huge', '');
      fs.truncateSync('huge', 101 * 2 ** 20);
      info.attachments.push({ name: 'video', contentType: 'video/webm', path: require('path').resolve('big') });
      info.attachments.push({ name: 'video', contentType: 'video/webm', path: require('path').resolve('huge') });
      throw new Error('down');
    });
    test.use({ trace: { mode: 'retain-on-failure', attachments: false } });`,
    { debug: true, docker_image: CONTRACT_IMAGE },
    options,
  );
  expect([next.code, next.agent('big').value('Global status')]).toEqual([0, 1]);
  expect(String(next.info)).toMatch(/Video is skipped: Playwright has no ffmpeg.*over the limit of 100 MB/s);
  expect(readdirSync(join(folder, 'test-results'))).toEqual(['bigger']);
  const digest = (bytes: Buffer) => createHash('sha1').update(bytes).digest('hex');
  expect(digest(read('test-results/bigger/video.webm'))).toBe(
    digest(Buffer.alloc(50 * 2 ** 20, '0123456789abcdefghijk')),
  );

  const record = String(next.agent('bigger').value('Run record'));
  const kept = join(
    root,
    '.incidents',
    task,
    keptRunFolder({ agent: next.agent('bigger').name, ...JSON.parse(record) }),
  );
  expect(readFileSync(join(kept, 'record.json'), 'utf8')).toBe(record);
  const modes = ['../..', '..', '.', 'record.json', 'video.webm'].map(
    (path) => statSync(join(kept, path)).mode & 0o777,
  );
  expect(modes).toEqual([0o755, 0o750, 0o770, 0o640, 0o640]);
});

test.skipIf(NO_SSHD)('evidence comes back from a remote worker', async () => {
  const [root, sshd] = [tempDir(), await startSshd()];
  await monitor(
    `test('t', () => expect(1).toBe(2));`,
    { ...sshd.settings, debug: true, debug_directory: join(root, 'far') },
    { args: ['--debug-root', root], env: { DOCKER_HOST: 'unix:///nonexistent' } },
  );
  const { worker_mode, tests } = manifestIn(join(root, 'far'));
  expect(worker_mode).toBe('remote');
  expect(Object.keys(unzipSync(readFileSync(join(root, 'far', tests[0].artifacts.trace))))).toContain('test.trace');
});

test('a test that finished keeps its evidence when the run is stopped later', async () => {
  const root = tempDir();
  const { child, done, task } = spawnMonitor(
    `test('first', () => expect(1).toBe(2));
    test('hangs', () => new Promise(() => {}));`,
    { debug: true, debug_directory: 'shop/_taskid_', global_timeout: 170 },
    { args: ['--debug-root', root] },
  );
  await waitFor('the trace', async () => filesIn(root).some((path) => path.endsWith('trace.zip')), 90_000);
  child.kill('SIGTERM');
  await done;

  const folder = join(root, 'shop', md5(task));
  expect(manifestIn(folder).tests).toMatchObject([
    { title: 'first', status: 'failed', artifacts: { 'error-context': 'test-results/first/error-context.md' } },
    { title: 'hangs', status: 'interrupted', passed: false, error: 'The run was stopped by SIGTERM.' },
  ]);
  expect(filesIn(folder).filter((path) => path.startsWith('.draft'))).toEqual([]);
});

test.each([
  ['../elsewhere', 'debug_directory must name something inside'],
  ['photos', 'holds files that this plugin did not put there'],
])('debug_directory %s is a fault, and nothing runs or is lost', async (directory, message) => {
  const root = writeTree({ 'photos/cat.png': 'cat' });
  const run = await monitor(
    `test('t', () => {});`,
    { debug: true, debug_directory: directory },
    { args: ['--debug-root', root] },
  );
  expect([run.code, run.agent('t').value('Runner status')]).toEqual([1, 0]);
  expect(String(run.info)).toContain(message);
  expect(filesIn(root).filter((path) => !path.startsWith('.incidents'))).toEqual(['photos', 'photos/cat.png']);
});
