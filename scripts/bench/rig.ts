import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type DockerCli, dockerAt } from '../environment/docker.ts';
import { FULL_IMAGE } from '../environment/images.ts';
import { launchShop } from '../environment/site.ts';
import { acquireEngine } from '../environment/test-engine.ts';
import { writeFiles } from '../files.ts';
import { BINARY } from '../project.ts';
import { playwrightSpec, shopJourney } from './journeys.ts';
import { type Finished, finish } from './meter.ts';

/** An engine, the demo shop on it, and a folder to work in. */
export interface Rig {
  docker: DockerCli;
  shopUrl: string;
  /** Writes a file, or with no content makes a folder, and returns its path. */
  file(content?: string): string;
  /** A new task's name. What the task keeps is removed at the end, or by `release`. */
  task(): string;
  release(task: string): Promise<void>;
  afterwards(step: () => Promise<unknown>): void;
  /** Runs the binary as Pandora does. Throws unless every test passed. */
  monitor(spec: string, settings: object, options?: MonitorOptions): Promise<Monitored>;
  /** The same, whatever the result. */
  attempt(spec: string, settings: object, options?: MonitorOptions): Promise<Monitored>;
}

export interface MonitorOptions {
  task?: string;
  verbose?: boolean;
  under?: string[];
  /** Another build of the plugin. */
  binary?: string;
}

export interface Monitored extends Finished {
  summary: Record<string, number | string>;
  /** The first agent's modules, by name. */
  values: Record<string, number | string>;
}

interface Discovery {
  summary: Monitored['summary'];
  monitoring_data: { module_data: { name: string; data: number | string }[] }[];
}

/** The settings that choose how much stays between a task's runs. */
export const MODES = { Fresh: {}, Kept: { reuse_browser: true } };

export async function withRig(use: (rig: Rig) => Promise<void>): Promise<void> {
  await using cleanUp = new CleanUp();
  const engine = await acquireEngine();
  cleanUp.add(engine.release);
  process.env.DOCKER_HOST = engine.host;
  const docker = dockerAt(engine.host);
  const shop = await launchShop(docker, FULL_IMAGE);
  cleanUp.add(shop.stop);
  const dir = mkdtempSync(join(tmpdir(), 'pandora-bench-'));
  cleanUp.add(async () => rmSync(dir, { recursive: true, force: true }));

  const file = (content?: string): string => {
    const name = randomUUID();
    if (content === undefined) mkdirSync(join(dir, name));
    else writeFiles(dir, { [name]: content });
    return join(dir, name);
  };
  const attempt: Rig['attempt'] = async (spec, settings, options = {}) => {
    const { task = randomUUID(), verbose = false, under = [], binary = BINARY } = options;
    const conf = file(JSON.stringify({ docker_image: FULL_IMAGE, ...settings }));
    const args = [
      '-c',
      conf,
      '-s',
      spec,
      '-t',
      task,
      '-i',
      '60',
      '--debug-root',
      join(dir, 'evidence'),
      ...(verbose ? ['-v'] : []),
    ];
    const env = { DOCKER_HOST: engine.host, PANDORA_PLAYWRIGHT_STATE_DIR: join(dir, 'state') };
    const run = await finish([...under, binary, ...args], env, verbose);
    const { summary, monitoring_data } = JSON.parse(run.stdout) as Discovery;
    return {
      ...run,
      summary,
      values: Object.fromEntries(monitoring_data[0]?.module_data.map(({ name, data }) => [name, data]) ?? []),
    };
  };
  const monitor: Rig['monitor'] = async (...args) => {
    const run = await attempt(...args);
    if (!run.summary.Passed || run.summary.Passed !== run.summary.Tests)
      throw new Error(`A run failed: ${run.stdout.slice(0, 2000)}`);
    return run;
  };
  const release: Rig['release'] = async (name) => {
    const kept = await docker('ps', '--quiet', `--filter=label=pandora_playwright.task=${name}`);
    if (kept) await docker('rm', '--force', '--volumes', ...kept.split('\n'));
  };
  const task: Rig['task'] = () => {
    const name = `bench-${randomUUID()}`;
    cleanUp.add(() => release(name));
    return name;
  };
  await use({
    docker,
    shopUrl: shop.url,
    file,
    task,
    release,
    afterwards: (step) => cleanUp.add(step),
    monitor,
    attempt,
  });
}

/** The three-step transaction that most figures are about. */
export function transaction({ shopUrl }: Rig): string {
  return playwrightSpec(shopJourney(shopUrl));
}

export function printTable(heading: string[], rows: (string | number)[][]): void {
  const lines = [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${lines.join('\n')}`);
}

class CleanUp implements AsyncDisposable {
  readonly #steps: (() => Promise<unknown>)[] = [];

  add(step: () => Promise<unknown>): void {
    this.#steps.unshift(step);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const step of this.#steps) await step();
  }
}
