import { onTestFinished } from 'vitest';
import { removeImages } from '../../scripts/environment/docker.ts';
import { type Running, spawnBinary } from './binary.ts';
import { type Discovery, readDiscovery } from './discovery.ts';
import { docker } from './engine.ts';
import { type Monitored, type MonitorOptions, writeConf } from './monitor.ts';

/** A test file's source with Playwright's import. */
export function spec(body: string): string {
  return `import { test, expect } from '@playwright/test';\n${body}`;
}

/** Each agent's `Global status` by its title, or `fault` for an agent that was only told of one. */
export function statuses({ agents }: Pick<Discovery, 'agents'>): Record<string, unknown> {
  return Object.fromEntries(
    agents.map((agent) => [
      agent.alias.replace('Playwright - ', ''),
      agent.value('Runner status') === 0 ? 'fault' : agent.value('Global status'),
    ]),
  );
}

/** Monitors a folder that is on disk already, so that a test can edit it between runs. */
export async function monitorFolder(...call: Parameters<typeof spawnOnFolder>): Promise<Omit<Monitored, 'stateDir'>> {
  const run = await spawnOnFolder(...call).done;
  return { ...run, ...readDiscovery(run), task: call[1] };
}

export function spawnOnFolder(
  dir: string,
  task: string,
  settings: object = {},
  { args = [], ...options }: MonitorOptions = {},
): Running {
  return spawnBinary(['-c', writeConf(settings), '-s', dir, '-t', task, ...args], options);
}

/** A task's name, whose installs are removed when the current test ends. */
export function installingTask(): string {
  const task = `installing-${crypto.randomUUID()}`;
  onTestFinished(async () => {
    const containers = await docker('ps', '--all', '--quiet', `--filter=label=pandora_playwright.task=${task}`);
    if (containers) await docker('rm', '--force', '--volumes', ...containers.split('\n'));
    await removeImages(docker, await installsOf(task));
  });
  return task;
}

/** The ids of the images that a task's installs left. */
export async function installsOf(task: string): Promise<string[]> {
  const ids = await docker('images', '--quiet', `--filter=label=pandora_playwright.task=${task}`);
  return ids.split('\n').filter(Boolean);
}
