import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../../runner/backends/docker/engine.ts';
import { Fault } from '../../runner/fault.ts';
import { ownerIsAlive, ownerOf } from '../../runner/owner.ts';
import type { Scope } from '../../runner/scope.ts';
import { startInBackground } from '../background.ts';
import type { StateStore } from '../state/store.ts';
import type { WorkerAccess } from './open-link.ts';
import { PULL, PULL_COMMAND, type PullOrder, type PullRecord } from './pull-record.ts';

const LOOK_AGAIN_MS = 250;

/**
 * Joins the pull of an image, or begins it, and waits for as long as the run may. An engine gives a pull up when its
 * client leaves, and a browser's image takes longer than a run: so the client is a process that outlives this one.
 */
export async function awaitPull(
  engine: Engine,
  image: string,
  access: WorkerAccess,
  state: StateStore,
  { deadline, trace, announce }: Scope,
): Promise<void> {
  const place = access.worker.ssh ? `${engine.name}:${access.worker.ssh.port}` : process.env.DOCKER_HOST;
  const key = createHash('md5').update(`${place}\n${image}`).digest('hex');
  const earlier = await state.read(PULL, key);
  const isPulling =
    earlier && !earlier.failure && ownerIsAlive(earlier.owner)
      ? (): boolean => ownerIsAlive(earlier.owner) === true
      : await begin({ ...access, image, key }, state);
  for (const say of [trace, announce]) say?.(`Pulling ${image} to ${engine.name}`);

  const { signal } = deadline;
  while (isPulling() && !signal.aborted) await sleep(LOOK_AGAIN_MS, undefined, { signal }).catch(() => {});
  const record = await state.read(PULL, key);
  if (signal.aborted && signal.reason.kind === 'deadline' && !record?.failure)
    throw goesOn(`Image ${image} is still being pulled to ${engine.name}`, record?.progress, earlier?.failure);
  if (!record?.failure && (await engine.hasImage(image, signal))) return;
  const { message, remedy } = record?.failure ?? {
    message: `The pull of ${image} to ${engine.name} ended without the image.`,
    remedy: `The next run tries again. To see why, run there: ${engine.product.toLowerCase()} pull ${image}`,
  };
  throw new Fault('image', message, { remedy });
}

/** Resolves to a function that says whether the process still lives. */
async function begin(order: PullOrder, state: StateStore): Promise<() => boolean> {
  const child = startInBackground([PULL_COMMAND], ['pipe', 'ignore', 'ignore']);
  await once(child, 'spawn');
  child.unref();
  await state.write(PULL, order.key, { owner: ownerOf(Number(child.pid)) });
  await new Promise((sent) => child.stdin?.on('error', sent).end(JSON.stringify(order), () => sent(undefined)));
  return () => child.exitCode === null && child.signalCode === null;
}

function goesOn(pulling: string, progress: PullRecord['progress'], failure: PullRecord['failure']): Fault {
  const soFar = progress?.layers
    ? `${progress.downloadedLayers} of ${progress.layers} layers, ${Math.round(progress.bytes / 1e6)} MB so far`
    : 'the registry has sent nothing yet';
  const before = failure ? ` It is a new attempt. ${failure.message}` : '';
  return new Fault('image', `${pulling}: ${soFar}. The pull goes on.${before}`, {
    remedy: failure?.remedy ?? 'The first run after it has ended will measure.',
  });
}
