import { useEffect, useRef, useState } from 'preact/hooks';
import type { TrialProgress } from '../../formats/trial.ts';
import { type Draft, editorApi, type Origin } from './api.ts';

export interface Trial {
  state?: 'waiting' | 'running' | 'stopping' | 'stopped' | 'ended';
  progress?: TrialProgress;
  error?: string;
  /** What was tried, which the draft may have moved on from. */
  tried?: Draft;
}

export interface TrialControls extends Trial {
  isBusy: boolean;
  /** Resolves when the trial is over, to its last progress if it ended by itself. */
  start(draft: Draft, origin: Origin): Promise<TrialProgress | undefined>;
  stop(): void;
  clear(): void;
}

const POLL_MS = 400;
const MAX_MISSED_POLLS = 10;

/** The runner rewrites its file every few seconds, and notes the time in it. */
const SILENCE_MS = 60_000;

export function useTrial(): TrialControls {
  const [trial, setTrial] = useState<Trial>({});
  const current = useRef<{ name: string; isStopped: boolean }>(undefined);
  const update = (change: Trial): void => setTrial((last) => ({ ...last, ...change }));

  const stop = (): void => {
    if (!current.current) return;
    current.current.isStopped = true;
    update({ state: 'stopping' });
    editorApi.stop(current.current.name).catch((error: Error) => update({ error: error.message }));
  };
  useEffect(() => {
    addEventListener('pagehide', stop);
    return () => removeEventListener('pagehide', stop);
  }, []);

  const start = async (draft: Draft, origin: Origin): Promise<TrialProgress | undefined> => {
    if (current.current) return undefined;
    const name = crypto.getRandomValues(new Uint32Array(4)).join('-');
    const own = { name, isStopped: false };
    current.current = own;
    setTrial({ state: 'waiting', tried: draft });
    try {
      await editorApi.try(name, draft, origin);
      const last = await follow(name, (progress) =>
        update({ progress, state: own.isStopped ? 'stopping' : 'running' }),
      );
      update({ state: own.isStopped ? 'stopped' : 'ended' });
      return own.isStopped ? undefined : last;
    } catch (thrown) {
      update({ state: 'ended', error: (thrown as Error).message });
      return undefined;
    } finally {
      current.current = undefined;
    }
  };
  return { ...trial, isBusy: current.current !== undefined, start, stop, clear: () => setTrial({}) };
}

/** Undefined for a trial that was stopped before it began. */
async function follow(name: string, show: (progress: TrialProgress) => void): Promise<TrialProgress | undefined> {
  let heard = { at: 0, whenMs: Date.now() };
  for (let missed = 0; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    const progress = await editorApi.trial(name).catch((thrown) => {
      if (++missed > MAX_MISSED_POLLS) throw thrown;
    });
    if (progress === null) return undefined;
    if (!progress) continue;
    missed = 0;
    show(progress);
    if (progress.results) return progress;
    if (progress.at !== heard.at) heard = { at: progress.at, whenMs: Date.now() };
    if (Date.now() - heard.whenMs > SILENCE_MS) throw new Error('The trial was killed on the server. Try again.');
  }
}
