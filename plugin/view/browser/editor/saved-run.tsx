import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { hrefOf } from '../address.ts';
import { api } from '../api.ts';
import { transactionOf } from '../model/transaction.ts';
import { Badge } from '../parts/badge.tsx';
import { Notice } from '../parts/states.tsx';
import { useLive } from '../use-live.ts';
import type { ManagedTask } from './api.ts';

const POLL_MS = 2000;
const PATIENCE_MS = 180_000;

/** Says that a task was saved, and then what its run found. */
export function SavedRun({ task, savedAt }: { task: ManagedTask; savedAt: number }): JSX.Element {
  const { data, reload } = useLive(task.md5, () => api.list(task.md5));
  const now = data?.now ?? savedAt;
  const fresh = (data?.agents ?? [])
    .map((agent) => transactionOf(agent, now))
    .filter(({ latest }) => (latest?.began ?? 0) > savedAt);
  const isWaiting = fresh.length === 0 && !task.paused && now - savedAt < PATIENCE_MS;
  useEffect(() => {
    const timer = isWaiting ? setInterval(reload, POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [isWaiting]);

  const without = task.paused
    ? 'The task is paused, so it does not run until you resume it.'
    : isWaiting
      ? 'Waiting for its run…'
      : "No result has come yet. The task's summary in Discovery says why.";
  return (
    <Notice tone="up">
      <p role="status" class="saved">
        <b>Saved.</b> {fresh.length === 0 && without}
        {fresh.map(({ agent, title, condition }) => (
          <span key={agent.id}>
            <Badge condition={condition} /> <a href={hrefOf({ agent: agent.name })}>{title}</a>
          </span>
        ))}
      </p>
    </Notice>
  );
}
