import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { addLayer } from '../../scripts/environment/docker.ts';
import { runBinary } from '../support/binary.ts';
import { type Discovery, readDiscovery } from '../support/discovery.ts';
import { CONTRACT_IMAGE, FULL_IMAGE, waitFor } from '../support/engine.ts';
import { expectFault } from '../support/faults.ts';
import { tempDir } from '../support/files.ts';
import { stretched } from '../support/load.ts';
import { type MonitorOptions, monitor, type Spec, spawnMonitor, writeConf } from '../support/monitor.ts';
import { NO_SSHD, startSshd, TRANSPORTS } from '../support/sshd.ts';
import { containerOn, framesOf, NO_SWARM, NODE_ADDRESS, ofTask, type Swarm, startSwarm } from '../support/swarm.ts';

const ON_SWARM = { scheduler: 'swarm', max_concurrent: 0 };
const PASSING = `test('shop', () => {});`;
const HANGING = `test('shop', () => new Promise(() => {}));`;

let swarm: Swarm;

const run = (spec: Spec, settings = {}, options?: MonitorOptions) =>
  monitor(spec, { ...ON_SWARM, ...settings }, options);

function start(spec: Spec, settings = {}, options?: MonitorOptions) {
  const running = spawnMonitor(spec, { ...ON_SWARM, ...settings }, options);
  return { ...running, result: () => running.done.then((ended) => ({ ...ended, ...readDiscovery(ended) })) };
}

describe.skipIf(NO_SWARM)('on a Swarm of two engines', () => {
  beforeAll(async () => {
    swarm = await startSwarm();
    vi.stubEnv('DOCKER_HOST', swarm.manager.host);
    return () => swarm.stop().finally(vi.unstubAllEnvs);
  }, 400_000);

  afterEach(async () => expect(await swarm.leftovers()).toEqual([]));

  test("a job on the other node gives a local run's agents, is confined, and shows no secret", async () => {
    await swarm.only('worker');
    const spec = `test('shop', async ({ page }) => {
        await test.step('open', () => page.setContent('<h1>Sold out for ' + process.env.PASSWORD + '</h1>'));
        test.info().annotations.push({ type: 'pandora.metric', description: 'items=3' });
        await test.step('buy', async () => expect(await page.innerText('h1')).toBe('Thanks'));
      });
      test('confined', () => expect(require('fs').readFileSync('/proc/self/status', 'utf8')).toMatch(/CapBnd:\\s0{16}/));
      test.skip('later', () => {});`;
    const settings = { secrets: 'PASSWORD=hunter2-hunter2', error_history_module: true, memory_limit_mb: 1024 };
    const { task, result } = start(spec, settings, { args: ['-v'] });
    const service = await swarm.manager.docker('service', 'inspect', await swarm.serviceOf(task));
    const container = await swarm.worker.docker('inspect', await containerOn(swarm.worker, task));
    const [placed, local] = await Promise.all([result(), run(spec, { ...settings, scheduler: 'engine' })]);

    const timeless = ({ agents }: Discovery) =>
      agents.map(({ data, modules }) => [data, modules.map((m) => (/ time$|^Run record$/.test(m.name) ? m.name : m))]);
    expect(timeless(placed)).toEqual(timeless(local));
    expect(['Phase open status', 'Phase buy status', 'items'].map(placed.agent('shop').value)).toEqual([1, 0, 3]);
    expect(placed.agent('shop').value('Last error screenshot')).toMatch(/^data:image\/png/);
    expect([placed.code, placed.info, placed.agent('confined').value('Global status')]).toEqual([0, local.info, 1]);

    expect(service + container + placed.stdout + placed.stderr).not.toContain('hunter2');
    expect(JSON.parse(container)[0].HostConfig).toMatchObject({ Init: true, Memory: 2 ** 30, PidsLimit: 4096 });
    expect(JSON.parse(service)[0].Spec.TaskTemplate.Resources.Reservations).toEqual({
      MemoryBytes: 2 ** 30,
      NanoCPUs: 1e9,
    });
    await swarm.containersGone(task);
  });

  test.skipIf(NO_SSHD)('shards spread over both nodes, through a manager reached by SSH', async () => {
    await swarm.only('manager', 'worker');
    const sshd = await startSshd({ config: TRANSPORTS['docker system dial-stdio'] });
    const data = randomBytes(450 * 1024);
    const spec = `import { test, expect } from '@playwright/test';
      test('t', async () => {
        const hash = require('crypto').createHash('md5').update(require('fs').readFileSync('data.bin'));
        expect(hash.digest('hex')).toBe('${createHash('md5').update(data).digest('hex')}');
        await new Promise((resolve) => setTimeout(resolve, 1000));
      });`;
    const project = {
      'playwright.config.ts': 'export default {};',
      'a.spec.ts': spec,
      'b.spec.ts': spec,
      'data.bin': data,
    };
    const { task, result } = start(
      project,
      { ...sshd.settings, shards: 2 },
      { env: { DOCKER_HOST: 'unix:///nonexistent' } },
    );
    await Promise.all([containerOn(swarm.manager, task), containerOn(swarm.worker, task)]);

    const { code, info, agent } = await result();
    expect([code, info]).toEqual([0, '']);
    expect(['a.spec.ts > t', 'b.spec.ts > t'].map((title) => agent(title).value('Global status'))).toEqual([1, 1]);
  });

  test("a location's shards each get a service", async () => {
    await swarm.only('manager', 'worker');
    const spec = `import { test } from '@playwright/test'; ${PASSING}`;
    const project = { 'playwright.config.ts': '', 'a.spec.ts': spec, 'b.spec.ts': spec };
    const { code, summary } = await run(project, { locations: 'Here = local', shards: 2 });
    expect([code, summary.Passed]).toEqual([0, 2]);
  });

  test('evidence of many megabytes comes back whole, from a job on an overlay network', async () => {
    await swarm.only('worker');
    await swarm.manager.docker('network', 'create', '--driver=overlay', '--subnet=10.214.0.0/24', 'shops');
    const root = tempDir();
    const { code, info, agent } = await run(
      `test('shop', async ({}, info) => {
        const addresses = Object.values(require('os').networkInterfaces()).flat().map(({ address }) => address);
        await test.step('joined', () => expect(addresses.join()).toContain('10.214.0.'));
        require('fs').writeFileSync(info.outputPath('big'), Buffer.alloc(12 * 2 ** 20, '0123456789abcdefghijk'));
        info.attachments.push({ name: 'video', contentType: 'video/webm', path: info.outputPath('big') });
        throw new Error('keep it');
      });`,
      { docker_network: 'shops', debug: true, debug_directory: 'kept' },
      { args: ['--debug-root', root] },
    );
    expect([code, agent('shop').value('Phase joined status')], info).toEqual([0, 1]);
    const video = readFileSync(join(root, 'kept/test-results/shop/video.webm'));
    expect(video.equals(Buffer.alloc(12 * 2 ** 20, '0123456789abcdefghijk'))).toBe(true);
  });

  test('what cannot work there is refused by name before anything is created', async () => {
    const refusals: [string, object, Spec?, MonitorOptions?][] = [
      ['keep_warm cannot work with scheduler=swarm', { keep_warm: true }],
      ['max_concurrent cannot work with scheduler=swarm', { max_concurrent: 3 }],
      ['bridge is a bridge network', { docker_network: 'bridge' }],
      ['there is no network nowhere', { docker_network: 'nowhere' }],
      ['reserves all 1048576 MB of memory_limit_mb', { memory_limit_mb: 1_048_576 }],
      ['Image absent:1 is not on this server', { docker_image: 'absent:1' }],
      ['over its limit of 500 KB', {}, `${PASSING} // ${randomBytes(520 * 1024).toString('base64')}`],
      ['an install is not shared', {}, { 'playwright.config.js': '', 'package.json': '{"dependencies":{"a":"1"}}' }],
      ['is only a worker node', {}, PASSING, { env: { DOCKER_HOST: swarm.worker.host } }],
    ];
    for (const [message, settings, spec = PASSING, options] of refusals) {
      const refused = await run(spec, settings, { ...options, args: ['-v'] });
      expect(refused).toMatchObject({ code: 1, info: expect.stringContaining(message) });
      expect(refused.stderr).not.toMatch(/docker (\w+ )?create/);
    }
  });

  test('check passes on an image with its own user, and a node without the image or without Node is named', async () => {
    const tag = 'pandora-playwright-derived:swarm';
    const derive = (script: string, changes: string[]) =>
      addLayer(swarm.manager.docker, { from: CONTRACT_IMAGE, tag, script, changes });
    await derive('true', ['USER nobody']);
    onTestFinished(async () => void (await swarm.manager.docker('rmi', '--force', tag)));
    const check = () => runBinary(['check', '-c', writeConf({ ...ON_SWARM, docker_image: tag })]);

    await swarm.only('manager');
    expect(await check()).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/ok +Swarm +a manager, with 1 active node\n.*\nok +Browser +chromium \d/),
    });

    await swarm.only('worker');
    const missing = await run(PASSING, { docker_image: tag });
    expectFault(missing, `(${NODE_ADDRESS.worker}), or is another build`, ['shop']);
    expect(missing.info).toContain(`docker pull ${tag}`);

    await swarm.only('manager');
    await swarm.manager.docker('rmi', '--force', tag);
    await derive('rm "$(command -v node)"', []);
    expectFault(await run(PASSING, { docker_image: tag }), /Node does not start in image .*No such file/, ['shop']);
  });

  test('a task never overlaps itself, can override itself, and cleans up on SIGTERM', async () => {
    await swarm.only('worker');
    const first = start(HANGING);
    const { task } = first;
    const container = await containerOn(swarm.worker, task);
    expectFault(await run(PASSING, {}, { task }), 'An earlier run of this task is still running', ['shop']);

    const second = start(HANGING, { override_container: true }, { task });
    const running = await waitFor('the second container', async () => {
      const ids = await swarm.worker.docker('ps', '--quiet', ofTask(task));
      return ids !== container && ids;
    });
    expect(running).not.toContain(container);
    const overridden = await first.result();
    expectFault(overridden, 'stopped before its tests had finished', ['shop']);
    expect(overridden.info).toContain('a newer run of the task overrode this one');

    second.child.kill('SIGTERM');
    expectFault(await second.result(), 'stopped by SIGTERM', ['shop']);
    await swarm.containersGone(task);
  });

  test("a full Swarm is busy; a killed runner's job keeps its deadline though it starts late, and is swept", async () => {
    await swarm.only('worker');
    const { docker } = swarm.manager;
    const cores = await swarm.worker.docker('info', '--format={{.NCPU}}');
    const image = await docker('image', 'inspect', '--format={{.Id}}', FULL_IMAGE);
    const flags = ['--detach', '--no-resolve-image', '--init', '--name=hog', `--reserve-cpu=${cores}`];
    await docker('service', 'create', ...flags, image, 'sleep', '600');

    const seconds = stretched(6);
    const [busy, tooLate, late] = [
      start(PASSING, { run_timeout: seconds }),
      start(HANGING, { run_timeout: seconds }),
      start(HANGING, { run_timeout: 3 * seconds }),
    ];
    await Promise.all([busy, tooLate, late].map(({ task }) => swarm.serviceOf(task)));
    for (const { child } of [tooLate, late]) child.kill('SIGKILL');
    expectFault(await busy.result(), /Worker busy: .*insufficient resources on 1 node/, ['shop']);

    await docker('service', 'rm', 'hog');
    const ended = (task: string) =>
      waitFor('its end', () => swarm.worker.docker('ps', '--quiet', '--filter=status=exited', ofTask(task)));
    expect(await swarm.worker.docker('logs', await ended(tooLate.task))).toBe('#0=late');
    const container = await ended(late.task);
    expect(await framesOf(swarm.worker, container)).toContain('"reason":"deadline"');
    // At least a third of its time went on waiting.
    const { StartedAt, FinishedAt } = JSON.parse(await swarm.worker.docker('inspect', container))[0].State;
    expect(Date.parse(FinishedAt) - Date.parse(StartedAt)).toBeLessThan((7 / 3) * seconds * 1000);

    expect(await swarm.leftovers()).toHaveLength(8);
    expect((await run(PASSING)).agent('shop').value('Global status')).toBe(1);
    for (const { task } of [tooLate, late]) await swarm.containersGone(task);
  });

  test('a killed container and a lost node are faults, finished tests count, and nothing runs twice', async () => {
    const spec = `test('done', () => {}); ${HANGING}`;
    await swarm.only('worker');
    const [killed, lost] = [start(spec, { global_timeout: 300 }), start(spec, { global_timeout: 300 })];
    const inSecondTest = async (task: string): Promise<string> => {
      const container = await containerOn(swarm.worker, task);
      await waitFor('the second test', async () =>
        /"result".*"begin".*"alive"/s.test(await framesOf(swarm.worker, container)),
      );
      return container;
    };
    const [container] = await Promise.all([inSecondTest(killed.task), inSecondTest(lost.task)]);
    await swarm.only('manager', 'worker');

    await swarm.worker.docker('kill', container);
    expectFault(await killed.result(), 'stopped before its tests had finished (exit code 137)', ['shop']);
    await swarm.cut();
    expectFault(await lost.result(), `(${NODE_ADDRESS.worker}) was lost before its tests had finished`, ['shop']);

    const created = ['events', '--since=5m', '--until=0s', '--filter=type=container', '--filter=event=create'];
    for (const { task, result } of [killed, lost]) {
      expect((await result()).agent('done').value('Global status')).toBe(1);
      expect(await swarm.manager.docker(...created, ofTask(task))).toBe('');
      expect((await swarm.worker.docker(...created, ofTask(task))).split('\n')).toEqual([
        expect.stringContaining(task),
      ]);
    }
  });
});
