import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAgentXml } from '../support/agent-xml.ts';
import { containersOf } from '../support/engine.ts';
import { tempDir, writeTree } from '../support/files.ts';
import { closedPort } from '../support/loopback.ts';
import { spawnMonitor } from '../support/monitor.ts';
import { selfSigned, startTentacle, type TentacleServer } from '../support/tentacle-server.ts';

const PASSING = `test('passing check', () => {});`;

async function sendXml(spec: string, args: string[], settings?: object) {
  const { done, task } = spawnMonitor(spec, settings, { args: ['-x', '-T', tempDir(), ...args] });
  return { ...(await done), task };
}

function received({ files }: TentacleServer) {
  return [...files.values()].map(readAgentXml).map(({ attributes, modules }) => ({
    attributes,
    module: (name: string) => modules.find((module) => module.name === name),
  }));
}

test('-x delivers each test as an agent over TLS with a password, and exits 0 though one failed', async () => {
  const tls = selfSigned();
  const server = await startTentacle({ tls, password: 'seña' });
  const passwordFile = join(writeTree({ password: 'seña\n' }), 'password');
  const spec = `${PASSING}
    test('failing check', async ({ page }) => {
      await page.setContent('<h1>]]&gt; &amp;nbsp; ñ</h1>');
      await test.step('read', async () => expect(await page.innerText('h1')).toBe('Welcome'));
    });`;
  const access = ['-S', server.address, '--tentacle-ca', tls.cert, '--tentacle-password-file', passwordFile];
  const run = await sendXml(spec, [...access, '-g', '2', '-i', '60']);

  expect(run).toMatchObject({ code: 0, stdout: `Delivered 2 of 2 XML files to ${server.address}.\n`, stderr: '' });
  const [passing, failing] = received(server);
  expect(passing?.module('Global status')?.data).toBe('1');
  expect(failing?.attributes).toEqual({
    agent_name: 'a9e960014d5185274a2d527b6f457ee96',
    agent_alias: 'Playwright - failing check',
    interval: '60',
    url_address: expect.stringContaining('&agent=a9e960014d5185274a2d527b6f457ee96'),
    group: 'Servers',
  });
  expect(failing?.module('Phase read status')).toMatchObject({
    data: '0',
    description: expect.stringContaining(']]> &\u200bnbsp; ñ'),
  });
  expect(failing?.module('Last error screenshot')?.data).toMatch(/^data:image\/png;base64,/);
  expect(await containersOf(run.task)).toEqual([]);
});

test('with the server down it exits 1, and the next run delivers that result with its own time', async () => {
  const [port, temp] = [await closedPort(), tempDir()];
  const run = () =>
    spawnMonitor(PASSING, {}, { args: ['-x', '-S', `127.0.0.1:${port}`, '-T', temp], env: { TZ: 'UTC' } }).done;
  const startedMs = Date.now();
  const down = await run();
  const endedMs = Date.now();
  expect([down.code, down.stdout]).toEqual([
    1,
    expect.stringMatching(/^Delivered 0 of 1 .*ECONNREFUSED.* Kept 1 .*\n$/),
  ]);

  const server = await startTentacle({ port });
  const up = await run();
  expect([up.code, up.stdout]).toEqual([0, expect.stringContaining('and 1 XML file from earlier runs.')]);
  const [late, fresh] = received(server).map(({ attributes }) => attributes.timestamp);
  expect(Date.parse(`${late} UTC`)).toSatisfy((ms: number) => ms > startedMs - 1000 && ms <= endedMs);
  expect(fresh).toBeUndefined();
  expect(readdirSync(temp, { recursive: true })).toEqual([expect.stringContaining('outbox')]);
});

test('a fault is delivered as Runner status 0, is printed, and gives exit 1', async () => {
  const server = await startTentacle();
  const run = await sendXml(PASSING, ['-S', server.address, '-g', '77'], { docker_image: 'absent:image' });

  expect(run.code).toBe(1);
  expect(run.stdout + run.stderr).toContain('docker pull absent:image');
  expect(run.stdout + run.stderr).toContain('instead of group 77');
  const [agent] = received(server);
  expect([agent?.module('Runner status')?.data, agent?.module('Global status')]).toEqual(['0', undefined]);
});

test.each([
  [['-S', 'a:b'], 2, '--server takes'],
  [['-i', 'soon'], 2, '--interval takes'],
  [['--tentacle-password-file', '/absent'], 1, '--tentacle-password-file /absent cannot be read'],
])('%j exits %d before any test runs', async (args, code, message) => {
  const server = await startTentacle();
  const run = await sendXml(PASSING, args.includes('-S') ? args : ['-S', server.address, ...args]);
  expect([run.code, run.stdout + run.stderr]).toEqual([code, expect.stringContaining(message)]);
  expect(server.offers).toEqual([]);
});
