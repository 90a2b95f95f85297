/**
 * Playwright has no reporter until the config has loaded. Needs it to hand what the config threw to `console.error`, and
 * then to exit. Otherwise only the exit code is known.
 */
import { format } from 'node:util';
import type { TestError } from '@playwright/test/reporter';
import { emit } from '../channel.ts';
import { failureOf, reportedError } from '../reported-error.ts';
import { placeIn } from './callers.ts';

/** Reports an error if the main process ends before the returned function is called, once the config has loaded. */
export function watchConfigLoading(): () => void {
  const { error: print } = console;
  let said: unknown[] | undefined;
  const note = (thrown: unknown): void => {
    said = [thrown];
  };
  const report = (code: number): void => {
    const error = errorOf(said, code);
    emit({ type: 'error', error: reportedError(error), failure: failureOf([error], false, 0) });
  };
  const noting = (...values: unknown[]): void => {
    said = values;
    print(...values);
  };
  console.error = noting;
  process.on('uncaughtExceptionMonitor', note).on('exit', report);
  return () => {
    // biome-ignore lint/suspicious/noConsole: The config may have put a function of its own there, which stays.
    if (console.error === noting) console.error = print;
    process.off('uncaughtExceptionMonitor', note).off('exit', report);
  };
}

function errorOf(said: unknown[] | undefined, code: number): TestError {
  const thrown = said?.find((value) => value instanceof Error);
  if (!thrown) return { message: `The config exited with code ${code}${said ? `: ${format(...said)}` : '.'}` };
  const place = placeIn(thrown.stack);
  return {
    message: String(thrown),
    location: place && { ...place, column: 0 },
    cause: thrown.cause instanceof Error ? { message: String(thrown.cause) } : undefined,
  };
}
