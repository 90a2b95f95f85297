import { capture, succeeds } from '../command.ts';
import { waitFor } from './wait.ts';

/** Runs the `docker` command against one engine and returns its trimmed stdout. */
export type DockerCli = (...args: string[]) => Promise<string>;

export function dockerAt(host: string): DockerCli {
  return (...args) => capture('docker', ['--host', host, ...args]);
}

/** The engine that the product would use. */
export function currentHost(): string {
  return process.env.DOCKER_HOST || 'unix:///var/run/docker.sock';
}

export function answers(host: string): Promise<boolean> {
  return succeeds(capture('docker', ['--host', host, 'version'], 30_000));
}

export function hasImage(docker: DockerCli, image: string): Promise<boolean> {
  return succeeds(docker('image', 'inspect', image));
}

/** An image's first run leaves a container that prepares its cache, and no image can be removed while that runs. */
export async function removeImages(docker: DockerCli, images: readonly string[]): Promise<void> {
  for (const image of new Set(images))
    await waitFor(`the image ${image} to be free`, () => succeeds(docker('rmi', '--force', image)));
}

/** Copies an image from the engine at `DOCKER_HOST` to the one at `host`, unless that has it. */
export async function copyImage(image: string, host: string): Promise<void> {
  if (await hasImage(dockerAt(host), image)) return;
  const pipeline = 'docker --host "$1" save "$3" | docker --host "$2" load';
  await capture('sh', ['-c', pipeline, 'sh', currentHost(), host, image]);
}

export interface Layer {
  from: string;
  tag: string;
  /** Paths on this machine, keyed by where they go in the image. */
  copy?: Record<string, string>;
  /** Run by `sh -eu`, with no network. */
  script: string;
  /** Dockerfile instructions, such as `ENV NAME=value`. */
  changes?: string[];
}

/** Runs a script on an image and commits the result. Unlike `docker build`, it needs no builder plugin or context. */
export async function addLayer(
  docker: DockerCli,
  { from, tag, copy = {}, script, changes = [] }: Layer,
): Promise<void> {
  const container = await docker('create', '--network=none', from, 'sh', '-euc', script);
  try {
    for (const [target, source] of Object.entries(copy)) await docker('cp', '-L', source, `${container}:${target}`);
    await docker('start', '--attach', container);
    await docker('commit', ...['CMD ["bash"]', ...changes].map((change) => `--change=${change}`), container, tag);
  } finally {
    await docker('rm', '--force', container);
  }
}
