import type { Period } from '../../formats/periods.ts';
import type { Address } from '../address.ts';
import type { Details } from './answers.ts';
import { fullHistory, readRecords, withWholeRuns } from './history.ts';
import { periodOf, type Range } from './range.ts';
import { type Run, readRecord } from './run.ts';
import { passed, type Speed, speedOf, within } from './statistics.ts';
import { type StepTimes, stepTimes } from './steps.ts';
import { type Incident, incidentsIn, type Tally, tally } from './timeline.ts';
import { type Transaction, transactionOf } from './transaction.ts';

/** Everything that the parts of a transaction's page draw on, worked out once for each answer. */
export interface TransactionInRange extends Transaction, Pick<Details, 'mayManage' | 'mayOpenAgent' | 'task' | 'now'> {
  range: Range;
  period: Period;
  /** Every run that is known, oldest first, also from before the range. */
  known: Run[];
  /** Those within the range. */
  runs: Run[];
  spent: Tally;
  speed: Speed;
  steps: StepTimes[];
  /** Newest first. */
  incidents: Incident[];
}

/** What each section of a transaction's page is given. */
export interface SectionProps {
  transaction: TransactionInRange;
  address: Address;
}

export function inRange(details: Details, range: Range, now: number): TransactionInRange {
  const { agent, mayManage, mayOpenAgent, task } = details;
  const [period, past] = [periodOf(range, now), fullHistory(details)];
  const withFiles = details.kept.flatMap(({ record, files }): Run[] => {
    const run = readRecord(record);
    return run ? [{ ...run, files }] : [];
  });
  const present = transactionOf(agent, now, past, period);
  const { latest, timeline } = present;
  const known = withWholeRuns(past.runs, [...(latest ? [latest] : []), ...withFiles]);
  const runs = within(known, period);
  return {
    ...present,
    ...{ mayManage, mayOpenAgent, task, now, range, period, known, runs },
    spent: tally(timeline, period),
    speed: speedOf(passed(runs).map(({ ms }) => ms)),
    steps: stepTimes(
      runs,
      readRecords(details.earlier).filter(({ at }) => at < period.from),
    ),
    incidents: incidentsIn(timeline),
  };
}

/** What is known once a refresh has brought what is new. */
export function refreshed(old: Details, fresh: Details, range: Range): Details {
  const { from } = periodOf(range, fresh.now);
  const records = [...new Set([...fresh.records, ...old.records])];
  // They are newest first. The one before the range still holds when it begins.
  const firstOutside = records.findLastIndex((json) => (readRecord(json)?.at ?? 0) >= from) + 1;
  return { ...fresh, records: records.slice(0, firstOutside + 1), samples: old.samples, earlier: old.earlier };
}
