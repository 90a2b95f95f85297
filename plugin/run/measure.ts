import { execute } from '../../runner/execute.ts';
import { Fault } from '../../runner/fault.ts';
import { faultResult, harvest } from '../../runner/harvest/harvest.ts';
import type { RunResult } from '../../runner/harvest/run-result.ts';
import { fileJob, type JobOptions } from '../../runner/job/job.ts';
import type { Engine } from '../../runner/workers/docker/engine.ts';
import { type DockerOptions, FreshWorker } from '../../runner/workers/docker/fresh-worker.ts';
import { HostWorker } from '../../runner/workers/host.ts';
import type { Worker } from '../../runner/workers/worker.ts';
import { overridesFor } from '../task/overrides.ts';
import type { Task } from '../task/task.ts';
import type { RunContext } from './context.ts';
import { openEngine } from './open-engine.ts';

/** Runs a task's tests. It never throws: a fault is part of the result. */
export async function measure(task: Task, context: RunContext): Promise<RunResult> {
  try {
    if (task.fault) throw task.fault;
    if (context.host) return await measureOn(new HostWorker(context.host.modules, context.trace), task, context);
    await using engine = await openEngine(task, context);
    return await measureOn(await workerOn(engine, task), task, context);
  } catch (thrown) {
    return faultResult(thrown, context.door);
  }
}

export async function workerOn(engine: Engine, task: Task): Promise<Worker> {
  return new FreshWorker(engine, dockerOptions(task));
}

export async function measureOn(worker: Worker, task: Task, context: RunContext): Promise<RunResult> {
  const { source, settings } = task;
  const { deadline, door, observe, host } = context;
  if (source?.kind !== 'file') throw new Fault('task', 'The test must be a file.', { remedy: 'Give a test file.' });
  const execution = await execute(worker, fileJob(source.text, jobOptions(task, context)), deadline, observe);
  const place = host ? 'this machine' : `image ${settings.docker_image}`;
  return harvest(execution, { door, place, memoryLimitMb: settings.memory_limit_mb });
}

function dockerOptions({ name, settings }: Task): DockerOptions {
  return {
    task: name,
    override: settings.override_container,
    maxConcurrent: settings.max_concurrent,
    memoryLimitMb: settings.memory_limit_mb,
    network: settings.docker_network,
  };
}

function jobOptions({ settings, env }: Task, { host, allowOnly, args = [] }: RunContext): JobOptions {
  const overrides = { ...overridesFor(settings), forbidOnly: !allowOnly };
  if (host?.chromium && settings.browser === 'chromium') {
    overrides.use = { ...overrides.use, launchOptions: { executablePath: host.chromium } };
  }
  return { image: settings.docker_image, overrides, env, args };
}
