import { useEffect, useState } from 'preact/hooks';
import { api } from '../api.ts';
import { forceRun } from '../model/force-run.ts';
import { VERDICTS } from '../model/transaction.ts';

interface RunNow {
  busy: boolean;
  message: string;
  start(): void;
}

const POLL_MS = 1500;

/** What it says at the end stays until a run comes that is newer than the one it speaks of. */
export function useRunNow(agent: string, latestAt: number | undefined, onResult: () => void): RunNow {
  const [state, setState] = useState<{ busy: boolean; message: string; about?: number }>({ busy: false, message: '' });
  const [left] = useState(() => new AbortController());
  useEffect(() => () => left.abort(), [left]);

  const start = async (): Promise<void> => {
    if (state.busy) return;
    try {
      const run = await forceRun({
        force: () => api.runNow(agent),
        progress: () => api.progress(agent),
        say: (message) => setState({ busy: true, message }),
        pause: async () => {
          await new Promise((resolve) => setTimeout(resolve, POLL_MS));
          left.signal.throwIfAborted();
          return POLL_MS;
        },
      });
      left.signal.throwIfAborted();
      setState({
        busy: false,
        message: `Your run is in: ${VERDICTS[run.verdict].label.toLowerCase()}.`,
        about: run.at,
      });
      onResult();
    } catch (thrown) {
      setState({ busy: false, message: (thrown as Error).message, about: latestAt });
    }
  };
  const isPast = !state.busy && (latestAt ?? 0) > (state.about ?? 0);
  return { busy: state.busy, message: isPast ? '' : state.message, start };
}
