/** A transaction's runs, oldest first, from every source that still has them. */
import { RUN_RECORD_MARKER, STATE_OF } from '../../formats/run-record.ts';
import type { Stretch } from '../../formats/timeline-file.ts';
import type { Details, Summary } from './answers.ts';
import { moduleOf, runsFromSamples, SAME_RUN_MS, STORED_WITHIN_MS } from './from-modules.ts';
import { isTime, type Run, readRecord } from './run.ts';
import { type EarlierRuns, VERDICTS } from './transaction.ts';

export function briefHistory({ agent, heads, samples, stretches }: Summary): EarlierRuns {
  const hours = readRecord(moduleOf(agent, RUN_RECORD_MARKER)?.value ?? '')?.hours;
  const recorded = heads
    .filter(([at, verdict]) => Object.hasOwn(STATE_OF, verdict) && isTime(at))
    .map(([at, verdict, ms, since, until, interval]): Run => {
      const times = { ms: ms ?? undefined, since: since ?? undefined, until: until ?? undefined };
      return { at, verdict, ...times, interval: interval ?? undefined, hours };
    });
  return { runs: inOrder([...runsFromSamples(agent, samples), ...recorded]), stretches: stretches.filter(isSound) };
}

export function fullHistory({ agent, records, samples, stretches }: Details): EarlierRuns {
  const runs = inOrder([...runsFromSamples(agent, samples), ...readRecords(records)]);
  return { runs, stretches: stretches.filter(isSound) };
}

/** A run that is known in full takes the place of what the numbers tell of it. */
export function withWholeRuns(runs: readonly Run[], whole: readonly Run[]): Run[] {
  const others = [...runs];
  for (const run of whole) {
    const index = others.findIndex(({ at }) => at >= run.at - SAME_RUN_MS && at <= run.at + STORED_WITHIN_MS);
    if (others[index]?.rebuilt && others[index].verdict === run.verdict) others.splice(index, 1);
  }
  return inOrder([...others, ...whole]);
}

export function readRecords(records: readonly string[]): Run[] {
  return inOrder(records.flatMap((json) => readRecord(json) ?? []));
}

/** Of two with one time, the later in the list counts. */
function inOrder(runs: readonly Run[]): Run[] {
  return [...new Map(runs.map((run) => [run.at, run])).values()].sort((a, b) => a.at - b.at);
}

function isSound({ result, from, last, until, since = from, runs, hours = '', error = '' }: Stretch): boolean {
  const isResult = result === 'up' || result === 'down' || VERDICTS[result]?.condition === result;
  return (
    isResult && [from, last, until, since, runs].every(isTime) && typeof hours === 'string' && typeof error === 'string'
  );
}
