import { randomUUID } from 'node:crypto';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { onTestFinished } from 'vitest';
import { succeeds } from '../../scripts/command.ts';
import { addLayer, currentHost, type DockerCli, dockerAt, removeImages } from '../../scripts/environment/docker.ts';
import { FULL_IMAGE } from '../../scripts/environment/images.ts';
import { waitFor } from '../../scripts/environment/wait.ts';
import { listen } from './loopback.ts';

export { CONTRACT_IMAGE, FULL_IMAGE } from '../../scripts/environment/images.ts';
export { type PrivateEngine, startPrivateEngine } from '../../scripts/environment/private-engine.ts';
export { waitFor } from '../../scripts/environment/wait.ts';

/** The `docker` command on the run's engine. Resolves to its trimmed stdout, and rejects when it fails. */
export const docker: DockerCli = (...args) => dockerAt(currentHost())(...args);

/** The ids of a task's containers, running or not. */
export async function containersOf(task: string, engine = docker): Promise<string[]> {
  const ids = await engine('ps', '--all', '--quiet', `--filter=label=pandora_playwright.task=${task}`);
  return ids.split('\n').filter(Boolean);
}

/** An image that lasts for the current test: `from` after a shell script, with Dockerfile `changes` such as `USER`. */
export async function deriveImage(script: string, { from = FULL_IMAGE, changes = [] as string[] } = {}) {
  const tag = `pandora-playwright-derived:${randomUUID()}`;
  await addLayer(docker, { from, tag, script, changes });
  onTestFinished(() => removeImages(docker, [tag]));
  return tag;
}

/** Resolves to the id of a task's container once its test has written the file `/tmp/reached`. */
export function reachedIn(task: string, engine = docker): Promise<string> {
  return waitFor(`the test of ${task} to get there`, async () => {
    const [id] = await containersOf(task, engine);
    // Each `exec` costs the engine more than a second of this loop does.
    const script = 'until test -e /tmp/reached; do sleep 0.1; done';
    return id && (await succeeds(engine('exec', id, 'timeout', '30', 'sh', '-c', script))) && id;
  });
}

/** A `DOCKER_HOST` that leads to the run's engine, and holds each request that matches until `first` has resolved. */
export async function engineThatHolds(request: RegExp, first: () => unknown): Promise<string> {
  const { protocol, pathname, hostname, port } = new URL(currentHost());
  async function* hold(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) {
      if (request.test(chunk.toString('latin1'))) await first();
      yield chunk;
    }
  }
  const relay = createServer((client) => {
    const engine = protocol === 'unix:' ? connect(pathname) : connect(Number(port), hostname);
    engine.pipe(client);
    pipeline(client, hold, engine).catch(() => {});
  });
  return `tcp://127.0.0.1:${await listen(relay)}`;
}

/** A test that passes, and one that tells `reachedIn` that it has begun and then waits until that file is removed. */
export const DONE_THEN_WAITING = `test('done', () => {});
  test('waiting', async () => {
    const fs = require('node:fs');
    test.setTimeout(0);
    await new Promise((resume) => setTimeout(resume, 500));
    fs.writeFileSync('/tmp/reached', '');
    while (fs.existsSync('/tmp/reached')) await new Promise((resume) => setTimeout(resume, 100));
  });`;
