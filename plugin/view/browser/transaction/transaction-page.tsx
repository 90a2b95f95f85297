import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { VIEW_ADDRESS } from '../../formats/addresses.ts';
import { type Address, currentAddress, go, lastOverview, showRun } from '../address.ts';
import { api } from '../api.ts';
import type { Details } from '../model/answers.ts';
import { type Range, rangeNamed } from '../model/range.ts';
import { refreshed, storyOf } from '../model/story.ts';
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
import { RangeTabs } from './range-tabs.tsx';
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
  const story = useMemo(() => data && storyOf(data.details, data.range, now), [data, now]);
  useLayoutEffect(() => scrollTo(0, 0), []);
  const failure = story?.latest?.verdict === 'passed' ? undefined : story?.latest?.at;
  useLayoutEffect(() => void (story && !address.run && showRun(failure)), [failure, address, Boolean(story)]);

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
      {story && (
        <>
          <Heading story={story} onResult={showLatest} />
          <Notices story={story} address={address} />
          <ChosenRun story={story} address={address} reload={reload} />
          <section class="card" aria-labelledby="history" aria-busy={story.range !== range}>
            <header>
              <h2 id="history">Availability and speed</h2>
              <RangeTabs address={address} />
            </header>
            <Figures story={story} />
            <StepTimes story={story} address={address} />
          </section>
          <Locations story={story} address={address} />
          <Incidents story={story} address={address} />
          {story.latest?.rebuilt ? <Modules transaction={story} /> : <Metrics story={story} address={address} />}
          <RunTable story={story} address={address} />
        </>
      )}
    </>
  );
}
