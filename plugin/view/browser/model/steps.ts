import { sum } from '../../../../docker/common/lists.ts';
import type { Run } from './run.ts';
import { passed, percentile, type Speed, speedOf } from './statistics.ts';

/** One step's times over the runs that passed. */
export interface StepTimes extends Speed {
  name: string;
  /** Oldest first. */
  times: number[];
  /** Absent if there are too few runs to tell. */
  trend?: Trend;
}

/** A change has the step's medians before it and now, and the first run after it. */
export type Trend = { direction: 'steady' } | { direction: Change; fromMs: number; toMs: number; since: number };

type Change = 'slower' | 'faster';

interface Timing {
  at: number;
  ms: number;
}

const MIN_RUNS_FOR_TREND = 6;
const MIN_RUNS_AT_A_LEVEL = 5;

/** Smaller changes are within what a browser varies by from run to run. */
const NOTABLE = { ratio: 1.2, ms: 100 };

/** In the order of the newest run, and then the steps that only older runs had. `earlier` runs serve only the trend. */
export function stepTimes(runs: readonly Run[], earlier: readonly Run[] = []): StepTimes[] {
  const before = timingsByStep(earlier);
  return [...timingsByStep(runs)].map(([name, timings]) => {
    const times = timings.map(({ ms }) => ms);
    return { name, times, ...speedOf(times), trend: trendOf([...(before.get(name) ?? []), ...timings]) };
  });
}

function timingsByStep(runs: readonly Run[]): Map<string, Timing[]> {
  const steps = new Map<string, Timing[]>();
  for (const { at, phases = [] } of passed(runs).reverse()) {
    for (const { name, ms } of phases) {
      if (ms === undefined) continue;
      if (!steps.has(name)) steps.set(name, []);
      steps.get(name)?.push({ at, ms });
    }
  }
  for (const timings of steps.values()) timings.reverse();
  return steps;
}

/** Compares the present level with the first, so a change that was undone again is none. */
function trendOf(timings: readonly Timing[]): Trend | undefined {
  if (timings.length < MIN_RUNS_FOR_TREND) return undefined;
  const levels = levelsIn(timings, Math.min(MIN_RUNS_AT_A_LEVEL, Math.floor(timings.length / 3)));
  const medians = levels.map(medianOf);
  const [fromMs = 0, toMs = 0] = [medians[0], medians.at(-1)];
  const direction = changeOf(fromMs, toMs);
  if (!direction) return { direction: 'steady' };
  const first = medians.findLastIndex((ms) => changeOf(fromMs, ms) !== direction) + 1;
  return { direction, fromMs, toMs, since: levels[first]?.[0]?.at ?? 0 };
}

/** Cuts the runs where their times differ most before and after, if that is notable, and then cuts the rest again. */
function levelsIn(timings: readonly Timing[], fewest: number): (readonly Timing[])[] {
  // Each is the middle of three neighbours, so that a single slow run moves no cut.
  const logs = timings.map(({ ms }, index) => {
    const [a, b] = [timings[index - 1]?.ms ?? ms, timings[index + 1]?.ms ?? ms];
    return Math.log1p(Math.max(Math.min(a, b), Math.min(Math.max(a, b), ms)));
  });
  const mean = sum(logs) / logs.length;
  let [cut, best, drift] = [0, 0, 0];
  logs.forEach((log, index) => {
    const score = drift ** 2 / (index * (logs.length - index));
    if (index >= fewest && index <= logs.length - fewest && score > best) [cut, best] = [index, score];
    drift += log - mean;
  });
  const [before, after] = [timings.slice(0, cut), timings.slice(cut)];
  return cut > 0 && changeOf(medianOf(before), medianOf(after)) ? [before, ...levelsIn(after, fewest)] : [timings];
}

function medianOf(timings: readonly Timing[]): number {
  const times = timings.map(({ ms }) => ms);
  return percentile(times, 50) ?? 0;
}

function changeOf(fromMs: number, toMs: number): Change | undefined {
  const exceeds = (a: number, b: number): boolean => a >= b * NOTABLE.ratio && a - b >= NOTABLE.ms;
  return exceeds(toMs, fromMs) ? 'slower' : exceeds(fromMs, toMs) ? 'faster' : undefined;
}
