import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { tempDir, writeTree } from '../../../support/files.ts';
import { Repository, serve } from '../../../support/git-host.ts';
import { gitTask } from '../../../support/git-task.ts';
import { listen } from '../../../support/loopback.ts';

/** Commits trees that no work tree could hold. Each entry is `mode type id\tname`. */
function handMade(repository: Repository) {
  const blob = (text: string) => repository.git(['hash-object', '-w', '--stdin'], text);
  const tree = (entries: string[]) => repository.git(['mktree'], `${entries.join('\n')}\n`);
  const commit = (root: string) =>
    repository.git(['update-ref', 'HEAD', repository.git(['commit-tree', '-m', 'Made', root])]);
  return { blob, tree, commit };
}

test('no filter, hook, submodule or link reaches the server', async () => {
  const outside = writeTree({ secret: 'private' });
  const ran = join(outside, 'ran');
  const home = writeTree({ '.gitconfig': `[filter "run"]\nsmudge = touch ${ran}\n` });
  const repository = new Repository();
  const links = { out: join(outside, 'secret'), up: '..', here: '.', chain: 'here/..', meta: '.git/HEAD', inner: 'a' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repository.dir, name));
  repository.push({
    a: '$Id$\n',
    '.gitattributes': '* filter=run ident eol=crlf',
    'hooks/post-checkout': `touch ${ran}`,
  });
  chmodSync(join(repository.dir, 'hooks/post-checkout'), 0o755);
  repository.push({ '.gitmodules': `[submodule "lib"]\npath = lib\nurl = ${repository.dir}\n` });
  repository.git(['update-index', '--add', '--cacheinfo', `160000,${repository.git(['rev-parse', 'HEAD'])},lib`]);
  repository.git(['commit', '--message=Submodule']);
  const task = gitTask((await serve(repository)).url);
  vi.stubEnv('HOME', home);

  await using checkout = await task.fetch();
  expect(readdirSync(checkout.dir).filter((name) => name in links)).toEqual(['here', 'inner']);
  expect(readFileSync(join(checkout.dir, 'inner'), 'utf8')).toBe('$Id$\n');
  expect(statSync(join(checkout.dir, 'hooks/post-checkout')).mode & 0o100).toBeTruthy();
  expect(readdirSync(join(checkout.dir, 'lib'))).toEqual([]);
  expect(existsSync(ran)).toBe(false);
  expect(checkout.warnings).toEqual([
    expect.stringMatching(/^Links .*: chain, meta, out, up\.$/),
    'Submodules are not fetched: lib.',
  ]);
});

test('a commit cannot write outside its checkout, nor into .git', async () => {
  const repository = new Repository();
  const { blob, tree, commit } = handMade(repository);
  const task = gitTask((await serve(repository)).url);
  const folder = tree([`100644 blob ${blob('x')}\tconfig`]);
  for (const name of ['..', '.git']) {
    commit(tree([`040000 tree ${folder}\t${name}`]));
    expect(await task.fault()).toContain(`cannot be checked out: invalid path '${name}/config'`);
  }

  const outside = tempDir();
  commit(tree([`120000 blob ${blob(outside)}\tboth`, `040000 tree ${folder}\tboth`]));
  await task.fault();
  expect(readdirSync(outside)).toEqual([]);
});

test('a small download that unfolds past a limit is refused before a file is written', async () => {
  const repository = new Repository();
  const { blob, tree, commit } = handMade(repository);
  const task = gitTask((await serve(repository)).url);
  const times = (count: number, entry: string) => tree(Array.from({ length: count }, (_, n) => `${entry}\t${n}`));

  commit(times(1000, `040000 tree ${times(1000, `040000 tree ${times(1000, `100644 blob ${blob('')}`)}`)}`));
  expect(await task.fault()).toMatch(/Commit \w{8} is over the limit of 50,000 files/);
  commit(times(501, `100644 blob ${blob('x'.repeat(2 ** 20))}`));
  expect(await task.fault()).toMatch(/Commit \w{8} is over the limit of 500 MB/);
  expect(readdirSync(task.store)).toEqual([]);
});

test('a redirect takes no login to another host, and leads to no other kind of address', async () => {
  const repository = new Repository();
  repository.push({ a: 'one' });
  const host = await serve(repository);
  const task = gitTask(host.url);
  const logins: unknown[] = [];
  const other = createServer(({ headers }, reply) => {
    logins.push(headers.authorization);
    reply.writeHead(headers['git-protocol'] && logins.length === 1 ? 401 : 404, { 'www-authenticate': 'Basic' }).end();
  });
  const redirectTo = (base: string) => {
    host.instead = ({ url }, reply) => reply.writeHead(302, { location: base + url }).end();
  };

  redirectTo(`http://127.0.0.1:${await listen(other)}`);
  expect(await task.fault()).toContain('asks for a login');
  expect(logins).toEqual([undefined]);
  redirectTo(`file://${join(repository.dir, '..')}`);
  expect(await task.fault()).toContain('redirects to a kind of address that is refused');
});

test.each([
  [{ project: 'file:///tmp/tests.git' }, 'not an HTTPS, HTTP or SSH address'],
  [{ project: 'ext::true' }, 'not an HTTPS, HTTP or SSH address'],
  [{ project: 'git://u:s3cret@127.0.0.1/a' }, 'not an HTTPS, HTTP or SSH address'],
  [{ project: 'https://u:s3cret@127.0.0.1/a\n/b' }, 'not an HTTPS, HTTP or SSH address'],
  [{ project: 'https://127.0.0.1/a.git#main' }, 'has a ? or # part'],
  [{ project: 'git@127.0.0.1:--help' }, 'names no repository'],
  [{ project: 'git@127.0.0.1:a.git', project_credential: '' }, 'needs a login'],
  [{ project_ref: '--upload-pack=true' }, 'project_ref is not'],
  [{ project_ref: 'main:refs/heads/other' }, 'project_ref is not'],
  [{ project_path: 'a/../..' }, 'project_path is not'],
  [{ project_path: '.git' }, 'project_path is not'],
  [{ project_credential: '', project_key_file: '../other' }, 'project_key_file must name something inside'],
  [{ project_credential: btoa('{"user":"a","password":"s3cret\\nhost=b"}') }, 'has a line break'],
])('%j is refused before any connection', async (settings, reason) => {
  const fault = await gitTask('https://127.0.0.1:1/a.git').fault(settings);
  expect(fault).toMatch(/^task: /);
  expect(fault).toContain(reason);
  expect(fault).not.toContain('s3cret');
});
