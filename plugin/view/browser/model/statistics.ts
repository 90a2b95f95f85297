import type { Period } from '../../formats/periods.ts';
import { type Run, stateOf } from './run.ts';

/** Of runs that passed: a failure's time says how long it waited, not how fast the site is. */
export interface Speed {
  medianMs?: number;
  p95Ms?: number;
}

export function speedOf(times: readonly (number | undefined)[]): Speed {
  const sorted = inOrder(times);
  return { medianMs: ranked(sorted, 50), p95Ms: ranked(sorted, 95) };
}

/** With no upper bound, since the runner's clock may be a little ahead of the console's. */
export function within(runs: readonly Run[], { from }: Period): Run[] {
  return runs.filter(({ at }) => at >= from);
}

export function passed(runs: readonly Run[]): Run[] {
  return runs.filter((run) => stateOf(run) === 'up');
}

/** Of the values that there are. By nearest rank, so it is always a value that was seen. */
export function percentile(values: readonly (number | undefined)[], rank: number): number | undefined {
  return ranked(inOrder(values), rank);
}

function inOrder(values: readonly (number | undefined)[]): Float64Array {
  return new Float64Array(values.filter((value) => value !== undefined)).sort();
}

function ranked(sorted: Float64Array, rank: number): number | undefined {
  return sorted[Math.ceil((sorted.length * rank) / 100) - 1];
}
