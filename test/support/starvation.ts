/**
 * Beside other test files a container can be starved of CPU, and the product then rightly withholds its times or its
 * verdict. That is the only reason for which a test is tried again: any other failure may be a race of our own.
 */
import { afterEach, beforeEach } from 'vitest';
import { TRY_AGAIN } from './stalls.ts';

declare global {
  /** Set by each run whose output says that it was starved. Modules are loaded anew for each file, so it is a global. */
  var wasStarved: boolean | undefined;
}

beforeEach(() => {
  globalThis.wasStarved = false;
});

afterEach(({ task }) => {
  if (task.result?.state === 'fail' && globalThis.wasStarved) throw new Error(TRY_AGAIN);
});
