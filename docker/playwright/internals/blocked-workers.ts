/**
 * Playwright times a test inside its worker, so no timeout ends one that blocks the thread, as an endless loop does.
 * Each worker therefore tells the reporter when its timeout is due, and the reporter ends one that has not noticed.
 */

import { steadyMs } from './steady-clock.ts';
import { timeoutManager } from './time-slots.ts';
import { onWorkerEvent } from './worker-events.ts';
import { type DueFrame, reportHook, sendToReporter } from './worker-frames.ts';

/** Counted one by one, so that a container which was paused gives its worker all of them afterwards. */
const GRACE_SECONDS = 8;

/** In a worker. */
export function announceTimeouts(): void {
  onWorkerEvent('testBegin', ({ testId: id }) => {
    const manager = timeoutManager();
    const update = manager?._updateTimeout?.bind(manager);
    reportHook('timeouts', update !== undefined);
    if (!manager || !update) return;
    let announcedAtMs = 0;
    manager._updateTimeout = (running) => {
      const { timeout, elapsed } = running.slot;
      const dueAtMs = timeout > 0 ? steadyMs() + timeout - elapsed : Number.MAX_SAFE_INTEGER;
      if (Math.abs(dueAtMs - announcedAtMs) > 1000) {
        sendToReporter({ type: 'due', id, pid: process.pid, inMs: dueAtMs - steadyMs(), timeoutMs: timeout });
        announcedAtMs = dueAtMs;
      }
      update(running);
    };
  });
}

/** In the reporter, for one attempt. */
export class WorkerWatchdog {
  /** The timeout that the worker had ignored, if it was ended for that. */
  ignoredTimeoutMs?: number;
  #timer?: NodeJS.Timeout;

  expect({ pid, inMs, timeoutMs }: DueFrame): void {
    this.stop();
    let secondsLeft = Math.ceil(inMs / 1000) + GRACE_SECONDS;
    this.#timer = setInterval(() => {
      if (--secondsLeft !== 0) return;
      try {
        process.kill(pid, 'SIGKILL');
        this.ignoredTimeoutMs = timeoutMs;
      } catch {
        // It has just ended by itself.
      }
    }, 1000).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
