/** Needs `testInfo._timeoutManager`, through which Playwright runs and times a test's body, each hook and each fixture. */
import { runningTest } from './running-test.ts';

export interface TimeSlot {
  /** 0 for no limit. */
  timeout: number;
  elapsed: number;
}

/** A body, a hook, or the setting up or tearing down of a fixture. */
export interface Runnable {
  type: string;
  fixture?: object;
  slot?: TimeSlot;
}

export interface TimeoutManager {
  /** `beforeAll`, the teardown and some fixtures have a slot of their own. */
  _running?: { slot?: TimeSlot };
  withRunnable?(runnable: Runnable, work: () => unknown): unknown;
  /** Called as a runnable begins, and whenever its timeout changes. */
  _updateTimeout?(running: { slot: TimeSlot }): void;
}

/** That of the test which this worker is running. */
export function timeoutManager(): TimeoutManager | undefined {
  return (runningTest()?.info() as { _timeoutManager?: TimeoutManager } | undefined)?._timeoutManager;
}
