import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect, createServer as createTcpServer, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { expect, test, vi } from 'vitest';
import { overHttp } from '../../../../runner/source/git/over-http.ts';
import { parseRemote } from '../../../../runner/source/git/remote.ts';
import { makeAuthority } from '../../../support/certificates.ts';
import { writeTree } from '../../../support/files.ts';
import { Repository, serve, TOKEN } from '../../../support/git-host.ts';
import { gitTask } from '../../../support/git-task.ts';
import { listen } from '../../../support/loopback.ts';
import { NO_SSHD, startSshd } from '../../../support/sshd.ts';

const ESCAPED = encodeURIComponent(TOKEN);

function pushed() {
  const repository = new Repository();
  repository.push({ a: 'one' });
  return repository;
}

/** Proxies that take every name for loopback, and note it. */
async function startProxies() {
  const asked: string[] = [];
  const join = (client: Socket, port: number, opened: string | Buffer) => {
    const onward = connect(port, '127.0.0.1', () => client.write(opened, () => client.pipe(onward).pipe(client)));
    onward.on('error', () => client.destroy());
  };
  const admits = (headers: Record<string, unknown>) => headers['proxy-authorization'] === `Basic ${btoa('ann:p@ss:w')}`;
  const http = createServer(({ url, method, headers }, reply) => {
    if (!admits(headers)) return reply.writeHead(407, { 'proxy-authenticate': 'Basic' }).end();
    const { hostname, port, pathname, search } = new URL(String(url));
    asked.push(`http ${hostname}`);
    const onward = request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(reply.writeHead(Number(answer.statusCode), answer.headers)),
    );
    return reply.req.pipe(onward);
  }).on('connect', ({ url, headers }, client: Socket) => {
    if (!admits(headers)) return client.end('HTTP/1.1 407 Log in\r\n\r\n');
    const [host, port] = String(url).split(':');
    asked.push(`http ${host}`);
    return join(client, Number(port), 'HTTP/1.1 200 OK\r\n\r\n');
  });
  const socks = createTcpServer((client) =>
    client.once('data', () => {
      client.write(Buffer.from([5, 0]));
      client.once('data', (wanted) => {
        asked.push(`socks ${wanted.subarray(5, -2)}`);
        join(client, wanted.readUInt16BE(wanted.length - 2), Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      });
    }),
  );
  const urls = [`http://ann:p@ss:w@127.0.0.1:${await listen(http)}`, `socks5://127.0.0.1:${await listen(socks)}`];
  return { urls, asked };
}

test('a login comes from the address, or from a file that names its host, and is masked', async () => {
  const { url } = await serve(pushed());
  const withLogin = url.replace('//', `//ci:${ESCAPED}@`);
  const keys = writeTree({
    logins: `\ufeffhttps://other:pw@elsewhere.test\r\n${new URL(withLogin).href.replace('/tests.git', '')} \r\n`,
    elsewhere: 'http://ci:s3cret@elsewhere.test',
    bare: 's3cret',
  });
  const task = gitTask(url, { project_credential: '' }, keys);
  for (const settings of [{ project: withLogin }, { project_key_file: 'logins' }]) {
    expect(await task.run(settings)).toMatchObject({ text: 'one', origin: url, secrets: [TOKEN] });
  }
  for (const project_key_file of ['elsewhere', 'bare']) {
    expect(await task.fault({ project_key_file })).toContain('project_key_file has no login for http://127.0.0.1');
  }
});

test('HTTPS trusts ca_bundle, and no unknown authority', async () => {
  const authority = makeAuthority();
  const task = gitTask((await serve(pushed(), authority.issue('localhost', 5))).url);
  expect(await task.fault()).toMatch(/cannot be fetched: .*certificate/);
  expect(await task.run({ ca_bundle: authority.cert })).toMatchObject({ text: 'one' });
});

test.each([
  ['ATATT3xFfGF0', 'x-bitbucket-api-token-auth'],
  ['ATCTT3xFfGN0', 'x-token-auth'],
  ['ghp_s3cret', 'git'],
])('the token %s alone is sent as the password of %s', async (password, user) => {
  const host = await serve(pushed());
  const logins = new Set<unknown>();
  host.instead = ({ headers }, reply) => {
    logins.add(headers.authorization);
    reply.writeHead(401, { 'www-authenticate': 'Basic' }).end();
  };
  await gitTask(host.url, { project_credential: btoa(JSON.stringify({ user: '', password })) }).fault();
  expect(logins).toContain(`Basic ${btoa(`${user}:${password}`)}`);
});

const SYSTEM_BUNDLE = '/etc/ssl/certs/ca-certificates.crt';

test.skipIf(!existsSync(SYSTEM_BUNDLE))("ca_bundle adds to the machine's authorities", async () => {
  const { cert } = makeAuthority();
  const connect = overHttp(parseRemote('https://localhost/a.git'), undefined, { certificates: [cert] });
  const { options } = await connect(writeTree({}), new AbortController().signal);
  const given = readFileSync(String(options.env?.GIT_SSL_CAINFO), 'utf8');
  expect([cert, readFileSync(SYSTEM_BUNDLE, 'utf8')].map((part) => given.includes(part))).toEqual([true, true]);
});

test.skipIf(NO_SSHD)(
  'an SSH host that takes the login and then refuses is quoted, unless it asks for a later try',
  async () => {
    const dir = writeTree({ answer: '' });
    execFileSync('chown', ['-R', '61001', dir]);
    const sshd = await startSshd({ docker: 'absent', config: [`ForceCommand . ${dir}/answer`] });
    const task = gitTask(
      `ssh://worker@127.0.0.1:${sshd.port}/a.git`,
      { project_credential: '', project_key_file: 'plain' },
      sshd.keysDir,
    );
    const answering = (script: string) => {
      writeFileSync(`${dir}/answer`, `${script}; exit 1`);
      return task.fault();
    };
    expect(await answering('echo "remote: Public key authentication failed." >&2')).toContain(
      'refuses the login. Its host says "Public key authentication failed."',
    );
    expect(await answering(`printf '=====\\n\\nERROR: Acme has enabled SAML SSO.\\nAuthorize the key.' >&2`)).toContain(
      'says "ERROR: Acme has enabled SAML SSO. Authorize the key."',
    );
    expect(await answering('echo This account is currently not available.')).toContain('says "This account is');
    for (const outage of [
      'echo Internal API unreachable >&2',
      'echo "warning: setlocale" >&2; printf 000eversion',
      ':',
    ])
      expect(await answering(outage)).toContain('There is no earlier commit to run');
  },
);

test('HTTP goes through the proxy, but for the hosts of proxy_bypass', async () => {
  const { urls, asked } = await startProxies();
  const { port } = await serve(pushed());
  const task = gitTask(`http://git.test:${port}/tests.git`);
  for (const proxy of urls) expect(await task.run({ proxy })).toMatchObject({ text: 'one', warnings: [] });
  expect(new Set(asked)).toEqual(new Set(['http git.test', 'socks git.test']));

  const near = {
    project: `http://127.0.0.2:${await listen(
      createServer((_, reply) => reply.writeHead(404).end()),
      0,
      '127.0.0.2',
    )}/a`,
  };
  expect(await task.fault({ ...near, proxy: urls[1], proxy_bypass: '127.0.0.0/24' })).toContain('is not found');
});

test('without git, the fault says to install it', async () => {
  const task = gitTask('http://127.0.0.1:1/a.git');
  vi.stubEnv('PATH', writeTree({}));
  expect(await task.fault()).toContain('git is not installed');
});

test.skipIf(NO_SSHD)('SSH logs in with a key or a password, pins the host, and goes through the proxy', async () => {
  const repository = pushed();
  execFileSync('chown', ['-R', '61001', dirname(repository.dir)]);
  const [sshd, { urls, asked }] = await Promise.all([
    startSshd({ docker: 'absent', config: ['SetEnv PATH=/usr/bin', 'AcceptEnv GIT_PROTOCOL'] }),
    startProxies(),
  ]);
  const project = `ssh://worker@127.0.0.1:${sshd.port}${repository.dir}`;
  const task = gitTask(project, { project_credential: '', project_key_file: 'plain' }, sshd.keysDir);
  const stored = (password: string) => Buffer.from(JSON.stringify({ user: 'worker', password })).toString('base64');
  const fresh = { text: 'one', warnings: [] };

  expect(await task.run()).toMatchObject(fresh);
  expect(await task.run({ project_key_file: 'locked', project_credential: stored('open sesame') })).toMatchObject(
    fresh,
  );
  expect(await task.run({ project_key_file: '', project_credential: stored(sshd.password) })).toMatchObject(fresh);
  for (const proxy of urls) {
    const settings = { proxy, project: project.replace('127.0.0.1', 'git.test') };
    expect(await task.run(settings, { name: proxy })).toMatchObject(fresh);
  }
  expect(asked).toEqual(['http git.test', 'socks git.test']);

  expect(await task.fault({ project_host_key: `SHA256:${'A'.repeat(43)}` })).toContain('but project_host_key asks for');
  expect(await task.fault({ project: `${project}'%20$(id)` })).toMatch(/not found on its host.*\$\(id\)/);
  await sshd.stop();
  expect(await task.run()).toMatchObject({ text: 'one', warnings: [expect.stringContaining('Nothing listens')] });
});
