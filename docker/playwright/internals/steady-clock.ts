/**
 * Playwright times steps with `Date.now()`, which a test can fake and NTP can step. This needs the worker's events to
 * carry those times, and a test's own time to be kept in `_timeoutManager._running.slot.elapsed`.
 */

import { runningTest } from './running-test.ts';
import { timeoutManager } from './time-slots.ts';
import { onWorkerEvent } from './worker-events.ts';
import { reportHook } from './worker-frames.ts';

/** Less than this, left in a test's time, is not worth a warning. */
const NOTICEABLE_MS = 1000;

/** Both are taken before any test code has run. */
export const realNow = Date.now;
const nanoseconds = process.hrtime.bigint;

export function steadyMs(): number {
  return Number(nanoseconds()) / 1e6;
}

/** The clock of one attempt at a test. It never goes back, and leaves out its pauses. */
class AttemptClock {
  #offsetMs = realNow() - steadyMs();
  readonly beganMs = Math.round(this.#offsetMs + steadyMs());
  #latestMs = 0;
  #pauses = 0;
  #pausedAtMs = 0;
  #pausedIn?: object;

  /** A step that `isPartOfPause`, as the call that closes a context is, must not carry the clock to the pause's end. */
  now(isPartOfPause = false): number {
    const atMs = isPartOfPause && this.#pauses > 0 ? this.#pausedAtMs : steadyMs();
    this.#latestMs = Math.max(this.#latestMs, Math.round(this.#offsetMs + atMs));
    return this.#latestMs;
  }

  /** To a tenth of a millisecond, so that what happens one after the other has two times. */
  elapsedMs(): number {
    const atMs = this.#pauses > 0 ? this.#pausedAtMs : steadyMs();
    return Math.max(0, Math.round((this.#offsetMs + atMs - this.beganMs) * 10) / 10);
  }

  pause(): void {
    if (this.#pauses++ > 0) return;
    this.#pausedAtMs = steadyMs();
    this.#pausedIn = timeoutManager()?._running;
  }

  resume(): void {
    if (--this.#pauses > 0) return;
    const pausedMs = steadyMs() - this.#pausedAtMs;
    const part = timeoutManager()?._running;
    // A hook or a body that has ended meanwhile did not wait for the pause.
    if (part !== this.#pausedIn) return;
    this.#offsetMs -= pausedMs;
    if (typeof part?.slot?.elapsed === 'number') part.slot.elapsed -= pausedMs;
    else if (pausedMs > NOTICEABLE_MS && runningTest()) reportHook('clock', false);
  }
}

let clock = new AttemptClock();

/** Puts the times of this worker's steps on a clock that nothing can step. */
export function keepSteadyTime(): void {
  onWorkerEvent('testBegin', (test) => {
    clock = new AttemptClock();
    reportHook('clock', timeoutManager() !== undefined);
    test.startWallTime = clock.beganMs;
  });
  onWorkerEvent('stepBegin', (step) => {
    step.wallTime = clock.now(step.category === 'pw:api');
  });
  onWorkerEvent('stepEnd', (step) => {
    step.wallTime = clock.now();
  });
}

/** The time since the running attempt began, on the clock of its steps. */
export function attemptMs(): number {
  return clock.elapsedMs();
}

/** The time until the returned function is called is ours, and counts for neither the running test nor its steps. */
export function pauseClock(): () => void {
  const paused = clock;
  paused.pause();
  return () => paused.resume();
}
