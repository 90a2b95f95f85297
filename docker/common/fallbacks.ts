/** For work that may fail without that being an error. */
import { setTimeout as sleep } from 'node:timers/promises';

/** What `work` gives, or undefined if it fails or takes longer. A page can be stuck, or go, at any moment. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work.catch(() => undefined), sleep(ms, undefined, { ref: false })]);
}

/** What `work` returns, or `fallback` if it throws. */
export function tryOr<T, F>(work: () => T, fallback: F): T | F {
  try {
    return work();
  } catch {
    return fallback;
  }
}

/** The text with its `%20`-style escapes undone, or as it is if one of them is malformed. */
export function percentDecoded(text: string): string {
  return tryOr(() => decodeURIComponent(text), text);
}

/** Kills a process or, with a negative id, a group. It may have gone already. */
export function killIfAlive(pid: number): void {
  tryOr(() => process.kill(pid, 'SIGKILL'), false);
}
