import { beforeAll, describe, expect, test } from 'vitest';
import { currentHost } from '../../scripts/environment/docker.ts';
import { CONTRACT_IMAGE, containersOf, waitFor } from '../support/engine.ts';
import { testEngineContract } from '../support/engine-contract.ts';
import { monitor } from '../support/monitor.ts';
import { besidePodman, NO_PODMAN, type Podman, startPodman } from '../support/podman.ts';
import { expectSampleMetrics, expectSampleVerdicts, SAMPLE_SETTINGS, sampleTask } from '../support/sample-task.ts';
import { infoOf } from '../support/stalls.ts';

describe('Docker', () => testEngineContract(() => ({ host: currentHost(), product: 'Docker' })));

describe.skipIf(NO_PODMAN)('Podman', () => {
  let podman: Podman;
  beforeAll(async () => {
    podman = await startPodman();
    return podman.stop;
  }, 600_000);
  beforeAll(() => podman.addImage(CONTRACT_IMAGE), 600_000);

  testEngineContract(() => ({ host: podman.host, product: 'Podman' }));

  test("it is found at its usual socket, runs a task, and keeps nothing but the image's cache", async () => {
    await podman.docker('volume', 'prune', '--force');
    const run = await monitor(sampleTask(), { ...SAMPLE_SETTINGS, docker_image: CONTRACT_IMAGE }, besidePodman(podman));
    expectSampleVerdicts(run);
    expectSampleMetrics(run);
    expect([infoOf(run), await containersOf(run.task, podman.docker)]).toEqual(['', []]);
    await waitFor('the cache', async () => (await podman.docker('ps', '--all', '--quiet')) === '', 300_000);
    expect(await podman.docker('volume', 'ls', '--quiet')).toMatch(/^pandora_playwright_cache_\w+$/);
    const cached = `test('t', () => {
      expect(require('fs').readdirSync('/pandora/cache')).toEqual(['bytecode', 'fonts']);
      expect(() => require('fs').writeFileSync('/pandora/cache/left', '')).toThrow('EROFS');
    });`;
    const next = await monitor(cached, { docker_image: CONTRACT_IMAGE }, besidePodman(podman));
    expect(next.agent('t').module('Global status'), next.info).toMatchObject({ data: 1, description: 'OK' });
  });
});
