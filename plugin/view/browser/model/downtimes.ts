/** Pandora's scheduled downtimes, which its server starts and stops by its own clock. */
import { occurrences, type Period, type Recurrence, union } from '../../formats/periods.ts';
import type { Downtime } from './answers.ts';

/** In order. Those that overlap are joined under the name of the first. */
export function maintenanceIn(downtimes: readonly Downtime[], period: Period): (Period & { name: string })[] {
  return union(
    downtimes.flatMap((one) => periodsOf(one, period).map(({ from, to }) => ({ from, to, name: one.name }))),
  );
}

function periodsOf(downtime: Downtime, period: Period): Period[] {
  if (downtime.kind === 'once') return [downtime];
  try {
    return occurrences(recurrenceOf(downtime), period);
  } catch {
    // The server never starts a downtime that has no day, or an expression that it cannot read.
    return [];
  }
}

function recurrenceOf(downtime: Exclude<Downtime, { kind: 'once' }>): Recurrence {
  const { start, stop, zone } = downtime;
  if (downtime.kind === 'cron') return { start, stops: [stop], zone };
  const [from, to] = [start, stop].map((time) => time.split(':').reverse().join(' '));
  if (downtime.kind === 'weekly') {
    if (downtime.weekdays.length === 0) throw new Error('It has no day.');
    return { start: `${from} * * ${downtime.weekdays}`, stops: [`${to} * * *`], zone, overnight: stop < start };
  }
  const [first, last] = downtime.days;
  // A month may be too short to have the last day.
  const monthEnd = first <= last ? ['0 0 0 1 * *'] : [];
  if (first === last && stop <= start) return { start: `${from} ${first} * *`, stops: [`${to} * * *`], zone };
  return { start: `${from} ${first} * *`, stops: [`${to} ${last} * *`, ...monthEnd], zone, overnight: true };
}
