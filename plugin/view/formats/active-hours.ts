/** The `active_hours` setting: lines such as `Mon-Fri 08:00-18:00 Europe/Madrid`. Run records carry it too. */
import { DAY_MS, gapsBetween, occurrences, type Period, type Recurrence } from './periods.ts';

const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const TIME = String.raw`(\d\d?):([0-5]\d)`;
const LINE = new RegExp(String.raw`^(?:([a-z,-]+) )?${TIME}-${TIME}(?: (\S+))?$`, 'i');
/** Every run record has to hold them. */
const MAX_LENGTH = 1000;
const DAY_MINUTES = 24 * 60;

/** The lines, each in its plain form and with its zone. Throws an error that quotes the first that cannot be read. */
export function normalHours(typed: string, defaultZone: string): string {
  const lines = typed.split(/\r\n?|\n/).map((line) => line.replace(/#.*/, '').trim());
  const normal = (line: string): string => {
    const plain = line
      .replace(/\s*\p{Pd}\s*/gu, '-')
      .replace(/\s*,\s*/g, ',')
      .replace(/\s+/g, ' ');
    const zoned = /:\d\d$/.test(plain) ? `${plain} ${defaultZone}` : plain;
    try {
      recurrenceOf(zoned);
      return zoned;
    } catch (thrown) {
      throw new Error(`The line "${line}" of the active hours cannot be read: ${(thrown as Error).message}`);
    }
  };
  const hours = lines.filter(Boolean).map(normal).join('\n');
  if (hours.length > MAX_LENGTH) throw new Error(`The active hours are longer than ${MAX_LENGTH} characters.`);
  return hours;
}

/** The parts of the period that lie outside the hours, which are as `normalHours` returns them. */
export function closedPeriods(hours: string, period: Period): Period[] {
  const open = hours.split('\n').flatMap((line) => occurrences(recurrenceOf(line), period));
  return gapsBetween(open, period);
}

/** `at` itself if it lies within the hours. */
export function nextOpening(hours: string, at: number): number {
  const [closed] = closedPeriods(hours, { from: at, to: at + 15 * DAY_MS });
  return closed?.from === at ? closed.to : at;
}

function recurrenceOf(line: string): Recurrence {
  const match = LINE.exec(line);
  if (!match) throw new Error('it is not in the form "Mon-Fri 08:00-18:00 Europe/Madrid".');
  const [, days = 'sun-sat', fromHour, fromMinute, toHour, toMinute, zone = ''] = match;
  const [from, to] = [Number(fromHour) * 60 + Number(fromMinute), Number(toHour) * 60 + Number(toMinute)];
  if (from >= DAY_MINUTES || to > DAY_MINUTES) throw new Error('a day runs from 00:00 to 24:00.');
  if (from === to) throw new Error('it ends when it begins. A whole day is 00:00-24:00.');
  const cronTime = (minutes: number): string => `${minutes % 60} ${Math.floor(minutes / 60) % 24}`;
  return {
    start: `${cronTime(from)} * * ${days.split(',').flatMap(weekdaysIn)}`,
    stops: [`${cronTime(to)} * * *`],
    zone: checkedZone(zone),
    overnight: to < from || to === DAY_MINUTES,
  };
}

/** A range may pass Sunday, as `Fri-Mon` does. */
function weekdaysIn(range: string): number[] {
  const [first = 0, last = first, ...more] = range.split('-').map((name) => {
    const day = DAYS.findIndex((full) => name.length >= 3 && full.startsWith(name.toLowerCase()));
    if (day < 0) throw new Error(`"${name}" is not a day from Mon to Sun.`);
    return day;
  });
  if (more.length > 0) throw new Error(`"${range}" is not a range of days. Put commas between single days.`);
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7);
}

const knownZones = new Set<string>();

function checkedZone(timeZone: string): string {
  try {
    if (!knownZones.has(timeZone)) new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    throw new Error(`"${timeZone}" is not a time zone such as Europe/Madrid or UTC.`);
  }
  knownZones.add(timeZone);
  return timeZone;
}
