import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { VIEW_ADDRESS } from '../../formats/addresses.ts';
import { type Address, currentAddress, go, lastOverview, showRun } from '../address.ts';
import { api } from '../api.ts';
import type { Details } from '../model/answers.ts';
import { inRange, refreshed } from '../model/in-range.ts';
import { RANGES, type Range, rangeNamed } from '../model/range.ts';
import { Link } from '../parts/link.tsx';
import { LoadState } from '../parts/states.tsx';
import { setup } from '../setup.ts';
import { useLive } from '../use-live.ts';
import { ChosenRun } from './chosen-run.tsx';
import { Figures } from './figures.tsx';
import { Heading } from './heading.tsx';
import { Incidents } from './incidents.tsx';
import { Locations } from './locations.tsx';
import { Metrics } from './metrics.tsx';
import { Modules } from './modules.tsx';
import { Notices } from './notices.tsx';
import { RunTable } from './run-table.tsx';
import { StepTimes } from './step-times.tsx';

export function TransactionPage({ name, address }: { name: string; address: Address }): JSX.Element {
  const range = rangeNamed(address.range);
  const last = useRef<{ details: Details; range: Range }>(undefined);
  const live = useLive(range, async () => {
    const old = last.current?.range === range && last.current.details.cursor ? last.current.details : undefined;
    const fresh = await api.transaction(name, range, old?.cursor ?? 0);
    last.current = { details: old ? refreshed(old, fresh, range) : fresh, range };
    return last.current;
  });
  const { data, overdueMs, reload } = live;
  const now = (data?.details.now ?? 0) + overdueMs;
  const transaction = useMemo(() => data && inRange(data.details, data.range, now), [data, now]);
  useLayoutEffect(() => scrollTo(0, 0), []);
  const failure = transaction?.latest?.verdict === 'passed' ? undefined : transaction?.latest?.at;
  useLayoutEffect(
    () => void (transaction && !address.run && showRun(failure)),
    [failure, address, Boolean(transaction)],
  );

  const showLatest = (): void => {
    go({ ...currentAddress(), run: undefined }, 'replaceState');
    reload();
  };
  return (
    <>
      <nav class="back">
        {setup.agent ? (
          <a href={VIEW_ADDRESS}>‹ All transactions</a>
        ) : (
          <Link to={lastOverview()}>‹ All transactions</Link>
        )}
      </nav>
      <LoadState live={live} what="the transaction" />
      {transaction && (
        <>
          <Heading transaction={transaction} onResult={showLatest} />
          <Notices transaction={transaction} address={address} />
          <ChosenRun transaction={transaction} address={address} reload={reload} />
          <section class="card" aria-labelledby="history" aria-busy={transaction.range !== range}>
            <header>
              <h2 id="history">Availability and speed</h2>
              <RangeTabs address={address} />
            </header>
            <Figures transaction={transaction} />
            <StepTimes transaction={transaction} address={address} />
          </section>
          <Locations transaction={transaction} address={address} />
          <Incidents transaction={transaction} address={address} />
          {transaction.latest?.rebuilt ? (
            <Modules transaction={transaction} />
          ) : (
            <Metrics transaction={transaction} address={address} />
          )}
          <RunTable transaction={transaction} address={address} />
        </>
      )}
    </>
  );
}

function RangeTabs({ address }: { address: Address }): JSX.Element {
  return (
    <nav class="tabs" aria-label="Range">
      {Object.entries(RANGES).map(([range, { label }]) => (
        <Link
          key={range}
          to={{ ...address, range, p: undefined, ip: undefined }}
          aria-current={range === rangeNamed(address.range)}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
