/** The report: each transaction's figures for a month or any other period. */

import { sumOf } from '../../../../docker/common/lists.ts';
import { DAY_MS, type Period } from '../../formats/periods.ts';
import { timesIn } from '../../formats/timeline-file.ts';
import { localTime, percent } from '../format.ts';
import type { Summary } from './answers.ts';
import { briefHistory } from './history.ts';
import { passed, type Speed, speedOf } from './statistics.ts';
import { availabilityOf, type Incident, incidentsIn, type State, type Tally, tally } from './timeline.ts';
import { type Transaction, transactionOf } from './transaction.ts';

export interface Figures extends Transaction, Speed {
  spent: Tally;
  incidents: Incident[];
}

/** What the figures are held against. */
export interface ReportTerms {
  /** A share, such as 0.999. */
  target: number;
  /** Pandora's SLA reports count so. */
  maintenanceIsUp: boolean;
}

export interface TargetResult {
  availability?: number;
  /** How much longer it could have been down in the time that counts. It is below zero if the target was missed. */
  budgetMs?: number;
}

export const DEFAULT_TARGET = '99.9';
const MAX_DAYS = 400;

/** The states that availability leaves out, under the heading that each is reported by. */
const LEFT_OUT: Record<string, State[]> = {
  Maintenance: ['maintenance'],
  'Outside its hours': ['off-hours'],
  Paused: ['paused', 'suspended'],
  'Not measured': ['fault', 'skipped', 'stale', 'retired'],
};

export function leftOut(spent: Tally): [heading: string, ms: number][] {
  return Object.entries(LEFT_OUT).map(([heading, states]) => [heading, sumOf(states, (state) => spent[state] ?? 0)]);
}

/** A month, as `2027-01`, or two days or times with `..` between them, in the browser's zone. A last day counts whole. */
export function periodNamed(name: string, now: number): Period {
  const [first = '', last = first, ...more] = name.split('..');
  const [from, to] = [boundsOf(first).from, Math.min(boundsOf(last).to, now)];
  if (more.length > 0 || Number.isNaN(from + to)) throw new Error(`"${name}" is not a month or a range. Choose one.`);
  if (from >= now) throw new Error('That period has not begun yet.');
  if (from >= to) throw new Error('The period must end after it begins.');
  if (to - from > MAX_DAYS * DAY_MS) throw new Error(`A report covers at most ${MAX_DAYS} days.`);
  return { from, to };
}

function boundsOf(name: string): Period {
  const start = new Date(name + '0000-01-01T00:00'.slice(name.length));
  const end = new Date(start);
  if (name.length === 7) end.setMonth(end.getMonth() + 1);
  if (name.length === 10) end.setDate(end.getDate() + 1);
  // The 30th of February would be read as a day in March.
  const isSound =
    /^\d{4}-\d\d(-\d\d(T\d\d:\d\d)?)?$/.test(name) && localTime(start.getTime()).startsWith(name.slice(0, 10));
  return isSound ? { from: start.getTime(), to: end.getTime() } : { from: Number.NaN, to: Number.NaN };
}

export function targetNamed(typed: string): number {
  const number = /^\d+(?:[.,]\d+)?(?= ?%?$)/.exec(typed)?.[0].replace(',', '.');
  if (!(Number(number) <= 100)) throw new Error(`The target must be a percentage up to 100, not "${typed}".`);
  return Number(number) / 100;
}

export function figuresOf(summary: Summary, period: Period, now: number): Figures {
  const past = briefHistory(summary);
  const transaction = transactionOf(summary.agent, now, past, period);
  const runs = passed(past.runs).filter(({ at }) => at >= period.from && at <= period.to);
  return {
    ...transaction,
    ...speedOf(
      runs.map(({ ms }) => ms),
      timesIn(summary.histograms),
    ),
    spent: tally(transaction.timeline, period),
    incidents: incidentsIn(transaction.timeline),
  };
}

export function againstTarget({ up = 0, down = 0, maintenance = 0 }: Tally, terms: ReportTerms): TargetResult {
  const good = terms.maintenanceIsUp ? up + maintenance : up;
  const availability = availabilityOf({ up: good, down });
  return availability === undefined
    ? {}
    : { availability, budgetMs: Math.round((good + down) * (1 - terms.target) - down) };
}

/** With a byte order mark, by which Excel knows UTF-8. */
export function csvOf(rows: readonly Figures[], terms: ReportTerms): string {
  const seconds = (ms?: number): number | undefined => (ms === undefined ? ms : Math.round(ms) / 1000);
  const header = [
    ...['Transaction', 'Group', 'Tags', 'From', 'To', 'Availability (%)', 'Target (%)', 'Met', 'Error budget left (s)'],
    ...['Incidents', 'Up (s)', 'Down (s)', ...Object.keys(LEFT_OUT).map((heading) => `${heading} (s)`)],
    ...['Median (s)', '95th percentile (s)'],
  ];
  const lines = rows.map(({ title, agent, latest, timeline, spent, incidents, medianMs, p95Ms }) => {
    const { availability, budgetMs } = againstTarget(spent, terms);
    return [
      ...[
        title,
        agent.group,
        latest?.tags?.join(' '),
        new Date(timeline.from).toISOString(),
        new Date(timeline.to).toISOString(),
      ],
      availability === undefined ? undefined : Number.parseFloat(percent(availability, 4)),
      Number((terms.target * 100).toFixed(6)),
      budgetMs === undefined ? undefined : budgetMs >= 0 ? 'yes' : 'no',
      ...[seconds(budgetMs), incidents.length],
      ...[spent.up ?? 0, spent.down ?? 0, ...leftOut(spent).map(([, ms]) => ms), medianMs, p95Ms].map(seconds),
    ];
  });
  return `\ufeff${[header, ...lines].map((cells) => `${cells.map(csvCell).join()}\r\n`).join('')}`;
}

/** An apostrophe keeps a spreadsheet from reading a text as a formula, a number or a date. */
function csvCell(value: string | number | undefined): string {
  if (typeof value !== 'string') return String(value ?? '');
  const isRisky = /^\s*[=+\-@＝＋－＠]|^[\t\r]|^[\d\s.,:/%e+-]+$|^(?:true|false)$/i.test(value);
  // Where the list separator is a semicolon, a spreadsheet starts a new cell there, whatever the quotes say.
  const inner = value.replace(/([;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'");
  return `"${isRisky ? "'" : ''}${inner.replaceAll('"', '""')}"`;
}
