/**
 * Playwright fails whichever test is running with any error that nobody catches, whoever left it behind. This needs its
 * listeners for those errors to be in place before the config loads, its client to call every callback of a page from
 * `_connection.dispatch`, and Node to tell those listeners for which test the failing code was started.
 */
import { AsyncLocalStorage } from 'node:async_hooks';
import { inspect } from 'node:util';
import { placeIn } from './callers.ts';
import { isFromClosedPage } from './messages.ts';
import { runningPlaywright } from './running-test.ts';
import { timeoutManager } from './time-slots.ts';
import { onWorkerEvent } from './worker-events.ts';
import { reportHook, sendToReporter } from './worker-frames.ts';

/** The test that some code was started for: by its body, or as a callback of one of its pages. */
interface Origin {
  id: string;
  isCallback: boolean;
}

interface Connection {
  dispatch?(message: unknown): void;
}

const origins = new AsyncLocalStorage<Origin>();
let running: string | undefined;

/** Whether the code that runs now was left behind by an earlier test. */
export function isFromEarlierTest(): boolean {
  return (origins.getStore()?.id ?? running) !== running;
}

/** Gives each uncaught error to the test that it came from, and drops a callback's that only says that its page is gone. */
export function separateStrayErrors(): void {
  const connection = runningPlaywright<{ _connection?: Connection }>('playwright-core')?._connection ?? {};
  const dispatch = connection.dispatch?.bind(connection);
  connection.dispatch = (message) =>
    running ? origins.run({ id: running, isCallback: true }, () => dispatch?.(message)) : dispatch?.(message);
  // A kept worker announces an exit after each run.
  process.on('exit', () => {
    Reflect.deleteProperty(connection, 'dispatch');
    origins.disable();
  });

  const isStray = (thrown: unknown): boolean => {
    const { message, stack } = thrown instanceof Error ? thrown : { message: inspect(thrown), stack: '' };
    const { id, isCallback = true } = origins.getStore() ?? {};
    if (isCallback && isFromClosedPage(message)) return true;
    if (id === undefined || id === running) return false;
    sendToReporter({ type: 'stray', id, message, location: placeIn(stack) });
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
    reportHook('strayErrors', run !== undefined && dispatch !== undefined && !heard.includes(false));
    if (!manager || !run) return;
    manager.withRunnable = (runnable, work) => {
      const isBody = runnable.type === 'test' && !runnable.fixture && !runnable.slot;
      return run(runnable, isBody ? () => origins.run({ id: testId, isCallback: false }, work) : work);
    };
  });
  onWorkerEvent('testEnd', () => {
    running = undefined;
  });
}
