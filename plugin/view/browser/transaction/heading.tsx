import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { hrefOf } from '../address.ts';
import { DeleteRetired } from '../editor/task-actions.tsx';
import { span } from '../format.ts';
import type { TransactionInRange } from '../model/in-range.ts';
import { Badge } from '../parts/badge.tsx';
import { Since } from '../parts/since.tsx';
import { setup } from '../setup.ts';
import { useRunNow } from './use-run-now.ts';

const AGENT = 'index.php?sec=estado&sec2=operation/agentes/ver_agente&id_agente=';

export function Heading({
  transaction,
  onResult,
}: {
  transaction: TransactionInRange;
  onResult: () => void;
}): JSX.Element {
  const { agent, title, condition, latest, task, now } = transaction;
  const runNow = useRunNow(agent.name, latest?.at, onResult);
  const heading = useRef<HTMLHeadingElement>(null);
  // The link that led here is gone, and the keyboard's place with it.
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);

  const interval = latest?.rebuilt ? agent.interval : latest?.interval;
  const schedule = [
    interval && `every ${span(interval * 1000)}`,
    latest?.cron && `cron ${latest.cron}`,
    latest?.hours?.replaceAll('\n', ', '),
  ];
  // An agent that has gone silent, and has no task here, may be that of a task that was deleted.
  const isLeftOver = condition === 'retired' || (condition === 'stale' && !task && latest?.task !== undefined);
  const isScheduled = !['paused', 'suspended', 'retired'].includes(condition);
  const facts = [agent.group, ...(isScheduled ? schedule : []), task && `task ${task.name}`, latest?.tags?.join(' ')];
  return (
    <header class={`card heading ${condition}`}>
      <div>
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        <p>
          <Badge condition={condition} /> <Since transaction={transaction} now={now} />
        </p>
        <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      <div class="actions">
        {!setup.agent && transaction.mayOpenAgent && (
          <a class="button" href={AGENT + agent.id} target="_top">
            Agent
          </a>
        )}
        {transaction.mayManage && isLeftOver && <DeleteRetired agent={agent.name} title={title} />}
        {task && (
          <>
            <a class="button" href={hrefOf({ edit: String(task.id) })} target="_top">
              Edit
            </a>
            <button type="button" class="primary" aria-disabled={runNow.busy} onClick={runNow.start}>
              Run now
            </button>
          </>
        )}
        <p role="status" class={runNow.busy ? 'progress busy' : 'progress'}>
          {runNow.message}
        </p>
      </div>
    </header>
  );
}
