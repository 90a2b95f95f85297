import { setTimeout as sleep } from 'node:timers/promises';

/** What `work` gives, or undefined if it fails or takes longer. A page can be stuck, or go, at any moment. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work.catch(() => undefined), sleep(ms, undefined, { ref: false })]);
}
