import type { Engine } from '../../runner/workers/docker/engine.ts';
import { type DockerOptions, FreshWorker } from '../../runner/workers/docker/fresh-worker.ts';
import { KeptWorker, releaseKept } from '../../runner/workers/docker/kept-worker.ts';
import type { Worker } from '../../runner/workers/worker.ts';
import { SETTINGS, type Setting, type SettingKey } from '../task/settings.ts';
import type { Task } from '../task/task.ts';
import { VERSION } from '../version.ts';
import type { RunContext } from './context.ts';

/** The worker that a task's settings ask for on an engine. */
export async function workerOn(engine: Engine, task: Task, { idleMs }: RunContext): Promise<Worker> {
  const options = dockerOptions(task);
  if (!task.settings.keep_warm || idleMs === undefined) return new FreshWorker(engine, options);
  const open = Object.entries(task.settings).filter(([key]) => !(SETTINGS[key as SettingKey] as Setting).secret);
  return new KeptWorker(engine, { ...options, idleMs, identity: [VERSION, open] });
}

/** Removes what `keep_warm` has kept for the task. If the engine cannot be reached, that removes itself when idle. */
export async function release(engine: Engine, { name, settings }: Task, { deadline }: RunContext): Promise<void> {
  if (settings.keep_warm) await releaseKept(engine, name, deadline.cleanUpSignal()).catch(() => {});
}

export function dockerOptions({ name, settings }: Task): DockerOptions {
  return {
    task: name,
    override: settings.override_container,
    maxConcurrent: settings.max_concurrent,
    memoryLimitMb: settings.memory_limit_mb,
    network: settings.docker_network,
  };
}
