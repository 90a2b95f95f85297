import { randomBytes, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { capture, succeeds } from '../../scripts/command.ts';
import { type DockerCli, hasImage } from '../../scripts/environment/docker.ts';
import { waitFor } from './engine.ts';
import { expectFault } from './faults.ts';
import { tempDir, writeTree } from './files.ts';
import { REGISTRY, startImageRegistry } from './image-registry.ts';
import { monitor } from './monitor.ts';

export interface PullingEngine {
  host: string;
  network: string;
  docker: DockerCli;
  /** The task settings that reach it, if not `DOCKER_HOST`. */
  reach?(): Promise<object>;
}

/** The pull of an image, as a test of the current suite. The image has no Node, which is how a run shows that it has it. */
export function testPull(current: () => PullingEngine): void {
  test('a missing image is pulled only if asked for, past the end of the run, and never replaced', async () => {
    const { host, network, docker, reach } = current();
    const registry = await startImageRegistry();
    const image = `${REGISTRY}/shop:${randomUUID()}`;
    const base = { ...(await reach?.()), docker_image: image, pull_image: undefined };
    const options = { stateDir: tempDir(), env: { DOCKER_HOST: host } };
    const run = (settings = {}, under?: string[]) =>
      monitor(`test('t', () => {});`, { ...base, ...settings }, { ...options, under });
    const build = async () => {
      const dir = writeTree({ 'root/noise': randomBytes(6e6) });
      await capture('tar', ['-cf', join(dir, 'root.tar'), '-C', join(dir, 'root'), '.']);
      await docker('import', join(dir, 'root.tar'), image);
    };
    onTestFinished(async () => void (await succeeds(docker('rmi', '--force', image))));

    expectFault(await run(), /could not be pulled: .*connection refused/, ['t']);
    await registry.serveIn(network);
    expectFault(await run(), /could not be pulled: .*(?:manifest unknown|not found)/, ['t']);
    await build();
    await docker('push', image);
    await docker('rmi', image);
    expect((await run({ pull_image: false })).summary.Remedy).toContain('Set pull_image');

    const resume = registry.stallAfter(3e6);
    await waitFor('the progress to be told', async () => {
      const waiting = await run({}, ['timeout', '5']);
      expect(waiting).toMatchObject({ code: 1, stderr: '' });
      return /still being pulled .* of \d layers, [1-3] MB so far/.test(String(waiting.summary.Fault));
    });
    resume();
    await waitFor('the pull to end with no run waiting', () => hasImage(docker, image));
    expect(registry.largeDownloads()).toBe(1);

    await docker('rmi', image);
    expectFault(await run(), 'Node does not start in image', ['t']);

    // The container that prepares the image's cache may still be ending.
    await waitFor('the image to be free', () => succeeds(docker('rmi', image)));
    await build();
    const id = () => docker('image', 'inspect', '--format={{.Id}}', image);
    const own = await id();
    expectFault(await run(), 'Node does not start in image', ['t']);
    expect(await id()).toBe(own);
  });
}
