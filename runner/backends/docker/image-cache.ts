/**
 * What makes a run start sooner on an image that has no cache of ours: V8's bytecode for Playwright and our programs,
 * and the index of the fonts. It is made once for each image, in the background, in a volume that runs may only read.
 * All of it only saves time, so nothing here ever fails a run.
 */
import { createHash } from 'node:crypto';
import type { MountSettings } from 'dockerode';
import { CACHE_VOLUME, PREPARE_PROGRAM } from '../../../docker/protocol/image-cache.ts';
import { IMAGE_MODULES } from '../../image.ts';
import { folderOf } from '../../plan/job.ts';
import { program, programsDigest } from '../../plan/programs.ts';
import { archive } from '../archive.ts';
import { confined, JOB_DIR } from './confinement.ts';
import type { Engine } from './engine.ts';
import { hasExpired, LABEL, labelsFor } from './labels.ts';

/** It belongs to no task, and all of ours must name one. */
const OWNER = '(image cache)';

/** An image that is still in use then gets a new one. */
const VOLUME_LIFETIME_MS = 7 * 24 * 3_600_000;

const PREPARE_MS = 5 * 60_000;
const PREPARE_MEMORY_MB = 1024;

/** A quarter of a run's weight: it gives way to runs that are measuring, and still ends on a busy worker. */
const CPU_SHARES = 256;

/** Our own image has the cache built in. */
const HAS_OWN_CACHE = 'NODE_COMPILE_CACHE=/pandora/compile-cache';

export interface ImageCache {
  volume: string;
  imageId: string;
  /** It has been made, or is being made. */
  exists: boolean;
}

/** Finds an image's cache, if it calls for one, and removes every cache that has expired. */
export async function findCache(engine: Engine, image: string, signal: AbortSignal): Promise<ImageCache | undefined> {
  try {
    const [{ Id, Config }, volumes] = await Promise.all([engine.inspectImage(image, signal), sweep(engine, signal)]);
    if (Config.Env?.includes(HAS_OWN_CACHE)) return undefined;
    const volume = `pandora_playwright_cache_${createHash('sha256')
      .update(Id + programsDigest())
      .digest('hex')
      .slice(0, 16)}`;
    return { volume, imageId: Id, exists: volumes.includes(volume) };
  } catch {
    return undefined;
  }
}

/** The engine makes the volume if it is missing, so each mount carries the labels. */
export function mountOf({ volume }: ImageCache, access: 'read' | 'write'): MountSettings {
  const VolumeOptions = { Labels: volumeLabels() };
  return {
    Type: 'volume',
    Source: volume,
    Target: CACHE_VOLUME,
    ReadOnly: access === 'read',
    VolumeOptions,
  } as MountSettings;
}

/** Starts the container that fills the cache, and leaves it to end by itself. No code of a task's runs in it. */
export async function prepareCache(engine: Engine, cache: ImageCache, signal: AbortSignal): Promise<void> {
  const { warmUpJob } = await import('../../plan/warm-up.ts');
  const args = [`${JOB_DIR}/${PREPARE_PROGRAM}`, JOB_DIR];
  const { HostConfig, ...container } = confined(cache.imageId, args, {
    memoryLimitMb: PREPARE_MEMORY_MB,
    network: 'none',
  });
  const request = {
    ...container,
    // The engine gives a name to one container only, which settles a race between two runs.
    name: cache.volume,
    // A new volume is root's.
    User: '0',
    Labels: labelsFor(OWNER, 'cache', 2 * PREPARE_MS),
    HostConfig: { ...HostConfig, CpuShares: CPU_SHARES, Mounts: [mountOf(cache, 'write')] },
  };
  const folder = folderOf(warmUpJob(cache.imageId), () => ({
    nonce: '',
    budgetMs: PREPARE_MS,
    modules: IMAGE_MODULES,
  }));
  let id: string | undefined;
  try {
    // Podman would make it for the mount too, but without the labels.
    await engine.createVolume(cache.volume, volumeLabels(), signal);
    id = await engine.create(request, signal);
    await engine.put(id, '/', archive(JOB_DIR, [program(PREPARE_PROGRAM), ...folder]), signal);
    await engine.start(id, signal);
  } catch {
    if (id) await engine.remove(id, signal).catch(() => {});
  }
}

function volumeLabels(): Record<string, string> {
  return labelsFor(OWNER, 'cache', VOLUME_LIFETIME_MS);
}

/** Resolves with the names of the volumes that stay. The engine refuses to remove one that a container still uses. */
async function sweep(engine: Engine, signal: AbortSignal): Promise<string[]> {
  const staying = (await engine.listVolumes(LABEL.task, signal)).map(async ({ Name, Labels, CreatedAt }) => {
    if (!hasExpired(Labels, (Date.now() - Date.parse(CreatedAt)) / 1000)) return Name;
    return engine.removeVolume(Name, signal).then(
      () => [],
      () => Name,
    );
  });
  return (await Promise.all(staying)).flat();
}
