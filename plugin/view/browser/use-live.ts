import { useLayoutEffect, useState } from 'preact/hooks';

export interface Live<Data> {
  /** The last that arrived. It stays while the next loads, and if that fails. */
  data?: Data;
  error?: string;
  /** How long ago `data` arrived, if it should have been renewed by now, and otherwise 0. */
  overdueMs: number;
  reload(): void;
}

export const REFRESH_SECONDS = 30;

/** Loads at once, whenever `key` changes, and again every so often while the page is in sight. */
export function useLive<Data>(key: string, load: (isRefresh: boolean) => Promise<Data>): Live<Data> {
  const [state, setState] = useState<{ data?: Data; error?: string; arrivedAt: number }>({ arrivedAt: Date.now() });
  const [round, setRound] = useState(0);
  const reload = (): void => setRound((last) => last + 1);

  useLayoutEffect(() => {
    const superseded = new AbortController();
    const { signal } = superseded;
    const reloadIfSeen = (): void => void (signal.aborted || document.hidden || reload());
    load(state.data !== undefined)
      .then(
        (data) => signal.aborted || setState({ data, arrivedAt: Date.now() }),
        (error: Error) => signal.aborted || setState((last) => ({ ...last, error: error.message })),
      )
      .then(() => setTimeout(reloadIfSeen, REFRESH_SECONDS * 1000));
    document.addEventListener('visibilitychange', reloadIfSeen, { signal });
    return () => superseded.abort();
  }, [key, round]);

  const { data, error, arrivedAt } = state;
  const ageMs = Date.now() - arrivedAt;
  return { data, error, overdueMs: error || ageMs > 2 * REFRESH_SECONDS * 1000 ? ageMs : 0, reload };
}
