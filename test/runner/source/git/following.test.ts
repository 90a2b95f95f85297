import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { thisOwner } from '../../../../runner/owner.ts';
import { tempDir } from '../../../support/files.ts';
import { Repository, serve, TOKEN } from '../../../support/git-host.ts';
import { gitTask } from '../../../support/git-task.ts';

async function hosted(files: Record<string, string | Uint8Array> = { a: 'one' }) {
  const repository = new Repository();
  const first = repository.push(files);
  const host = await serve(repository);
  return { repository, first, host, task: gitTask(host.url) };
}

const filesIn = (dir: string) =>
  (readdirSync(dir, { recursive: true }) as string[])
    .map((path) => join(dir, path))
    .filter((path) => statSync(path).isFile());

test('each run follows the branch, downloads only what changed, and keeps only the last commit', async () => {
  const { repository, first, host, task } = await hosted({ a: 'one', big: randomBytes(200_000) });
  expect(await task.run()).toMatchObject({ commit: first, text: 'one', warnings: [] });

  host.sentBytes = 0;
  await task.run();
  const second = repository.push({ a: 'two' });
  expect(await task.run()).toMatchObject({ commit: second, text: 'two' });
  repository.git(['reset', '--hard', first]);
  const forced = repository.push({ a: 'forced' });
  expect(await task.run()).toMatchObject({ commit: forced, text: 'forced' });
  expect(host.sentBytes).toBeLessThan(10_000);

  repository.push({ big: '' });
  await task.run();
  const kept = Buffer.concat(filesIn(task.store).map((path) => readFileSync(path)));
  expect(kept.length).toBeLessThan(5000);
  expect(kept.includes(TOKEN)).toBe(false);
});

test('project_ref takes a branch, a tag and a commit, long or short', async () => {
  const { repository, first, host, task } = await hosted();
  repository.git(['branch', 'release/1']);
  repository.git(['tag', '--annotate', '--message=One', 'v1']);
  repository.push({ a: 'two' });
  for (const project_ref of ['release/1', 'v1', first, first.slice(0, 7).toUpperCase()]) {
    expect(await task.run({ project_ref }, { name: project_ref })).toMatchObject({ commit: first, text: 'one' });
  }
  for (const project_ref of ['gone', 'abcdef0']) {
    expect(await task.fault({ project_ref })).toContain(`has no branch, tag or commit ${project_ref}.`);
  }

  host.instead = (_, reply) => reply.writeHead(503).end();
  expect(await task.run({ project_ref: first }, { name: first })).toMatchObject({ text: 'one', warnings: [] });
});

test('project_path names a folder inside the commit', async () => {
  const { first, task } = await hosted({ a: 'root', 'e2e/shop/a': 'inner' });
  expect(await task.run({ project_path: '/e2e/shop/' })).toMatchObject({ text: 'inner' });
  expect(await task.fault({ project_path: 'a' })).toContain(`Commit ${first.slice(0, 8)} has no folder a.`);
});

test('while the host is down, the last good commit runs, for that task and ref alone', async () => {
  const { repository, first, host, task } = await hosted();
  await task.run();
  repository.push({ a: 'does not load' });
  await (await task.fetch())[Symbol.asyncDispose]();

  const ranInstead = (why: string) => ({
    text: 'one',
    warnings: [expect.stringMatching(`${why}.*The last good commit, ${first.slice(0, 8)}, ran instead`)],
  });
  host.instead = () => {};
  expect(await task.run({}, { totalMs: 6000 })).toMatchObject(ranInstead('not done in 2 s'));
  host.instead = (request) => request.socket.destroy();
  expect(await task.run()).toMatchObject(ranInstead('Empty reply'));
  host.instead = (_, reply) => reply.writeHead(503, { 'content-type': 'text/plain' }).end('An inner page');
  expect(await task.run()).toMatchObject(ranInstead('503'));

  const noCommit = /^source: The repository http:.* cannot be fetched: [^.]*503. There is no earlier commit/;
  expect(await task.fault({}, { name: 'other' })).toMatch(noCommit);
  expect(await task.fault({ project_ref: 'other' })).toMatch(noCommit);
  expect(await task.fault({ project: `${host.url}2` })).toMatch(noCommit);
});

test('a host that says no is a fault, or old tests would run for ever', async () => {
  const { host, task } = await hosted();
  await task.run();
  expect(await task.fault({ project_credential: '' })).toContain('asks for a login');
  expect(await task.fault({ project_credential: btoa('{"user":"ci","password":"old"}') })).toContain(
    'refuses the login',
  );
  host.instead = (_, reply) => reply.writeHead(404).end();
  expect(await task.fault()).toContain('is not found on its host');
});

test('whatever way a host refuses, the fault quotes it, and only an answer that asks for a later try is an outage', async () => {
  const { host, task } = await hosted();
  await task.run();
  const answering = (status: number, body = '', headers: object = { 'content-type': 'text/plain' }) => {
    host.instead = ({ url }, reply) =>
      url?.startsWith('/sign_in')
        ? reply.writeHead(200, { 'content-type': 'text/html' }).end('<html>\n\t<h1>Sign in</h1>\n</html>')
        : reply.writeHead(status, { ...headers }).end(body);
    return task.fault();
  };
  const advertised = { 'content-type': 'application/x-git-upload-pack-advertisement' };

  expect(await answering(403, 'The organization has enabled or enforced SAML SSO.')).toContain(
    'refuses the login. Its host says "The organization has enabled or enforced SAML SSO."',
  );
  expect(await answering(410, 'App passwords are retired.')).toMatch(/refuses the login.*"App passwords are retired."/);
  expect(await answering(451, 'Blocked.')).toMatch(/refused with status 451.*"Blocked."/);
  expect(await answering(302, '', { location: '/sign_in?state=s3cret' })).toMatch(/redirects to \S+\/sign_in, which/);
  expect(await answering(302, '', { location: '/loop' })).toContain('redirects for ever');
  for (const page of ['<html>\n\t<h1>Sign in</h1>\n</html>', '<html>\n<h1>Sign in</h1>\n</html>'])
    expect(await answering(203, page, { 'content-type': 'text/html' })).toContain('something other than git');
  expect(await answering(200, '0015ERR IP not listed', advertised)).toContain('Its host says "IP not listed"');
  for (const status of [408, 429, 500, 503]) expect(await answering(status, 'Later.')).toBe('No fault');
});

test.skipIf(process.getuid?.() !== 0)('on a full disk the tests still run, with a warning', async () => {
  const { repository, first, host, task } = await hosted({ a: 'one', big: randomBytes(300_000) });
  const temporary = tempDir();
  vi.stubEnv('TMPDIR', temporary);
  mkdirSync(task.store);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'none', task.store]);
  onTestFinished(() => void execFileSync('umount', ['--lazy', task.store]));
  await task.run();
  const full = expect.stringContaining(`cannot be written (ENOSPC), so the repository was checked out in ${temporary}`);

  // First there is room for git's small files but not for the commit, and then for nothing.
  for (const bytes of [1_600_000, 3_000_000]) {
    await writeFile(join(task.store, 'filler'), Buffer.alloc(bytes)).catch(() => {});
    expect(await task.run()).toMatchObject({ commit: first, warnings: [full] });
  }
  repository.push({ a: 'two' });
  expect(await task.run()).toMatchObject({ text: 'two', warnings: [full] });
  host.instead = (_, reply) => reply.writeHead(503).end();
  expect(await task.run()).toMatchObject({
    text: 'one',
    warnings: [expect.stringContaining('last good commit'), full],
  });
  expect(readdirSync(temporary)).toEqual([]);
});

test('a damaged pack is downloaded again, and runs at the same time do not disturb each other', async () => {
  const { repository, task } = await hosted();
  await task.run();
  for (const pack of filesIn(task.store).filter((path) => path.endsWith('.pack'))) writeFileSync(pack, 'PACK');
  expect(await task.run()).toMatchObject({ text: 'one', warnings: [] });

  await using earlier = await task.fetch();
  repository.push({ a: 'two' });
  expect(await Promise.all([task.run(), task.run()])).toMatchObject([{ text: 'two' }, { text: 'two' }]);
  expect(readFileSync(join(earlier.dir, 'a'), 'utf8')).toBe('one');
});

test('a run removes what a killed one left, and the commit of a task that no longer runs', async () => {
  const { task } = await hosted();
  const [table] = thisOwner().split(':');
  for (const name of [`run-${table}.${process.pid}.1-abc`, 'task-old', 'task-recent']) {
    mkdirSync(join(task.store, name), { recursive: true });
  }
  utimesSync(join(task.store, 'task-old'), 0, 0);
  await (await task.fetch())[Symbol.asyncDispose]();
  expect(readdirSync(task.store)).toEqual(['task-recent']);
});
