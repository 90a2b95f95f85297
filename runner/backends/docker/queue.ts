import { setTimeout as sleep } from 'node:timers/promises';
import type { Session } from '../backend.ts';
import { runsAhead } from './classify-containers.ts';
import type { Engine } from './engine.ts';
import type { RunLease } from './run-lease.ts';

const BYTES_PER_RUN = 1024 ** 3;

/** More browsers than cores slow each other down, which shows as slow sites and, in the end, as timeouts. */
export function defaultConcurrency({ NCPU, MemTotal }: { NCPU: number; MemTotal: number }): number {
  return Math.max(1, Math.min(Math.max(2, NCPU), Math.floor(MemTotal / BYTES_PER_RUN)));
}

/**
 * Resolves once the lease has one of the engine's places, first come, first served. `maxConcurrent` 0 goes by the
 * engine's size.
 *
 * A run claims a place first and counts afterwards, so of two that claim the last place at once at least one sees the
 * other and steps back. A new lease is a claim, which makes a quiet engine cost no request at all.
 */
export async function awaitPlace(
  engine: Engine,
  lease: RunLease,
  maxConcurrent: number,
  { deadline, onQueued }: Session,
): Promise<void> {
  const ahead = (): number => runsAhead(lease.entries, lease.me);
  if (ahead() === 0) return;
  const places = maxConcurrent || defaultConcurrency(await engine.info(deadline.signal));
  const beganAtMs = performance.now();
  try {
    while (ahead() >= places) {
      await lease.setWaiting(true);
      do {
        // Those far back look seldom, so that a long queue does not load the engine that it is meant to spare.
        const pauseMs = Math.min(3000, 150 + (300 * (ahead() - places)) / places);
        await sleep(pauseMs, undefined, { signal: deadline.signal }).catch(() => {});
        await lease.look();
      } while (ahead() >= places);
      await lease.setWaiting(false);
      await lease.look();
    }
  } finally {
    onQueued(Math.floor(performance.now() - beganAtMs));
  }
}
