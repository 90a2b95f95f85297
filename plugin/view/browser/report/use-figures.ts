import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Period } from '../../formats/periods.ts';
import { api } from '../api.ts';
import { type Figures, figuresOf } from '../model/report.ts';

/** Small enough for PHP's memory when a month has to be read from Pandora's numbers. */
const BATCH = 20;
const AT_ONCE = 3;

export interface FiguresProgress {
  /** In the order of the ids, and absent until all have come: a part must not pass for the whole. */
  rows?: Figures[];
  done: number;
  error?: string;
}

/** The figures of the agents for a period. Those that it has loaded serve again when the filter changes. */
export function useFigures(ids: readonly number[], period: Period, now: number): FiguresProgress {
  const loaded = useMemo(() => new Map<number, Figures | undefined>(), [period]);
  const [{ error }, setProgress] = useState<{ error?: string }>({});
  const missing = ids.filter((id) => !loaded.has(id));

  useEffect(() => {
    const [queue, superseded] = [[...missing], new AbortController()];
    setProgress({});
    const work = async (): Promise<void> => {
      while (queue.length > 0 && !superseded.signal.aborted) {
        const batch = queue.splice(0, BATCH);
        const summaries = new Map((await api.summaries(batch, period)).map((summary) => [summary.agent.id, summary]));
        for (const id of batch) {
          const summary = summaries.get(id);
          loaded.set(id, summary && figuresOf(summary, period, now));
        }
        setProgress((last) => ({ ...last }));
      }
    };
    Promise.all(Array.from({ length: AT_ONCE }, work)).catch((thrown: Error) => {
      queue.length = 0;
      setProgress({ error: thrown.message });
    });
    return () => superseded.abort();
  }, [ids.join(), loaded]);

  const rows = missing.length === 0 ? ids.flatMap((id) => loaded.get(id) ?? []) : undefined;
  return { rows, done: ids.length - missing.length, error: rows ? undefined : error };
}
