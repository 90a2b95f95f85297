import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDiscovery } from '../support/discovery.ts';
import { CONTRACT_IMAGE, DONE_THEN_WAITING, deriveImage, docker, reachedIn } from '../support/engine.ts';
import { monitor, spawnMonitor } from '../support/monitor.ts';

const METRIC = `const metric = (name, value) => test.info().annotations.push({ type: 'pandora.metric', description: name + '=' + value });`;

test('the container is confined, as Docker and the test see it', async () => {
  const { done, task } = spawnMonitor(
    `${METRIC}
    test('looks', () => {
      const fs = require('node:fs');
      for (const [, name, value] of fs.readFileSync('/proc/self/status', 'utf8').matchAll(/^(Cap...|NoNewPrivs):\\s*(.*)$/gm))
        metric(name, value);
      metric('init', fs.readFileSync('/proc/1/comm', 'utf8'));
      metric('spec', fs.existsSync('../job.json'));
    });
    ${DONE_THEN_WAITING}`,
    { memory_limit_mb: 900 },
  );
  const container = await reachedIn(task);
  const [{ HostConfig, Config, Mounts }] = JSON.parse(await docker('inspect', container));
  await docker('exec', container, 'rm', '/tmp/reached').catch(() => {});

  expect(HostConfig).toMatchObject({
    Init: true,
    IpcMode: 'private',
    Memory: 900 * 2 ** 20,
    MemorySwap: 900 * 2 ** 20,
    PidsLimit: 4096,
    CapDrop: ['ALL'],
    CgroupnsMode: 'private',
    SecurityOpt: ['no-new-privileges'],
    Privileged: false,
    LogConfig: { Type: 'none' },
  });
  expect(Mounts).toEqual([]);
  expect(Config.Labels['pandora_playwright.task']).toBe(task);
  const { value } = readDiscovery(await done).agent('looks');
  expect(['CapEff', 'CapBnd', 'NoNewPrivs', 'init', 'spec'].map(value)).toEqual([0, 0, 1, 'docker-init', 'false']);
});

test('a secret reaches the test, and is nowhere in the output, the trace, the state or docker inspect', async () => {
  const [token, password] = ['Zq7/"k&Wv 9+é', 'Xy3#Jm8$Rt'];
  const credential = Buffer.from(JSON.stringify({ user: 'ana', password })).toString('base64');
  const { done, task, stateDir, child } = spawnMonitor(
    `${METRIC}
    const { TOKEN, TEST_USER, TEST_PASSWORD, REGION } = process.env;
    test('leaks ' + TOKEN, async ({ page }) => {
      metric('given', [REGION, TEST_USER, TOKEN.length, TEST_PASSWORD.length].join());
      metric('token ' + TOKEN, JSON.stringify({ TOKEN }));
      console.log('Basic', btoa(TEST_USER + ':' + TEST_PASSWORD));
      await test.step('type ' + TEST_PASSWORD, () => expect.soft(TOKEN).toBe(TEST_PASSWORD));
      await page.goto('http://127.0.0.1:1/?' + new URLSearchParams({ TOKEN, TEST_PASSWORD }));
    });
    test('is cut', () => { throw new Error(TEST_PASSWORD.repeat(1599) + 'x' + TOKEN.repeat(9)); });
    ${DONE_THEN_WAITING}`,
    // "pandora" is a stock password, and a part of the metrics' own annotation type.
    {
      variables: 'REGION=eu',
      secrets: `TOKEN=${token}\nSTOCK=pandora`,
      credential,
      full_report: 1,
      error_history_module: 1,
    },
    { args: ['-v'] },
  );
  const container = await reachedIn(task);
  const seen = [await docker('inspect', container), await docker('top', container), child.spawnargs.join(' ')];
  await docker('exec', container, 'rm', '/tmp/reached').catch(() => {});
  const run = await done;
  const state = readdirSync(stateDir, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.json'));
  seen.push(run.stdout, run.stderr, ...state.map((path) => readFileSync(join(stateDir, path), 'utf8')));

  const agent = readDiscovery(run).agent('leaks ***');
  expect(agent.value('given')).toBe('eu,ana,13,10');
  expect(agent.value('token ***')).toBe('{"TOKEN":"***"}');
  expect(agent.module('Phase type *** status')?.description).toMatch(/Expected: "\*\*\*"\nReceived: "\*\*\*"/);
  expect(agent.value('Global error')).toContain('/?TOKEN=***&TEST_PASSWORD=***');
  expect(agent.value('Full report')).toMatch(/Basic YW5hO.?\*\*\*/);
  expect(state.length).toBeGreaterThan(0);
  const screenshots = /data:image[^"]*/g;
  expect(seen.join('\n').replace(screenshots, '')).not.toMatch(/Zq7|Xy3|Jm8|k&Wv/);
  expect(seen.join('\n')).not.toContain(credential);
});

test.each([
  ['only the contract', async () => CONTRACT_IMAGE, 0],
  [
    'a user other than root and an entry point of its own',
    () => deriveImage('true', { changes: ['USER 1234:1234', 'ENTRYPOINT ["false"]', 'WORKDIR /srv'] }),
    1234,
  ],
])('an image with %s runs a browser', async (_, image, user) => {
  const run = await monitor(
    `${METRIC}
    test('t', async ({ page }) => {
      metric('user', process.getuid());
      await page.setContent('<h1>up</h1>');
      throw new Error(await page.innerText('h1'));
    });`,
    { docker_image: await image() },
  );
  const { value, module } = run.agent('t');
  expect(module('Global status')?.description).toMatch(/^Error: up/);
  expect(value('user')).toBe(user);
  expect(value('Last error screenshot')).toMatch(/^data:image\/png/);
});
