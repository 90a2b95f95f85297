/**
 * Playwright fails whichever test is running with any error that nobody catches, whoever left it behind. This needs its
 * listeners for those errors to be in place before the config loads, and Node to tell them in which body one began.
 */
import { AsyncLocalStorage } from 'node:async_hooks';
import { inspect } from 'node:util';
import { placeIn } from './callers.ts';
import { isFromClosedPage, isFromClosedRoute } from './messages.ts';
import { timeoutManager } from './time-slots.ts';
import { onWorkerEvent } from './worker-events.ts';
import { reportHook, sendToReporter } from './worker-frames.ts';

/** Gives each uncaught error to the test that it came from, and drops those that only say that a page has closed. */
export function separateStrayErrors(): void {
  /** The id of the test in whose body the running code began. Hooks, fixtures and a page's callbacks have none. */
  const bodies = new AsyncLocalStorage<string>();
  let running: string | undefined;
  process.on('exit', () => bodies.disable());

  const isStray = (thrown: unknown): boolean => {
    const { message, stack } = thrown instanceof Error ? thrown : { message: inspect(thrown), stack: '' };
    const owner = bodies.getStore();
    if (isFromClosedRoute(message)) return true;
    if (owner === undefined) return isFromClosedPage(message);
    if (owner === running) return false;
    sendToReporter({ type: 'stray', id: owner, message, location: placeIn(stack) });
    return true;
  };
  const heard = ['unhandledRejection', 'uncaughtException'].map((event) => {
    const listeners = process.listeners(event as 'uncaughtException') as ((...args: unknown[]) => void)[];
    if (listeners.length === 0) return false;
    process.removeAllListeners(event).on(event, (...args: unknown[]) => {
      if (!isStray(args[0])) for (const listener of listeners) listener(...args);
    });
    return true;
  });

  onWorkerEvent('testBegin', ({ testId }) => {
    running = testId;
    const manager = timeoutManager();
    const run = manager?.withRunnable?.bind(manager);
    reportHook('strayErrors', run !== undefined && !heard.includes(false));
    if (!manager || !run) return;
    manager.withRunnable = (runnable, work) => {
      const isBody = runnable.type === 'test' && !runnable.fixture && !runnable.slot;
      return run(runnable, isBody ? () => bodies.run(testId, work) : work);
    };
  });
  onWorkerEvent('testEnd', () => {
    running = undefined;
  });
}
