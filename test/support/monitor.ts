import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { type Run, type Running, type RunOptions, spawnBinary } from './binary.ts';
import { type Discovery, readDiscovery } from './discovery.ts';
import { FULL_IMAGE } from './engine.ts';
import { tempDir, writeTree } from './files.ts';

export interface MonitorOptions extends RunOptions {
  /** By default a name of its own. Repeat it, with `stateDir`, for a later run of the same task. */
  task?: string;
  stateDir?: string;
  /** More command-line arguments. */
  args?: string[];
}

/** A test file's source, or a project as its files by path. */
export type Spec = string | Record<string, string | Uint8Array>;

export type Monitored = Run & Discovery & { task: string; stateDir: string };

/** Runs a task as Pandora does, and reads its Discovery JSON. */
export async function monitor(spec: Spec, settings?: object, options?: MonitorOptions): Promise<Monitored> {
  const { done, task, stateDir } = spawnMonitor(spec, settings, options);
  const run = await done;
  return { ...run, ...readDiscovery(run), task, stateDir };
}

/** Starts a task without waiting for it or reading its output: for signals, overlapping runs and `-x`. */
export function spawnMonitor(
  spec: Spec,
  settings: object = {},
  { task = `task-${randomUUID()}`, stateDir = tempDir(), args = [], env, ...options }: MonitorOptions = {},
): Running & { task: string; stateDir: string } {
  const test = typeof spec === 'string' ? writeSpec(spec) : writeTree(spec);
  const running = spawnBinary(['-c', writeConf(settings), '-s', test, '-t', task, ...args], {
    ...options,
    env: { PANDORA_PLAYWRIGHT_STATE_DIR: stateDir, ...env },
  });
  return { ...running, task, stateDir };
}

/** Writes a task's JSON, on the full test image, with no queue and asking no registry, and returns its path. */
export function writeConf(settings: object = {}): string {
  const conf = JSON.stringify({ docker_image: FULL_IMAGE, max_concurrent: 100, pull_image: false, ...settings });
  return join(writeTree({ 'conf.json': conf }), 'conf.json');
}

/** Writes a test file and returns its path. A source with no import gets Playwright's, on a line of its own. */
export function writeSpec(source: string): string {
  const header = /^\s*import\s/m.test(source) ? '' : `import { test, expect } from '@playwright/test';\n`;
  return join(writeTree({ 'task.spec.ts': header + source }), 'task.spec.ts');
}
