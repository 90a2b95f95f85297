/** Periods of time, and those that recur by a clock on the wall. */
import { Cron } from 'croner';

export const DAY_MS = 86_400_000;

/** From `from` up to `to`, in epoch milliseconds. */
export interface Period {
  from: number;
  to: number;
}

/** It begins whenever the cron expression `start` matches, and ends when one of `stops` next does. */
export interface Recurrence {
  start: string;
  stops: string[];
  zone: string;
  /** It ends on a later day than it begins, so a stop at the moment of the start does not count. */
  overnight?: boolean;
}

/** As Pandora reads an expression: the day of the month and that of the week must both match. */
export function cronOf(expression: string, zone?: string): Cron {
  return new Cron(expression, { timezone: zone, domAndDow: true, sloppyRanges: true });
}

/** Many transactions share one schedule, and looking up a zone is slow. */
const occurrencesByDays = new Map<string, Period[]>();

/** Those that touch the period, whole and in order. Throws if an expression or the zone cannot be read. */
export function occurrences(recurrence: Recurrence, period: Period): Period[] {
  const days = { from: Math.floor(period.from / DAY_MS) * DAY_MS, to: Math.ceil(period.to / DAY_MS) * DAY_MS };
  const key = JSON.stringify([recurrence, days]);
  const found = occurrencesByDays.get(key) ?? findOccurrences(recurrence, days);
  occurrencesByDays.set(key, found);
  return found.filter((occurrence) => overlapMs(occurrence, period) > 0);
}

function findOccurrences({ start, stops, zone, overnight }: Recurrence, period: Period): Period[] {
  const [starting, stopping] = [cronOf(start, zone), stops.map((stop) => cronOf(stop, zone))];
  const firstFrom = (cron: Cron, at: number): number => cron.nextRun(new Date(at - 1))?.getTime() ?? Infinity;
  const found: Period[] = [];
  // A day earlier than is needed, which leaves a change of the clock no doubt about the start before.
  const earlier = new Date(period.from - DAY_MS);
  let from = firstFrom(starting, (starting.previousRuns(1, earlier)[0] ?? earlier).getTime());
  while (from < period.to) {
    const after = overnight ? from + 1000 : from;
    const to = Math.min(...stopping.map((stop) => firstFrom(stop, after)));
    found.push({ from, to });
    from = to < period.to ? firstFrom(starting, Math.max(to, from + 1000)) : Infinity;
  }
  return found;
}

export function overlapMs(a: Period, b: Period): number {
  return Math.max(0, Math.min(a.to, b.to) - Math.max(a.from, b.from));
}

/** In order, with those that touch joined into the first of them. */
export function union<Part extends Period>(periods: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const period of periods.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && period.from <= last.to) last.to = Math.max(last.to, period.to);
    else if (period.from < period.to) joined.push({ ...period });
  }
  return joined;
}

/** What the periods leave of `whole`. */
export function gapsBetween(periods: readonly Period[], whole: Period): Period[] {
  const taken = union(periods);
  return [whole.from, ...taken.map(({ to }) => to)]
    .map((from, index) => ({
      from: Math.max(from, whole.from),
      to: Math.min(taken[index]?.from ?? whole.to, whole.to),
    }))
    .filter(({ from, to }) => from < to);
}
