import { sumOf } from '../../../../docker/common/lists.ts';
import type { Period } from '../../formats/periods.ts';
import { type Run, stateOf } from './run.ts';

/** Of runs that passed: a failure's time says how long it waited, not how fast the site is. */
export interface Speed {
  medianMs?: number;
  p95Ms?: number;
}

type TimeCount = [ms: number, runs: number];

/** By nearest rank. `counted` are further times, each with how many runs took it. */
export function speedOf(times: readonly (number | undefined)[], counted: readonly TimeCount[] = []): Speed {
  const all = [...counted, ...times.filter((ms) => ms !== undefined).map((ms): TimeCount => [ms, 1])];
  all.sort(([a], [b]) => a - b);
  const total = sumOf(all, ([, runs]) => runs);
  const at = (rank: number): number | undefined => {
    let left = Math.ceil((total * rank) / 100);
    for (const [ms, runs] of all) {
      left -= runs;
      if (left <= 0) return ms;
    }
    return undefined;
  };
  return { medianMs: at(50), p95Ms: at(95) };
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
  const sorted = new Float64Array(values.filter((value) => value !== undefined)).sort();
  return sorted[Math.ceil((sorted.length * rank) / 100) - 1];
}
