import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sealPassword } from '../../plugin/task/password.ts';
import { runBinary } from '../support/binary.ts';
import { readDiscovery } from '../support/discovery.ts';
import { containersOf, docker, waitFor } from '../support/engine.ts';
import { expectFault } from '../support/faults.ts';
import { tempDir } from '../support/files.ts';
import { closedPort } from '../support/loopback.ts';
import { type MonitorOptions, monitor, spawnMonitor, writeConf } from '../support/monitor.ts';
import { NO_SSHD, startRelay, startSshd, TRANSPORTS } from '../support/sshd.ts';
import { startTentacle } from '../support/tentacle-server.ts';

const PASSING = `test('shop', () => {});`;
const HANGING = `test('shop', () => new Promise(() => {}));`;

/** The plugin's own machine has no engine, so a result can only have come over SSH. */
const NO_LOCAL_ENGINE = { env: { DOCKER_HOST: 'unix:///nonexistent' } };

const remote = (spec: string, settings: object, options?: MonitorOptions) =>
  monitor(spec, settings, { ...NO_LOCAL_ENGINE, ...options });

const started = (task: string) =>
  waitFor('the container', () => docker('ps', '--quiet', `--filter=label=pandora_playwright.task=${task}`));

describe.skipIf(NO_SSHD).each(Object.entries(TRANSPORTS))('over %s', (transport, config) => {
  test('a browser test runs on the host after one login, and leaves nothing there', async () => {
    const sshd = await startSshd({ config });
    const spec = `test('shop', async ({ page }) => {
      await test.step('open', () => page.setContent('<h1>Sold out</h1>'));
      await test.step('buy', () => expect(page.locator('h1')).toHaveText('Thanks', { timeout: 500 }));
    });`;
    const sealed = { ssh_password: sealPassword(sshd.password), ssh_password_encrypt: '1' };
    const run = await remote(spec, { ...sshd.settings, ...sealed }, { args: ['-v'] });

    expect(run.code).toBe(0);
    expect(['Phase open status', 'Phase buy status', 'Runner status'].map(run.agent('shop').value)).toEqual([1, 0, 1]);
    expect(run.agent('shop').value('Last error screenshot')).toMatch(/^data:image\/png;base64,/);
    expect(run.stderr).toMatch(new RegExp(`${transport}.*: answers[^]*ssh\\$ docker `));
    expect(run.stdout + run.stderr).not.toContain(sshd.password.slice(-12));
    expect([sshd.logged(/Accepted/), await containersOf(run.task)]).toEqual([1, []]);
  });

  test('a connection cut mid-run is a fault, and the container still goes', async () => {
    const sshd = await startSshd({ config });
    const relay = await startRelay(sshd.port);
    const settings = { ...sshd.settings, ssh_port: relay.port, global_timeout: 5 };
    const { done, task } = spawnMonitor(HANGING, settings, NO_LOCAL_ENGINE);
    await started(task);
    relay.cut();

    const run = await done;
    expectFault({ ...run, ...readDiscovery(run) }, 'The SSH connection to worker@127.0.0.1 was lost', ['shop']);
    await waitFor('the container to go', async () => (await containersOf(task)).length === 0);
  });

  test('SIGTERM removes the container over the same login', async () => {
    const sshd = await startSshd({ config });
    const { child, done, task } = spawnMonitor(HANGING, sshd.settings, NO_LOCAL_ENGINE);
    await started(task);
    child.kill('SIGTERM');

    expect([(await done).code, await containersOf(task), sshd.logged(/Accepted/)]).toEqual([1, [], 1]);
  });

  test("no Docker on the host, and no permission on Docker's socket, each say so", async () => {
    const [bare, sshd] = [await startSshd({ config, docker: 'absent' }), await startSshd({ config })];
    expectFault(await remote(PASSING, bare.settings), 'Docker was not found on 127.0.0.1', ['shop']);
    const guest = await remote(PASSING, { ...sshd.settings, ssh_user: 'guest' });
    expectFault(guest, "no permission to use Docker's socket", ['shop']);
    expect(guest.info).toContain('usermod -aG docker guest');
  });
});

describe.skipIf(NO_SSHD)('logging in', () => {
  test('a wrong password and a closed port each say so', async () => {
    const [sshd, port] = [await startSshd(), await closedPort()];
    expectFault(await remote(PASSING, { ...sshd.settings, ssh_password: 'not-this-one' }), 'SSH refused the password', [
      'shop',
    ]);
    expect(sshd.logged(/Failed password/)).toBe(1);
    expectFault(
      await remote(PASSING, { ...sshd.settings, ssh_port: port }),
      `Nothing listens for SSH on 127.0.0.1:${port}`,
      ['shop'],
    );
  });

  test('a changed host key is refused before any password is sent, and either remedy accepts it', async () => {
    const [before, after] = [await startSshd(), await startSshd()];
    const relay = await startRelay(before.port);
    const options = { stateDir: tempDir(), args: ['--keys-root', before.keysDir] };
    const run = (settings: object) =>
      remote(PASSING, { ...after.settings, ssh_port: relay.port, ...settings }, options);
    expect((await run({ ssh_key_file: 'locked', ssh_password: 'open sesame' })).code).toBe(0);

    relay.to = after.port;
    const refused = await run({});
    expectFault(refused, `has changed: it is ${after.fingerprints.ed25519}, and was ${before.fingerprints.ed25519}.`, [
      'shop',
    ]);
    expect(after.logged(/password/)).toBe(0);

    expect((await run({ ssh_host_key: after.fingerprints.ed25519 })).code).toBe(0);
    rmSync(String(/or delete (\S+\.json)/.exec(refused.info)?.[1]));
    // Pandora writes a stored credential as base64 of Latin-1 JSON.
    const ssh_credential = btoa(JSON.stringify({ user: 'worker', password: after.password }));
    expect((await run({ ssh_credential, ssh_user: 'guest', ssh_password: '' })).code).toBe(0);
  });
});

test.skipIf(NO_SSHD)('check goes through SSH to the browser, and tries Tentacle even when SSH fails', async () => {
  const [sshd, tentacle] = [await startSshd(), await startTentacle()];
  const check = (settings: object) =>
    runBinary(['check', '-c', writeConf({ ...sshd.settings, ...settings }), '-S', tentacle.address], NO_LOCAL_ENGINE);

  expect(await check({})).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +SSH +worker@127\.0\.0\.1.*ok +Browser.*ok +Tentacle/s),
  });
  expect(await check({ ssh_password: 'not-this-one' })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAILED +SSH +SSH refused the password.*ok +Tentacle/s),
  });
});
