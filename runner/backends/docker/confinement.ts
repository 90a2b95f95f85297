import type { ContainerCreateOptions, HostConfig, MountSettings } from 'dockerode';
import { IMAGE_CACHE } from '../../../docker/protocol/image-cache.ts';
import { Fault } from '../../fault.ts';
import type { Engine } from './engine.ts';

export interface Confinement {
  memoryLimitMb: number;
  /** A Docker network to join; empty for the engine's default. */
  network: string;
  /** The volume that was prepared for the image. */
  cache?: MountSettings;
}

/** Where a job's folder is in its container. */
export const JOB_DIR = '/pandora/run/job';

/** Threads count too, and one Chromium has a few hundred. */
export const MAX_PROCESSES = 4096;

export const SHARED_MEMORY_BYTES = 512 * 1024 * 1024;

/** A container that runs `node` with `args` and can reach nothing of its host but the network. */
export function confined(
  image: string,
  args: string[],
  { memoryLimitMb, network, cache }: Confinement,
): ContainerCreateOptions {
  const memoryBytes = memoryLimitMb * 1024 * 1024;
  return {
    Image: image,
    Entrypoint: ['node'],
    Cmd: args,
    Env: cache && [`NODE_COMPILE_CACHE=${IMAGE_CACHE.bytecode}`],
    Healthcheck: { Test: ['NONE'] },
    // Podman's forced removal waits this long for the program to end. Its default of 10 s would outlast our clean-up.
    StopTimeout: 1,
    HostConfig: {
      AutoRemove: true,
      Init: true,
      IpcMode: 'private',
      // On cgroup v2 an engine's default can be the host's, whose counters the job would take for its own.
      CgroupnsMode: 'private',
      ShmSize: SHARED_MEMORY_BYTES,
      Memory: memoryBytes,
      MemorySwap: memoryBytes,
      PidsLimit: MAX_PROCESSES,
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      Ulimits: [{ Name: 'core', Soft: 0, Hard: 0 }],
      // The output is not masked yet, and must not reach the worker's disk or its log collector.
      LogConfig: { Type: 'none', Config: {} },
      NetworkMode: network || undefined,
      Mounts: cache && [cache],
    } as HostConfig,
  };
}

/** Refuses a network that does not exist, and the host's under any name or id. */
export async function checkNetwork(engine: Engine, network: string, signal: AbortSignal): Promise<void> {
  if (!network || network === 'default') return;
  const remedy = `Choose another from "docker network ls" on ${engine.name}.`;
  const found = await engine.findNetwork(network, signal);
  if (!found) throw new Fault('task', `There is no Docker network ${network}.`, { remedy });
  if (found.Driver === 'host')
    throw new Fault('task', `${network} is the host's own network, which a test may not join.`, { remedy });
}

/**
 * A warning if the engine made the container without a limit that was asked for. Rootless Podman on cgroup v1 does so in
 * silence, and still claims the limits in its `info`: only the container's own settings show it.
 */
export async function droppedLimits(engine: Engine, id: string, signal: AbortSignal): Promise<string[]> {
  const { HostConfig } = await engine.inspect(id, signal);
  const dropped = [
    ...(HostConfig.Memory ? [] : ['memory_limit_mb']),
    ...(HostConfig.PidsLimit === MAX_PROCESSES ? [] : ['the limit on processes']),
  ];
  if (dropped.length === 0) return [];
  return [
    `${engine.product} on ${engine.name} ignores ${dropped.join(' and ')}, so a test can exhaust that host. Run the engine as root, or on cgroup v2 with the memory and pids controllers.`,
  ];
}

/** What decides a task's containers. A kept one is replaced when any of it changes. */
export interface DockerOptions extends Confinement {
  task: string;
  override: boolean;
  /** The most containers at once. With 0, the queue goes by the engine's size and what each run uses. */
  maxConcurrent: number;
  /** Somebody is waiting for the result, so the run goes to the front of the queue. */
  urgent?: boolean;
}
