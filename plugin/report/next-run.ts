/** When a task is next due, which its cron and its active hours can put off far beyond its interval. */
import type { Schedule } from '../task/schedule.ts';
import { closedPeriods, nextOpening } from '../view/formats/active-hours.ts';
import { cronOf } from '../view/formats/periods.ts';
import { overdueAt } from '../view/formats/run-record.ts';

/** How long a run's results hold. */
export interface Validity {
  /** Epoch milliseconds. */
  until: number;
  /** What Pandora is told, so that it calls no module unknown before then. It allows two intervals. */
  intervalSeconds: number;
}

/** A cron and hours that never meet must not keep a run from ending. */
const MAX_TRIES = 50;

/** `ms` is how long the run took, which the next is likely to take too. */
export function validityOf(at: number, ms: number, schedule: Schedule, hours?: string): Validity {
  const { intervalSeconds, cron } = schedule;
  const overdueFrom = (due: number): number => overdueAt({ at: due, ms }, intervalSeconds);
  const firstFrom = (opening: number): number => Math.max(opening, nextMatch(cron, opening - 1));
  let due = nextMatch(cron, at);
  for (let tries = 0; hours && cron && tries < MAX_TRIES && nextOpening(hours, due) > due; tries++) {
    due = firstFrom(nextOpening(hours, due));
  }
  // The start that is due may come too late for today's hours.
  const closing = hours && closedPeriods(hours, { from: due, to: overdueFrom(due) }).at(-1);
  if (hours && closing) due = firstFrom(nextOpening(hours, closing.from));
  return { until: overdueFrom(due), intervalSeconds: intervalSeconds + Math.ceil((due - at) / 2000) };
}

/** The server's own zone is the one that Pandora reads a cron in. */
function nextMatch(cron: string | undefined, after: number): number {
  try {
    return (cron && cronOf(cron).nextRun(new Date(after))?.getTime()) || after;
  } catch {
    // A cron that cannot be read leaves the interval to go by.
    return after;
  }
}
