import { createContext, runInContext } from 'node:vm';
import { type Deadline, outOfTime } from '../../deadline.ts';
import { codeOf } from '../../fault.ts';

/**
 * Bounds synchronous work. A project's patterns can backtrack for years, and only a script's timeout can stop that.
 * The script is ours: no code of the project is run.
 */
export class TimeLimit {
  readonly #ms: number;
  readonly #context = createContext();

  constructor(ms: number) {
    this.#ms = ms;
  }

  /** The result of `work`, or nothing if it took too long. */
  run<T>(work: () => T): T | undefined {
    this.#context.work = work;
    try {
      return runInContext('work()', this.#context, { timeout: this.#ms }) as T;
    } catch (thrown) {
      if (codeOf(thrown) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
      throw thrown;
    }
  }
}

/** Runs synchronous work on a project's files, which the deadline's timer could not end. */
export function readWithin<T>(deadline: Deadline, work: () => T): T {
  const leftMs = deadline.remainingMs();
  const done = leftMs > 0 && new TimeLimit(leftMs).run(() => ({ result: work() }));
  if (!done) throw outOfTime(deadline.totalMs, ' while the project was being read');
  return done.result;
}
