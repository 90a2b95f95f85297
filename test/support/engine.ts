import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { addLayer, currentHost, type DockerCli, dockerAt } from '../../scripts/environment/docker.ts';
import { FULL_IMAGE } from '../../scripts/environment/images.ts';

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
  onTestFinished(async () => void (await docker('rmi', '--force', tag)));
  return tag;
}
