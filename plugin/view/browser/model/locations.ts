import type { Period } from '../../formats/periods.ts';
import type { RecordedLocation, RunVerdict } from '../../formats/run-record.ts';
import { bucketsOf } from './buckets.ts';
import { type Run, stateOf } from './run.ts';
import { percentile } from './statistics.ts';

/** What one location saw over a range. */
export interface LocationHistory {
  name: string;
  passed: number;
  failed: number;
  /** The runs in which it was out. */
  faults: number;
  /** Of the runs that passed there. */
  medianMs?: number;
  p95Ms?: number;
  /** The same stretches of time for every location. */
  slots: Slot[];
}

export interface Slot extends Period {
  /** The worst that it saw, or else the slowest. Absent if it took no part. */
  notable?: LocationSample;
}

export interface LocationSample extends RecordedLocation, Pick<Run, 'at'> {}

const MOST_SLOTS = 60;
const WORST_FIRST: readonly RunVerdict[] = ['failed', 'not-run', 'fault', 'flaky', 'passed', 'skipped'];

/** In the order of the newest run, and then the locations that only older runs had. `runs` are oldest first. */
export function locationHistories(runs: readonly Run[], now: number): LocationHistory[] {
  const names = new Set(runs.toReversed().flatMap(({ locations = [] }) => locations.map(({ name }) => name)));
  const buckets = names.size > 0 ? bucketsOf(runs, [], now, MOST_SLOTS) : [];
  return [...names].map((name) => {
    const seenIn = (some: readonly Run[]): LocationSample[] =>
      some.flatMap(({ at, locations = [] }) =>
        locations.flatMap((seen) => (seen.name === name ? { ...seen, at } : [])),
      );
    const all = seenIn(runs);
    const times = all.filter((seen) => stateOf(seen) === 'up').map(({ ms }) => ms);
    return {
      name,
      passed: times.length,
      failed: all.filter((seen) => stateOf(seen) === 'down').length,
      faults: all.filter(({ verdict }) => verdict === 'fault').length,
      medianMs: percentile(times, 50),
      p95Ms: percentile(times, 95),
      slots: buckets.map(({ from, to, runs }) => ({ from, to, notable: seenIn(runs).sort(byNote)[0] })),
    };
  });
}

function byNote(a: LocationSample, b: LocationSample): number {
  return WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict) || (b.ms ?? 0) - (a.ms ?? 0);
}
