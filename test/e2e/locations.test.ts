import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Door, type Offices, openOffices, SHOP } from '../../scripts/environment/offices.ts';
import { runBinary } from '../support/binary.ts';
import { readDiscovery } from '../support/discovery.ts';
import { CONTRACT_IMAGE, containersOf, FULL_IMAGE, reachedIn, startPrivateEngine, waitFor } from '../support/engine.ts';
import { type MonitorOptions, type Spec, spawnMonitor, writeConf, writeSpec } from '../support/monitor.ts';
import { NO_SSHD } from '../support/sshd.ts';

let offices: Offices;
let [madrid, oslo] = [] as Door[];

const HELPERS = `import { test, expect } from '@playwright/test';
  import fs from 'node:fs';
  const here = process.env.PANDORA_LOCATION;
  const buy = (order) => fetch('${SHOP.forBoth}/buy/' + order + '/' + here);
  const waitInMadrid = async () => {
    test.setTimeout(0);
    if (here === 'Madrid') fs.writeFileSync('/tmp/reached', '');
    while (fs.existsSync('/tmp/reached')) await new Promise((resume) => setTimeout(resume, 100));
  };`;

const taskOn = (doors: Door[], settings = {}) => ({
  locations: doors.map(({ line }) => line),
  ...settings,
});

function start(spec: Spec, settings: object, options?: MonitorOptions) {
  const running = spawnMonitor(spec, settings, { args: ['--keys-root', offices.keysDir], ...options });
  return { ...running, result: running.done.then((ended) => ({ ...ended, ...readDiscovery(ended) })) };
}

describe.skipIf(NO_SSHD)('from two locations', () => {
  beforeAll(async () => {
    const dir = mkdtempSync(join(tmpdir(), 'pandora-offices-'));
    const [first, second] = await Promise.all([startPrivateEngine('madrid'), startPrivateEngine('oslo')]);
    await Promise.all([first.addImage(FULL_IMAGE), second.addImage(FULL_IMAGE), second.addImage(CONTRACT_IMAGE)]);
    offices = await openOffices(first, second, dir);
    [madrid, oslo] = [await offices.door('Madrid'), await offices.door('Oslo')];
    return async () => {
      await offices.stop();
      await Promise.all([first.stop(), second.stop()]);
      rmSync(dir, { recursive: true });
    };
  });

  test('confirm: a site that one cannot reach warns, one that is down for both is down, and a pass is not repeated', async () => {
    const project = {
      'playwright.config.ts': `export default { projects: [
        { name: 'login', testMatch: 'login.ts' }, { name: 'shop', dependencies: ['login'] }] };`,
      'login.ts': `${HELPERS} test('login', () => buy('login'));`,
      'shop.spec.ts': `${HELPERS}
        test('passes', () => buy('passes'));
        test('near', ({ page }) => test.step('open', () => page.goto('${SHOP.forOslo}')));
        test.describe.serial('cart', () => {
          let url;
          test('fill', () => { url = '${SHOP.forNeither}'; });
          test('pay', () => test.step('pay', () => fetch(url)));
        });`,
    };
    const { task, result } = start(project, taskOn([madrid, oslo], { location_mode: 'confirm', keep_warm: 1 }));
    const run = await result;
    const agent = (title: string) => run.agent(`shop.spec.ts > ${title}`);
    expect(run).toMatchObject({ code: 0, stderr: '', summary: { Tests: 5, Failed: 1 } });

    expect(agent('near').module('Global status')).toMatchObject({
      data: 1,
      status: 'WARNING',
      description: expect.stringMatching(/^Failed in Madrid, but passed in Oslo: .*ERR_ADDRESS_UNREACHABLE/s),
    });
    expect(agent('near').module('Location Madrid status')).toMatchObject({ data: 0, status: 'WARNING' });
    expect(agent('near').value('Phase open status')).toBe(1);
    expect(agent('near').value('Global time')).toBe(agent('near').value('Location Oslo time'));

    const pay = agent('cart > pay');
    expect(['Global status', 'Location Madrid status', 'Location Oslo status'].map(pay.value)).toEqual([0, 0, 0]);
    expect(pay.module('Location Oslo status')?.description).toMatch('ECONNREFUSED');
    expect(pay.module('Global status')?.description).toMatch(/\nFailed in Madrid and Oslo\.$/);

    expect(agent('passes').module('Location Oslo status')).toBeUndefined();
    expect(await offices.purchases('passes')).toEqual(['Madrid']);
    expect(await offices.purchases('login')).toEqual(['Madrid', 'Oslo']);
    // A container in which an attempt failed is not kept.
    for (const { docker } of [offices.madrid, offices.oslo])
      await waitFor('the container to go', async () => (await containersOf(task, docker)).length === 0);
  });

  test('all: `test` runs everywhere, twice on one engine too, and `check` tries each location', async () => {
    const dead = await offices.door('Madrid');
    await dead.stop();
    const options = { env: { DOCKER_HOST: offices.oslo.host } };
    const conf = (...lines: string[]) => {
      const settings = { locations: lines, location_mode: 'all' };
      return ['-c', writeConf(settings), '--keys-root', offices.keysDir];
    };
    const spec = writeSpec(`${HELPERS} test('t', async () => { await buy('all'); await fetch('${SHOP.forOslo}'); });`);
    const [tested, checked] = await Promise.all([
      runBinary(['test', spec, ...conf(madrid.line, oslo.line, 'Here = local')], options),
      runBinary(['check', ...conf(dead.line, oslo.line)], options),
    ]);
    expect(tested).toMatchObject({ code: 0, stderr: '' });
    expect(tested.stdout).toMatch(/Locations\n +Madrid .* failed\n +Oslo .* ok\n +Here .* ok\n/);
    expect((await offices.purchases('all')).sort()).toEqual(['Here', 'Madrid', 'Oslo']);
    expect(checked.code).toBe(1);
    expect(checked.stdout).toMatch(/Madrid\nFAILED +SSH +Nothing listens.*\nOslo\nok +SSH.*ok +Browser/s);
  });

  test('failover: a job that goes on out of sight buys nothing, and its location is tried last', async () => {
    const door = await offices.door('Madrid');
    const spec = `${HELPERS}
      test('done', () => buy('done'));
      test('begun', async () => { await buy('begun'); await waitInMadrid(); });
      test('next', () => buy('next'));`;
    const { task, stateDir, result } = start(spec, taskOn([door, oslo]));
    const container = await reachedIn(task, offices.madrid.docker);
    await door.stop();
    await offices.madrid.docker('exec', container, 'rm', '/tmp/reached');
    const run = await result;

    expect(run.agent('done').value('Location Madrid status')).toBe(1);
    expect(run.agent('next').value('Location Oslo status')).toBe(1);
    expect(run.agent('next').module('Runner status')).toMatchObject({
      data: 1,
      status: 'WARNING',
      description: expect.stringMatching(/Location Madrid is out: The SSH connection .* was lost/),
    });
    expect(run.agent('begun').value('Global status')).toBeUndefined();
    expect(run.agent('begun').module('Runner status')).toMatchObject({
      data: 0,
      description: expect.stringContaining('may have bought something'),
    });

    const again = await start(`test('done', () => {});`, taskOn([madrid, oslo]), { task, stateDir }).result;
    expect(again.agent('done').value('Location Oslo status')).toBe(1);
    expect(again.agent('done').module('Runner status')?.description).not.toMatch('is out');
    expect(await Promise.all(['done', 'begun', 'next'].map(offices.purchases))).toEqual([
      ['Madrid'],
      ['Madrid'],
      ['Oslo'],
    ]);
    await waitFor('the job to give up', async () => (await containersOf(task, offices.madrid.docker)).length === 0);
  });

  test('failover: an engine that dies during a run hands over what `retries` allows, and then all', async () => {
    const spec = `${HELPERS} test('t', async () => { await buy('retried'); await waitInMadrid(); });`;
    const during = start(spec, taskOn([madrid, oslo], { retries: 1 }));
    await reachedIn(during.task, offices.madrid.docker);
    await offices.madrid.stop();
    const before = start(`${HELPERS} test('t', () => buy('before'));`, taskOn([madrid, oslo]));

    for (const run of [await during.result, await before.result]) {
      expect(run).toMatchObject({ code: 0, info: expect.stringContaining('Location Madrid is out') });
      expect(['Global status', 'Location Oslo status', 'Runner status'].map(run.agent('t').value)).toEqual([1, 1, 1]);
      expect(run.agent('t').module('Location Madrid status')).toBeUndefined();
    }
    expect(await offices.purchases('retried')).toEqual(['Madrid', 'Oslo']);
    expect(await offices.purchases('before')).toEqual(['Oslo']);
  });
});
