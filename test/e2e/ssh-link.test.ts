import { createHash, generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import Docker from 'dockerode';
import { pack } from 'tar-stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WORKER_SETTINGS } from '../../plugin/task/ssh-target.ts';
import type { EngineLink } from '../../runner/backends/docker/connection.ts';
import { openSshLink, type SshTarget } from '../../runner/backends/docker/ssh/open-link.ts';
import { explain } from '../../runner/fault.ts';
import { credentialsOf } from '../../runner/ssh/authenticator.ts';
import { CONTRACT_IMAGE, docker, waitFor } from '../support/engine.ts';
import { listen } from '../support/loopback.ts';
import { makeKey, NO_SSHD, type Sshd, startRelay, startSshd, TRANSPORTS } from '../support/sshd.ts';

const PASSWORD_TRIED = /(Accepted|Failed) (password|keyboard-interactive)/;

async function open(sshd: Sshd, target: Partial<SshTarget> = {}, signal = new AbortController().signal) {
  const { port, password } = sshd;
  const hostKey = { remember: async () => {} };
  const traced: string[] = [];
  const link = await openSshLink(
    { host: '127.0.0.1', port, user: 'worker', password, hostKey, settings: WORKER_SETTINGS, ...target },
    { signal, trace: (line) => traced.push(line) },
  );
  onTestFinished(() => link[Symbol.asyncDispose]() as Promise<void>);
  return { link, engine: dockerOver(link), trace: traced.join('\n') };
}

const outcome = (sshd: Sshd, target?: Partial<SshTarget>) => open(sshd, target).then(() => 'open', explain);
const dockerOver = ({ agent }: EngineLink) => new Docker({ host: 'engine', agent } as Docker.DockerOptions);
const keyOf = ({ keysDir }: Sshd, name: string) => ({ path: name, content: readFileSync(join(keysDir, name)) });

async function create(engine: Docker, script: string): Promise<Docker.Container> {
  const container = await engine.createContainer({ Image: CONTRACT_IMAGE, Cmd: ['sh', '-c', script] });
  onTestFinished(async () => void (await docker('rm', '--force', container.id)));
  return container;
}

async function stdoutOf(engine: Docker, stream: NodeJS.ReadableStream): Promise<Buffer> {
  const stdout = new PassThrough();
  engine.modem.demuxStream(stream, stdout, new PassThrough());
  stream.on('end', () => stdout.end());
  return buffer(stdout);
}

describe.skipIf(NO_SSHD).each(Object.entries(TRANSPORTS))('over %s', (transport, config) => {
  test('one login carries parallel requests, a large upload and long streams, after its signal has aborted', async () => {
    const sshd = await startSshd({ config: [...config, 'MaxSessions 4', 'RekeyLimit 4M'] });
    const opening = new AbortController();
    const { link, engine, trace } = await open(sshd, {}, opening.signal);
    opening.abort();
    expect(trace).toMatch(new RegExp(`${transport}.*: answers`));

    const pings = await Promise.all(Array.from({ length: 12 }, () => engine.ping()));
    expect(pings.map(String)).toEqual(Array(12).fill('OK'));

    const content = randomBytes(12 * 1024 * 1024);
    const archive = pack();
    archive.entry({ name: 'big' }, content);
    archive.finalize();
    const container = await create(engine, 'cat /tmp/big');
    await container.putArchive(Readable.from(archive), { path: '/tmp' });
    await expect(engine.getContainer('absent').putArchive(content, { path: '/tmp' })).rejects.toThrow('No such');
    const streams = [
      await container.attach({ stream: true, stdout: true }),
      await container.attach({ stream: true, stdout: true, hijack: true }),
    ];
    const outputs = Promise.all(streams.map((stream) => stdoutOf(engine, stream)));
    await container.start();
    const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
    expect((await outputs).map(digest)).toEqual([digest(content), digest(content)]);

    await link[Symbol.asyncDispose]();
    expect([link.name, link.lost.aborted, sshd.logged(/Accepted/)]).toEqual(['worker@127.0.0.1', false, 1]);
  });

  test('abandoned streams free their sessions, and a cut fails what is open and what follows', async () => {
    const sshd = await startSshd({ config: [...config, 'MaxSessions 1'] });
    const relay = await startRelay(sshd.port);
    const { link, engine } = await open(sshd, { port: relay.port });
    const quietStream = async () => (await engine.getEvents({ filters: { label: ['never'] } })) as Readable;
    for (let count = 0; count < 3; count++) (await quietStream()).on('error', () => {}).destroy();

    const failed = once((await quietStream()).resume(), 'error');
    relay.cut();
    await failed;
    expect(link.lost.reason).toMatchObject({ kind: 'ssh', message: expect.stringContaining('was lost') });
    await expect(engine.ping()).rejects.toBe(link.lost.reason);
  });
});

describe.skipIf(NO_SSHD)('logging in', () => {
  test.each([
    ['password', []],
    ['keyboard-interactive', ['PasswordAuthentication no']],
  ])('by %s, where a wrong password is sent once', async (method, config) => {
    const sshd = await startSshd({ config });
    expect(await outcome(sshd, { password: 'wrong' })).toContain('SSH refused the password for worker@127.0.0.1.');
    expect(await outcome(sshd)).toBe('open');
    expect([
      sshd.logged(/Failed password|PAM: Authentication failure/),
      sshd.logged(RegExp(`Accepted ${method}`)),
    ]).toEqual([1, 1]);
  });

  test('by key, whose passphrase is never sent', async () => {
    const sshd = await startSshd();
    const [plain, locked] = [keyOf(sshd, 'plain'), keyOf(sshd, 'locked')];
    makeKey(sshd.keysDir, 'stranger', 'rsa', 'open sesame');

    expect(await outcome(sshd, { key: plain, password: undefined })).toBe('open');
    expect(await outcome(sshd, { key: locked, password: 'open sesame' })).toBe('open');
    expect(await outcome(sshd, { key: locked, password: undefined })).toContain('needs a passphrase');
    expect(await outcome(sshd, { key: locked, password: 'wrong' })).toContain('does not open');
    expect(await outcome(sshd, { key: keyOf(sshd, 'plain.pub') })).toContain('is not a private key');
    expect(await outcome(sshd, { key: keyOf(sshd, 'stranger'), password: 'open sesame' })).toContain('refused the key');
    expect(sshd.logged(PASSWORD_TRIED)).toBe(0);
  });

  test('by a PKCS#8 key of each type, with or without a passphrase', async () => {
    const sshd = await startSshd();
    for (const { privateKey } of [
      generateKeyPairSync('ed25519'),
      generateKeyPairSync('ec', { namedCurve: 'P-384' }),
      generateKeyPairSync('rsa', { modulusLength: 2048 }),
    ]) {
      const saved = (lock = {}) => ({
        path: 'key.pem',
        content: Buffer.from(privateKey.export({ type: 'pkcs8', format: 'pem', ...lock })),
      });
      const [plain, locked] = [saved(), saved({ cipher: 'aes-128-cbc', passphrase: 'open sesame' })];
      const { key } = credentialsOf({ key: plain } as SshTarget);
      appendFileSync(sshd.authorizedKeys, `${key?.type} ${key?.getPublicSSH().toString('base64')}\n`);

      expect(await outcome(sshd, { key: plain, password: undefined })).toBe('open');
      expect(await outcome(sshd, { key: locked, password: 'open sesame' })).toBe('open');
      expect(await outcome(sshd, { key: locked, password: undefined })).toContain('needs a passphrase');
      expect(await outcome(sshd, { key: locked, password: 'wrong' })).toContain('does not open');
    }
    expect(sshd.logged(PASSWORD_TRIED)).toBe(0);
  });

  test('by key and password together, saying which is missing', async () => {
    const sshd = await startSshd({ config: ['AuthenticationMethods publickey,password'] });
    const key = keyOf(sshd, 'plain');
    expect(await outcome(sshd, { key })).toBe('open');
    expect(await outcome(sshd)).toContain('needs one of: publickey.');
    expect(await outcome(sshd, { key, password: undefined })).toContain('needs one of: password.');
  });

  test('any key of the host may be the expected one, and no password goes to a host with none of them', async () => {
    const sshd = await startSshd();
    const remembered: string[] = [];
    const remember = async (fingerprint: string) => void remembered.push(fingerprint);
    const other = makeKey(sshd.keysDir, 'other').fingerprint;

    expect(await outcome(sshd, { hostKey: { expected: other, remember } })).toContain(
      `is ${sshd.fingerprints.ed25519}, but ssh_host_key asks for ${other}.`,
    );
    expect(sshd.logged(PASSWORD_TRIED)).toBe(0);
    expect(await outcome(sshd, { hostKey: { expected: sshd.fingerprints.ecdsa, remember } })).toBe('open');
    expect(await outcome(sshd, { hostKey: { remember } })).toBe('open');
    expect(remembered).toEqual([sshd.fingerprints.ed25519]);
  });

  test('a dropped handshake is tried again, but not for ever', async () => {
    const sshd = await startSshd();
    const [flaky, dead] = [await startRelay(sshd.port, 2), await startRelay(sshd.port, 100)];
    expect(await outcome(sshd, { port: flaky.port })).toBe('open');
    expect(await outcome(sshd, { port: dead.port })).toContain('dropped the SSH handshake 6 times');
    expect([flaky.connections, dead.connections]).toEqual([3, 6]);
  });

  test("an abort during the handshake, or while Docker is awaited, rejects with the signal's reason", async () => {
    const sshd = await startSshd({ config: ['DisableForwarding yes', 'ForceCommand sleep 60'] });
    const [early, late] = [new AbortController(), new AbortController()];
    const port = await listen(createServer(() => early.abort('early')));
    await expect(open(sshd, { port }, early.signal)).rejects.toBe('early');

    void waitFor('the login', () => sshd.logged(/Accepted/)).then(() => late.abort('late'));
    await expect(open(sshd, {}, late.signal)).rejects.toBe('late');
  });

  test.each([
    [{ docker: 'stopped' }, 'Docker is installed on 127.0.0.1, but it is not running.'],
    [{ shell: '/usr/sbin/nologin', config: ['DisableForwarding yes'] as string[] }, 'prints text of its own'],
    [{ config: ['DisableForwarding yes', 'MaxSessions 0'] as string[] }, 'Docker does not answer for worker@127.0.0.1'],
  ] as const)('a host with %j says: %s', async (options, message) => {
    expect(await outcome(await startSshd(options))).toContain(message);
  });
});
