import { useRef } from 'preact/hooks';
import { DAY_MS } from '../../formats/periods.ts';
import { api } from '../api.ts';
import type { Agent } from '../model/answers.ts';
import { briefHistory, withWholeRuns } from '../model/history.ts';
import type { EarlierRuns, Transaction } from '../model/transaction.ts';
import { type Live, useLive } from '../use-live.ts';

export interface RowSummary extends EarlierRuns {
  /** With all of its modules, whole. */
  agent: Agent;
  cursor: number;
  /** How the list had it when this was asked for. */
  askedFor?: string;
}

/** The last day of the rows in sight, by agent id. A refresh asks only for the new runs of those that have changed. */
export function useSummaries(rows: readonly Transaction[]): Live<Map<number, RowSummary>> {
  const known = useRef(new Map<number, RowSummary>());
  const listed = new Map(rows.map(({ agent, latest, condition }) => [agent.id, `${latest?.at} ${condition}`]));
  return useLive([...listed].join(), async () => {
    const current = new Map([...known.current].filter(([id]) => listed.has(id)));
    const changed = [...listed.keys()].filter((id) => current.get(id)?.askedFor !== listed.get(id));
    const cursorOf = (id: number): number => current.get(id)?.cursor ?? 0;
    const answers = [changed.filter(cursorOf), changed.filter((id) => !cursorOf(id))]
      .filter((ids) => ids.length > 0)
      .map((ids) => api.summaries(ids, { after: Math.min(...ids.map(cursorOf)) }));
    for (const summary of (await Promise.all(answers)).flat()) {
      const { agent, cursor } = summary;
      const { runs, stretches } = briefHistory(summary);
      const earlier = cursorOf(agent.id) ? (current.get(agent.id)?.runs ?? []) : [];
      const all = earlier.length > 0 ? withWholeRuns(earlier, runs) : runs;
      const lastOld = all.findLastIndex(({ at }) => at < cursor - 2 * DAY_MS);
      const recent = all.slice(Math.max(0, lastOld));
      current.set(agent.id, { agent, runs: recent, stretches, cursor, askedFor: listed.get(agent.id) });
    }
    known.current = current;
    return current;
  });
}
