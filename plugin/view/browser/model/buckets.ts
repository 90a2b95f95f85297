import type { Period } from '../../formats/periods.ts';
import { type Run, stateOf } from './run.ts';
import { passed, percentile } from './statistics.ts';

/** One bar of the chart. */
export interface Bucket extends Period {
  runs: Run[];
  /** Each step's median over the runs that passed, and last that of the time outside them. Empty if none passed. */
  stack: number[];
  failed: Run[];
  faults: Run[];
}

const MINUTE_MS = 60_000;
const WIDTHS_MS = [0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 240, 360, 480, 720, 1440].map((n) => n * MINUTE_MS);

/** Cuts the time from the first run until `to` into at most about `most` even parts. `runs` are oldest first. */
export function bucketsOf(runs: readonly Run[], steps: readonly string[], to: number, most: number): Bucket[] {
  const first = runs[0]?.at;
  if (first === undefined) return [];
  const gaps = runs.slice(1).map(({ at }, index) => at - (runs[index]?.at ?? at));
  const leastMs = Math.max((to - first) / most, (percentile(gaps, 50) ?? 0) * 0.8);
  const width = WIDTHS_MS.find((ms) => ms >= leastMs) ?? 1440 * MINUTE_MS;

  const start = Math.floor(Math.min(first, to) / width) * width;
  const parts = Array.from({ length: Math.floor((to - start) / width) + 1 }, (): Run[] => []);
  for (const run of runs) (parts[Math.floor((run.at - start) / width)] ?? parts.at(-1))?.push(run);
  return parts.map((part, index) => ({
    from: start + index * width,
    to: start + (index + 1) * width,
    runs: part,
    stack: stackOf(passed(part), steps),
    failed: part.filter((run) => stateOf(run) === 'down'),
    faults: part.filter((run) => stateOf(run) === 'unmeasured'),
  }));
}

/** The run that someone who picks this bar most likely wants: the first that went wrong, or else the slowest. */
export function notableRun({ runs, failed, faults }: Bucket): Run | undefined {
  return failed[0] ?? faults[0] ?? runs.toSorted((a, b) => (b.ms ?? 0) - (a.ms ?? 0))[0];
}

function stackOf(runs: readonly Run[], steps: readonly string[]): number[] {
  if (runs.length === 0) return [];
  const median = (timeOf: (run: Run) => number | undefined): number => percentile(runs.map(timeOf), 50) ?? 0;
  const stepMs = ({ phases }: Run, step: string): number | undefined => phases?.find(({ name }) => name === step)?.ms;
  const restMs = (run: Run): number => steps.reduce((rest, step) => rest - (stepMs(run, step) ?? 0), run.ms ?? 0);
  return [...steps.map((step) => median((run) => stepMs(run, step))), Math.max(0, median(restMs))];
}
