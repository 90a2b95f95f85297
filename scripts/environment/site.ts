import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { succeeds } from '../command.ts';
import { ROOT } from '../project.ts';
import type { DockerCli } from './docker.ts';

/** A Node server in a container. Other containers of the engine reach it wherever that engine runs. */
export interface Site {
  url: string;
  container: string;
  stop(): Promise<void>;
}

export interface SiteOptions {
  /** Where the server listens, on every address. It also finds this in `process.env.PORT`. By default 8080. */
  port?: number;
  protocol?: 'http' | 'https';
  /** More files for the server's working folder, by name. */
  files?: Record<string, string | Uint8Array>;
  /** More flags for `docker create`, such as `--network=NAME`. */
  flags?: string[];
  /** A site whose run was killed removes itself after this long. By default an hour. */
  lifetimeSeconds?: number;
}

/** Starts `source`, CommonJS or a module, and resolves once it accepts connections. */
export async function launchSite(
  docker: DockerCli,
  image: string,
  source: string,
  { port = 8080, protocol = 'http', files = {}, flags = [], lifetimeSeconds = 3600 }: SiteOptions = {},
): Promise<Site> {
  const script = /^\s*import\s/m.test(source) ? 'server.mjs' : 'server.cjs';
  const settings = ['--rm', '--workdir=/site', `--env=PORT=${port}`, '--env=HOST=0.0.0.0', ...flags];
  // The container outlives a server that crashes, so that its log can be read.
  const command = ['timeout', `${lifetimeSeconds}`, 'sh', '-c', `node ${script} 2>&1; touch ended; sleep infinity`];
  const container = await docker('create', ...settings, image, ...command);
  const stop = async (): Promise<void> => void (await succeeds(docker('rm', '--force', container)));
  try {
    await copyFiles(docker, { ...files, [script]: source }, `${container}:/site`);
    await docker('start', container);
    const probe = `until : </dev/tcp/127.0.0.1/${port}; do test -e ended && exit 1; sleep 0.1; done`;
    if (!(await succeeds(docker('exec', container, 'timeout', '60', 'bash', '-c', probe)))) {
      throw new Error(`The site does not listen on port ${port}:\n${await docker('logs', container)}`);
    }
    const address = await docker(
      'inspect',
      '--format={{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}',
      container,
    );
    return { url: `${protocol}://${address}:${port}`, container, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

export async function launchShop(docker: DockerCli, image: string, lifetimeSeconds?: number): Promise<Site> {
  const entryPoints = [join(ROOT, 'examples/shop/server.ts')];
  const { outputFiles } = await build({ entryPoints, bundle: true, platform: 'node', write: false });
  return launchSite(docker, image, outputFiles.map((file) => file.text).join(''), { lifetimeSeconds });
}

async function copyFiles(docker: DockerCli, files: Record<string, string | Uint8Array>, target: string): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'pandora-site-'));
  try {
    for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
    await docker('cp', `${folder}/.`, target);
  } finally {
    await rm(folder, { recursive: true });
  }
}
