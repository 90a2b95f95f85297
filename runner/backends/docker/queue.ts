/**
 * The engine's queue. A place stands for one core. A run takes two while it starts, and after that as much as it really
 * uses, so a test that only waits for its site keeps nobody out. A task that sets `max_concurrent` counts containers instead.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { sumOf } from '../../../docker/common/lists.ts';
import type { Frame } from '../../../docker/protocol/frames.ts';
import type { Session } from '../backend.ts';
import { type ListedContainer, runsAhead } from './classify-containers.ts';
import type { DockerOptions } from './confinement.ts';
import type { Engine, EngineInfo } from './engine.ts';
import type { RunLease } from './run-lease.ts';

/** Playwright's processes and the browser load side by side. Two starts on two cores lengthen each other's times. */
const START_PLACES = 2;

/** By then a run has started, even if no test has begun. From then on it takes one place at most, however busy it is. */
const SETTLED_SECONDS = 10;

/** The memory that is to stay available for the rest of the worker, and for each run that may yet start. */
const SPARE_MB = { worker: 1024, eachPlace: 512 };

type QueueOptions = Pick<DockerOptions, 'maxConcurrent' | 'urgent'>;

export function placesOf({ NCPU, MemTotal }: Pick<EngineInfo, 'NCPU' | 'MemTotal'>): number {
  return Math.max(1, Math.min(Math.max(2, NCPU), Math.floor(MemTotal / 1024 ** 3)));
}

/** How many runs must get out of the way before one more may start. It may start if that is 0 or less. */
export function turnsToWait(
  ahead: readonly ListedContainer[],
  places: number,
  { maxConcurrent, urgent }: QueueOptions,
): number {
  if (maxConcurrent) return (ahead.length + 1 - maxConcurrent) / maxConcurrent;
  const taken = sumOf(ahead, ({ share = START_PLACES }) => share);
  // Somebody is waiting for an urgent run, so it need not wait for another's start to end.
  const room = places - 1 + (urgent ? START_PLACES : 0);
  return (Math.round(taken * 10) / 10 - room) / Math.max(places, START_PLACES);
}

/**
 * Resolves once the run may start, first come, first served. From then on the lease shows how much of the engine it takes.
 *
 * A run claims a place first and counts afterwards, so of two that claim the last place at once at least one sees the
 * other and steps back. A new lease is a claim, which makes a quiet engine cost no request at all.
 */
export async function awaitPlace(
  engine: Engine,
  lease: RunLease,
  options: QueueOptions,
  session: Session,
): Promise<void> {
  const { signal } = session.deadline;
  const ahead = (): ListedContainer[] => runsAhead(lease.entries, lease.me);
  const isAlone = ahead().length === 0;
  const places = isAlone || options.maxConcurrent ? START_PLACES : placesOf(await engine.info(signal));
  // The run goes on even if the engine cannot be told.
  session.watch(shareMeter(places, (share) => void lease.setShare(share).catch(() => {})));
  if (isAlone) return;

  const turns = (): number => turnsToWait(ahead(), places, options);
  const beganAtMs = performance.now();
  try {
    while (turns() > 0) {
      await lease.setWaiting(true);
      do {
        // Those far back look seldom, so that a long queue does not load the engine that it is meant to spare.
        const pauseMs = Math.min(10_000, 200 + 750 * Math.max(0, turns() - 1));
        await sleep(pauseMs, undefined, { signal }).catch(() => {});
        await lease.look();
      } while (turns() > 0);
      await lease.setWaiting(false);
      await lease.look();
    }
  } finally {
    session.onQueued(Math.floor(performance.now() - beganAtMs));
  }
}

/** Follows a job's frames, and calls `publish` with the places that it takes whenever that has changed enough to matter. */
export function shareMeter(places: number, publish: (share: number) => void): (frame: Frame) => void {
  let [share, seconds, hasBegun] = [START_PLACES, 0, false];
  return (frame) => {
    hasBegun ||= frame.type === 'begin';
    if (frame.type !== 'alive' || !frame.load) return;
    const isSettled = ++seconds >= SETTLED_SECONDS;
    if (!hasBegun && !isSettled) return;
    const { cores = 1, freeMb } = frame.load;
    // A waiting browser still holds its memory. When that runs short, a run keeps the place that it has.
    const least = freeMb < SPARE_MB.worker + places * SPARE_MB.eachPlace ? Math.min(share, 1) : 0;
    const wanted = Math.min(Math.max(Math.floor(cores * 10) / 10, least), isSettled ? 1 : START_PLACES);
    // Each change costs the engine a request. A small one matters only if it frees a whole place, or the last of one.
    const frees = (wanted === 0 && share > 0) || (wanted <= 1 && share > 1);
    if (!frees && !(Math.abs(wanted - share) > 0.15 + share / 4)) return;
    share = wanted;
    publish(share);
  };
}
