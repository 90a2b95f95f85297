/** Figures and times as the page words them. Times are in the browser's zone. */

export const NONE = '–';

const formatter = (options: Intl.DateTimeFormatOptions): ((at: number) => string) =>
  new Intl.DateTimeFormat('en-GB', options).format;

const DAY = { day: 'numeric', month: 'short' } as const;
const MINUTE = { hour: '2-digit', minute: '2-digit' } as const;

export const day = formatter(DAY);
export const clock = formatter(MINUTE);
export const clockSeconds = formatter({ ...MINUTE, second: '2-digit' });
export const dayAndClock = formatter({ ...DAY, ...MINUTE });
export const moment = formatter({ ...DAY, ...MINUTE, second: '2-digit' });
export const month = formatter({ month: 'long', year: 'numeric' });
export const fullMoment = formatter({ dateStyle: 'medium', timeStyle: 'long' });

/** As `2027-01-31T08:00`, which is what a date field holds. */
export function localTime(at: number): string {
  return Number.isNaN(at) ? '' : new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** How long a test or a step took. */
export function duration(ms: number | undefined): string {
  if (ms === undefined) return NONE;
  if (ms < 999.5) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  return `${(ms / 1000).toFixed(ms < 9995 ? 2 : 1)} s`;
}

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

/** How long a state lasted, in its two largest units. */
export function span(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const parts = UNITS.map(([unit, size], index) => ({
    unit,
    amount: Math.floor((seconds % (UNITS[index - 1]?.[1] ?? Number.POSITIVE_INFINITY)) / size),
  }));
  const first = parts.findIndex(({ amount }) => amount > 0);
  const shown = parts.slice(first, first + (seconds < 600 || seconds >= 3600 ? 2 : 1));
  const words = shown.flatMap(({ amount, unit }) => (amount > 0 ? [`${amount} ${unit}`] : []));
  return words.join(' ') || '0 s';
}

/** Rounded down, so that 100% means no time down at all. */
export function percent(share: number | undefined, decimals = 2): string {
  if (share === undefined) return NONE;
  const whole = 100 * 10 ** decimals;
  const parts = Math.min(Math.floor(share * whole + 1e-6), share < 1 ? whole - 1 : whole);
  return `${((parts / whole) * 100).toFixed(parts % whole === 0 ? 0 : decimals)}%`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-GB')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** A module's value. Pandora pads a number to five decimals. */
export function reading({ value, unit = '' }: { value: string; unit?: string }): string {
  return `${/^-?\d+\.\d{5}$/.test(value) ? Number(value) : value} ${unit}`.trim();
}

export function bytes(amount: number): string {
  if (amount < 1000) return `${amount} B`;
  return amount < 999_500 ? `${Math.round(amount / 1000)} kB` : `${(amount / 1e6).toFixed(1)} MB`;
}
