/** Which locations are out, and for how many runs they are tried last. Pure. */
import { explain, type Fault, type FaultKind } from '../fault.ts';
import type { Outage } from '../verdict/verdicts.ts';
import type { LocationResult } from './location.ts';

/** Faults that the same tests would meet anywhere. */
const OF_THE_RUN: readonly FaultKind[] = ['script', 'memory', 'deadline', 'interrupted'];

/** Faults that the next run's ping finds again if they last. */
const OF_THE_LINK: readonly FaultKind[] = ['ssh', 'engine'];

/** Any other shows only when a test is tried there, which may cost that test its run. So it is tried seldom. */
const RESTING_RUNS = 5;

/** The fault of a result, if the location is to blame for it. */
export function locationFault(result: LocationResult): Fault | undefined {
  const { fault } = result.verdicts;
  return fault && !OF_THE_RUN.includes(fault.kind) && !gaveWay(result) ? fault : undefined;
}

/** Whether an earlier run of the task is still measuring there. */
export function gaveWay({ verdicts, observations }: LocationResult): boolean {
  const queued = observations.jobs.some((job) => 'execution' in job && job.execution.queuedMs > 0);
  return verdicts.fault?.kind === 'busy' && !queued;
}

/** The locations in the order in which to try them. */
export function inTurn<T extends { name: string }>(list: readonly T[], outages: readonly Outage[]): T[] {
  const wasOut = ({ name }: T): number => Number(outages.some(({ location }) => location === name));
  return list.toSorted((a, b) => wasOut(a) - wasOut(b));
}

export function outagesAfter(
  names: readonly string[],
  results: readonly LocationResult[],
  before: readonly Outage[],
): Outage[] {
  return names.flatMap((location): Outage[] => {
    const own = results.filter((result) => result.location === location);
    for (const result of own) {
      const fault = locationFault(result);
      if (!fault) continue;
      const foundAgain = result.observations.fault !== undefined || OF_THE_LINK.includes(fault.kind);
      return [{ location, reason: explain(fault), runsLeft: foundAgain ? 1 : RESTING_RUNS }];
    }
    const earlier = own.length === 0 ? before.find((outage) => outage.location === location) : undefined;
    return earlier && earlier.runsLeft > 1 ? [{ ...earlier, runsLeft: earlier.runsLeft - 1 }] : [];
  });
}
