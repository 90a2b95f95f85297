import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closedPeriods, nextOpening, normalHours } from '../../../plugin/view/formats/active-hours.ts';
import { holds } from '../../support/property.ts';

test('lines are read as people type them', () => {
  const typed =
    '\ufeff# Office\r\n  monday – Friday  8:00 - 18:00\tEurope/Madrid\r\n\r\nSat, Sun 22:00-02:00 # late\n00:00-24:00 UTC';
  expect(normalHours(typed, 'America/Port-au-Prince').split('\n')).toEqual([
    'monday-Friday 8:00-18:00 Europe/Madrid',
    'Sat,Sun 22:00-02:00 America/Port-au-Prince',
    '00:00-24:00 UTC',
  ]);
});

test.each([
  ['Mon-Fri 8-18', 'not in the form'],
  ['Lun-Vie 08:00-18:00', '"Lun" is not a day'],
  ['Mon-Wed-Fri 08:00-18:00', 'not a range of days'],
  ['Mon 08:00-25:00', 'from 00:00 to 24:00'],
  ['Mon 08:00-08:00', 'ends when it begins'],
  ['Mon 08:00-18:00 Europe/Madird', '"Europe/Madird" is not a time zone'],
])('%s is refused, and quoted', (line, reason) => {
  expect(() => normalHours(`Sun 01:00-02:00\n${line}`, 'UTC')).toThrow(new RegExp(`"${line}".*${reason}`));
});

test.each([
  ['Mon-Fri 08:00-18:00', '2027-03-26T17:00Z', '2027-03-29T06:00Z'],
  ['Mon-Fri 08:00-18:00', '2027-03-26T16:59Z', '2027-03-26T16:59Z'],
  ['Fri 22:00-06:00', '2027-01-09T04:59Z', '2027-01-09T04:59Z'],
  ['Fri 22:00-06:00', '2027-01-09T05:00Z', '2027-01-15T21:00Z'],
  // The clock skips this half hour, and repeats it in October.
  ['Sun 02:15-02:45', '2027-03-27T12:00Z', '2027-04-04T00:15Z'],
  ['Sun 02:15-02:45', '2027-10-30T12:00Z', '2027-10-31T00:15Z'],
])('%s in Madrid, at %s, next holds at %s', (hours, at, opening) => {
  expect(nextOpening(`${hours} Europe/Madrid`, Date.parse(at))).toBe(Date.parse(opening));
});

test('the hours hold exactly while the clock on the wall is within them, also when it changes', () => {
  const DAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
  const HALF_HOUR = 1_800_000;
  const clocks = ['Europe/Madrid', 'America/Santiago', 'Australia/Lord_Howe', 'America/New_York'].map((timeZone) => {
    const { format } = new Intl.DateTimeFormat('en-GB', {
      timeZone,
      weekday: 'short',
      hour: '2-digit',
      minute: '2-digit',
    });
    // The half hours of the week, counted from Sunday, that the clock shows around its changes.
    const weeks = ['2027-03-12', '2027-03-26', '2027-04-02', '2027-09-03', '2027-10-01', '2027-10-29'].map((day) => {
      const times = Array.from({ length: 4 * 48 }, (_, index) => Date.parse(day) + index * HALF_HOUR);
      return times.map((at) => {
        const [weekday = '', hour, minute] = format(at).split(/[ ,:]+/);
        return { at, slot: DAYS.indexOf(weekday) * 48 + Number(hour) * 2 + Number(minute) / 30 };
      });
    });
    return { timeZone, weeks };
  });
  const time = (slot: number) => `${Math.floor(slot / 2)}:${slot % 2 ? 30 : '00'}`;
  return holds(
    fc.property(
      fc.constantFrom(...clocks),
      fc.nat(5),
      fc.nat(6),
      fc.nat(6),
      fc.nat(47),
      fc.nat(46),
      (clock, week, first, days, from, more) => {
        const hours = `${DAYS[first]}-${DAYS[(first + days) % 7]} ${time(from)}-${time((from + more + 1) % 48)} ${clock.timeZone}`;
        const moments = clock.weeks[week] ?? [];
        const closed = closedPeriods(hours, { from: moments[0]?.at ?? 0, to: (moments.at(-1)?.at ?? 0) + 1 });
        // A time that the clock repeats counts the first time, so the repeat may go either way.
        for (const { at, slot } of moments.filter(
          (moment) => moments.find(({ slot }) => slot === moment.slot) === moment,
        )) {
          const sinceFirst = (slot - first * 48 - from + 2 * 336) % 336;
          const isOpen = Math.floor(sinceFirst / 48) <= days && sinceFirst % 48 <= more;
          expect(
            !closed.some((period) => period.from <= at && at < period.to),
            `${hours} at ${new Date(at).toISOString()}`,
          ).toBe(isOpen);
        }
      },
    ),
    100,
  );
});
