/**
 * Needs to know a race's caller, to tell a test's own `Promise.race` from the many that Playwright runs. Without that
 * every race counts, so a missing `await` may go unseen, but no race is taken for one.
 */
import { callingFile } from './callers.ts';

const NOT_THE_TEST = /^node:|\/playwright(?:-core)?\/lib\/|\/lib\/node_modules\/[\w-]+\.cjs$/;

type Combinator = (this: PromiseConstructor, values: Iterable<unknown>) => Promise<unknown>;

/** Counts what the races of a test's own code have left running. */
export class Races {
  #pending = new Set<unknown>();
  readonly #members = new WeakMap<object, unknown[]>();

  constructor() {
    for (const name of ['race', 'any'] as const) {
      intercept(name, (entrants, _winner, caller) => {
        if (NOT_THE_TEST.test(callingFile(caller))) return;
        const pending = this.#pending;
        for (const entrant of entrants.flatMap((entrant) => this.#leavesOf(entrant))) {
          const settled = (): boolean => pending.delete(entrant);
          pending.add(entrant);
          // Only a real promise: another thenable may start its work anew for each listener.
          if (entrant instanceof Promise) entrant.then(settled, settled);
        }
      });
    }
    intercept('all', (members, all) => this.#members.set(all, members));
  }

  get losers(): number {
    return this.#pending.size;
  }

  forget(): void {
    this.#pending = new Set();
  }

  #leavesOf(entrant: unknown): unknown[] {
    if (Object(entrant) !== entrant) return [];
    return this.#members.get(entrant as object)?.flatMap((member) => this.#leavesOf(member)) ?? [entrant];
  }
}

function intercept(
  name: 'race' | 'any' | 'all',
  see: (values: unknown[], result: Promise<unknown>, caller: Combinator) => void,
): void {
  const original = Promise[name] as Combinator;
  const patched: Combinator = function (values) {
    const result = original.call(this, values);
    if (Array.isArray(values)) see(values, result, patched);
    return result;
  };
  Promise[name] = patched as never;
}
