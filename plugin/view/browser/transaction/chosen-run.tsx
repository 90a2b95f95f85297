import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { api } from '../api.ts';
import type { SectionProps } from '../model/in-range.ts';
import { type Run, readRecord } from '../model/run.ts';
import { Link } from '../parts/link.tsx';
import { Empty, LoadState } from '../parts/states.tsx';
import { useLive } from '../use-live.ts';
import { KeptRun } from './kept-run.tsx';

interface Props extends SectionProps {
  /** Loads the transaction again. */
  reload(): void;
}

/** The run that the address names, or else the latest. */
export function ChosenRun({ transaction, address, reload }: Props): JSX.Element {
  const { known, latest } = transaction;
  const wanted = address.run ?? String(latest?.at);
  const index = known.findIndex(({ at }) => String(at) === wanted);
  const run = known[index];
  const isLatest = wanted === String(latest?.at);

  const section = useRef<HTMLElement>(null);
  const shown = useRef<string | undefined>(undefined);
  // A run is mostly picked far down the page.
  useLayoutEffect(() => {
    const [card, isAnother] = [section.current, shown.current !== address.run];
    shown.current = address.run;
    if (!isAnother || !card || card.matches(':focus-within')) return;
    card.focus({ preventScroll: true });
    if (card.getBoundingClientRect().top < 100) card.scrollIntoView();
  }, [address.run]);

  const step = (other: Run | undefined, label: string): JSX.Element =>
    other ? <Link to={{ ...address, run: String(other.at) }}>{label}</Link> : <span>{label}</span>;
  return (
    <section class="card run" aria-labelledby="run" ref={section} tabIndex={-1}>
      <header>
        <h2 id="run">{isLatest ? 'Latest run' : 'Earlier run'}</h2>
        <nav class="tabs" aria-label="Other runs">
          {step(run && known[index - 1], '‹ Older')}
          {step(run && known[index + 1], 'Newer ›')}
          {isLatest ? <span>Latest</span> : <Link to={{ ...address, run: undefined }}>Latest</Link>}
        </nav>
      </header>
      {run && <KeptRun key={run.at} transaction={transaction} run={run} address={address} onDeleted={reload} />}
      {!run && address.run && (
        <OutsideRange key={address.run} transaction={transaction} address={address} reload={reload} />
      )}
      {!run && !address.run && <Empty title="No run yet">Its result appears here when the task has run.</Empty>}
    </section>
  );
}

/** An address in a ticket outlasts the range that it was copied with. */
function OutsideRange({ transaction, address, reload }: Props): JSX.Element {
  const at = address.run ?? '';
  const live = useLive(at, async () => ({ run: readRecord((await api.run(transaction.agent.name, at)) ?? '') }));
  if (!live.data) return <LoadState live={live} what="the run" />;
  if (live.data.run)
    return <KeptRun transaction={transaction} run={live.data.run} address={address} onDeleted={reload} />;
  return (
    <Empty title="That run's record is gone">
      Pandora purges text after 7 days, unless it is set otherwise. A longer range may still show the run's times.
    </Empty>
  );
}
