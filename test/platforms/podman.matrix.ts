import { existsSync } from 'node:fs';
import { beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { removeImages } from '../../scripts/environment/docker.ts';
import { WORKER_UID } from '../../scripts/environment/sshd.ts';
import { runBinary } from '../support/binary.ts';
import { readDiscovery } from '../support/discovery.ts';
import { CONTRACT_IMAGE, containersOf, DONE_THEN_WAITING, reachedIn, waitFor } from '../support/engine.ts';
import { testEngineContract } from '../support/engine-contract.ts';
import { expectFault } from '../support/faults.ts';
import { writeTree } from '../support/files.ts';
import { type MonitorOptions, monitor, type Spec, spawnMonitor, writeConf } from '../support/monitor.ts';
import { besidePodman, type Podman, startPodman } from '../support/podman.ts';
import { monitorFolder, spec, statuses } from '../support/projects.ts';
import { testPull } from '../support/pull-suite.ts';
import { expectSampleMetrics, expectSampleVerdicts, SAMPLE_SETTINGS, sampleTask } from '../support/sample-task.ts';
import { startSshd } from '../support/sshd.ts';
import { infoOf } from '../support/stalls.ts';

const PASSING = `test('t', () => {});`;
const STAMPED = `test('t', () => test.info().annotations.push({ type: 'pandora.metric', description: 'at=' + Date.now() }));`;

describe.each([
  ['5.8', 'root', 0],
  ['5.8', 'a user', WORKER_UID],
  ['4.8', 'root', 0],
])('Podman %s as %s', (version, _user, uid) => {
  let podman: Podman;
  beforeAll(async () => {
    podman = await startPodman({ version, uid });
    return podman.stop;
  });
  beforeAll(() => podman.addImage(CONTRACT_IMAGE));
  beforeEach(() =>
    onTestFinished(async () => {
      // The container that fills an image's cache ends by itself.
      const names = await podman.docker('ps', '--all', '--format={{.Names}}');
      expect(names.replace(/pandora_playwright_cache_\w+\n?/g, '')).toBe('');
    }),
  );

  // Without root, limits need cgroup v2.
  const dropsLimits = uid !== 0 && !existsSync('/sys/fs/cgroup/cgroup.controllers');
  const onIt = (settings: object) => ({ docker_image: CONTRACT_IMAGE, ...settings });
  const start = (spec: Spec, settings = {}, options?: MonitorOptions) =>
    spawnMonitor(spec, onIt(settings), { env: { DOCKER_HOST: podman.host }, ...options });
  const run = (spec: Spec, settings = {}, options?: MonitorOptions) =>
    monitor(spec, onIt(settings), { env: { DOCKER_HOST: podman.host }, ...options });
  const overSsh = async (config: string[] = []) => (await startSshd({ podman: podman.files, config })).settings;

  testEngineContract(() => ({ host: podman.host, product: 'Podman', dropsLimits }));
  testPull(() => ({ ...podman, reach: uid ? overSsh : undefined }));

  test('check finds it at its usual socket, and names it', async () => {
    const { code, stdout } = await runBinary(['check', '-c', writeConf(onIt({}))], besidePodman(podman));
    expect([code, stdout.includes('ignores memory_limit_mb')]).toEqual([0, dropsLimits]);
    expect(stdout).toMatch(new RegExp(`ok +Engine +Podman ${version}\\.`));
  });

  test('over SSH it runs a task through its socket, or through its command, and a limit that it drops is a warning', async () => {
    const forwarded = await run(sampleTask(), { ...SAMPLE_SETTINGS, ...(await overSsh()) }, { env: {} });
    expectSampleVerdicts(forwarded, { hasRoute: uid === 0 });
    expectSampleMetrics(forwarded);
    expect(infoOf(forwarded)).toMatch(
      dropsLimits ? /^Warning: Podman on worker@127.0.0.1 ignores memory_limit_mb/m : /^$/,
    );

    const dialled = await run(PASSING, await overSsh(['DisableForwarding yes']), { env: {}, args: ['-v'] });
    expect(statuses(dialled)).toEqual({ t: 1 });
    expect(dialled.stderr).toContain('podman system dial-stdio: answers');
  });

  test('over SSH it says how to start a socket that does not listen', async () => {
    const { settings } = await startSshd({ podman: podman.files, docker: 'stopped' });
    const refused = await run(PASSING, settings, { env: {} });
    expectFault(refused, 'Podman is installed on 127.0.0.1, but its socket does not listen', ['t']);
    expect(refused.info).toContain('systemctl --user enable --now podman.socket');
  });

  test('a task never overlaps itself, can override itself, and is not blocked by a runner that was killed', async () => {
    const first = start(DONE_THEN_WAITING);
    const { task } = first;
    const container = await reachedIn(task, podman.docker);
    expectFault(await run(PASSING, {}, { task }), 'An earlier run of this task is still running', ['t']);

    const second = start(DONE_THEN_WAITING, { override_container: true }, { task });
    expect(statuses(readDiscovery(await first.done))).toEqual({ done: 1, waiting: 'fault' });
    expect(await reachedIn(task, podman.docker)).not.toBe(container);
    second.child.kill('SIGKILL');
    await second.done;
    expect(statuses(await run(PASSING, {}, { task }))).toEqual({ t: 1 });
  });

  test('the queue is first come, first served', async () => {
    const holder = start(DONE_THEN_WAITING, { max_concurrent: 1 });
    await reachedIn(holder.task, podman.docker);
    const waiters = [];
    for (const place of [1, 2, 3, 4]) {
      waiters.push(start(STAMPED, { max_concurrent: 1 }));
      const names = () => podman.docker('ps', '--all', '--format={{.Names}}');
      await waitFor('it to queue', async () => (await names()).match(/\.waiting\./g)?.length === place);
    }
    holder.child.kill('SIGTERM');
    const times = await Promise.all(
      waiters.map(async ({ done }) =>
        Number(
          readDiscovery(await done)
            .agent('t')
            .value('at'),
        ),
      ),
    );
    expect(times.every((time, index) => time > (times[index - 1] ?? 0))).toBe(true);
  });

  test('two runs install once, and a kept container on that install is reused and wiped', async () => {
    const project = writeTree({
      'package.json': JSON.stringify({ name: crypto.randomUUID(), dependencies: { lib: 'file:lib' } }),
      'lib/package.json': '{ "name": "lib", "version": "1.0.0" }',
      'lib/index.js': 'module.exports = 1;',
      'playwright.config.js': 'module.exports = {};',
      'a.spec.js': spec(`test('t', async ({ page }) => {
        expect(await page.evaluate((n) => n + 1, require('lib'))).toBe(2);
        for (const folder of ['/tmp', '.']) {
          expect(require('fs').existsSync(folder + '/left')).toBe(false);
          require('fs').writeFile(folder + '/left', '', () => {});
        }
      });`),
    });
    const options = { env: { DOCKER_HOST: podman.host }, args: ['-v'] };
    const runAs = async (task: string, settings = {}) => {
      const ran = await monitorFolder(project, task, onIt({ global_timeout: 120, ...settings }), options);
      expect(statuses(ran), ran.info).toEqual({ 'a.spec.js > t': 1 });
      return (
        (ran.stderr.match(/docker start /g)?.length ?? 0) -
        (ran.stderr.match(/prepare\.cjs.*\n.*docker cp /g)?.length ?? 0)
      );
    };
    const [one, other] = await Promise.all([runAs('one'), runAs('other')]);
    expect(one + other).toBe(3);
    expect([await runAs('one', { keep_warm: true }), await runAs('one', { keep_warm: true })]).toEqual([1, 0]);
    await podman.docker('rm', '--force', '--volumes', ...(await containersOf('one', podman.docker)));
    const installs = await podman.docker('images', '--quiet', '--filter=label=pandora_playwright.install');
    await removeImages(podman.docker, installs.split('\n'));
    expect(await podman.docker('volume', 'ls', '--quiet')).toMatch(/^(?:pandora_playwright_cache_\w+\n?)*$/);
  });

  test.skipIf(dropsLimits)('a test that goes over its memory is a fault, and no outage', async () => {
    const greedy = `test('t', () => { for (const kept = []; ; ) kept.push(Buffer.alloc(2 ** 24, 1)); });`;
    expectFault(await run(greedy, { memory_limit_mb: 400, global_timeout: 120 }), 'memory limit of 400 MB', ['t']);
  });
});
