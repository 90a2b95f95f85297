import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Period } from '../../formats/periods.ts';
import { type Address, go } from '../address.ts';
import { api, saveFile } from '../api.ts';
import { fullMoment, localTime, month } from '../format.ts';
import type { Listing } from '../model/answers.ts';
import { csvOf, DEFAULT_TARGET, periodNamed, type ReportTerms, targetNamed } from '../model/report.ts';
import { byTitle, matching } from '../model/selection.ts';
import { CONDITIONS, type Condition, type Transaction, transactionOf } from '../model/transaction.ts';
import { Filters } from '../overview/filters.tsx';
import { Link } from '../parts/link.tsx';
import { Empty, Failure, Notice } from '../parts/states.tsx';
import { ReportTables } from './report-tables.tsx';
import { useFigures } from './use-figures.ts';

const MONTHS_OFFERED = 14;

/** It does not refresh itself, so that what is printed is what was read. */
export function ReportPage({ address }: { address: Address }): JSX.Element {
  const [listing, setListing] = useState<Listing | Error>();
  useEffect(() => void api.list(address.task).then(setListing, setListing), [address.task]);
  const { report: name = '', target = DEFAULT_TARGET } = address;
  const { agents, now } = listing instanceof Error || !listing ? { agents: undefined, now: Date.now() } : listing;
  const all = useMemo(() => agents?.map((agent) => transactionOf(agent, now)).sort(byTitle), [agents]);
  const period = useMemo(() => attempt(() => periodNamed(name, now)), [name, agents]);
  const share = attempt(() => targetNamed(target));
  const mistake = [period, share].find((value) => value instanceof Error);
  return (
    <>
      <nav class="back">
        <Link to={{ ...address, report: undefined, target: undefined, maintenance: undefined }}>
          ‹ All transactions
        </Link>
      </nav>
      <section class="card report-form" aria-label="What to report">
        <Choices address={address} period={period instanceof Error ? undefined : period} now={now} />
        <Filters all={all ?? []} address={address} />
      </section>
      {listing instanceof Error && <Failure error={listing.message} retry={() => location.reload()} />}
      {mistake && <Notice tone="flaky">{mistake.message}</Notice>}
      {all && !(period instanceof Error || share instanceof Error) && (
        <Report
          chosen={matching(all, address)}
          terms={{ target: share, maintenanceIsUp: address.maintenance === 'up' }}
          {...{ address, period, now }}
        />
      )}
    </>
  );
}

function attempt<Value>(read: () => Value): Value | Error {
  try {
    return read();
  } catch (thrown) {
    return thrown as Error;
  }
}

function Choices({ address, period, now }: { address: Address; period?: Period; now: number }): JSX.Element {
  const today = new Date(now);
  const months = Array.from({ length: MONTHS_OFFERED }, (_, back) =>
    new Date(today.getFullYear(), today.getMonth() - back).getTime(),
  ).map((at) => [localTime(at).slice(0, 7), month(at)]);
  const set = (change: Address): void => go({ ...address, ...change }, 'replaceState');
  const [first = '', last = ''] = address.report?.split('..') ?? [];
  const [from, to] = period ? [localTime(period.from), localTime(period.to)] : [first, last];
  return (
    <div class="choices">
      <label>
        Month
        <select
          value={months.some(([name]) => name === address.report) ? address.report : ''}
          onChange={({ currentTarget }) => set({ report: currentTarget.value })}
        >
          <option value="" disabled>
            Other range
          </option>
          {months.map(([name, label]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <label>
        From
        <input
          type="datetime-local"
          value={from}
          onChange={({ currentTarget: { value } }) => value && set({ report: `${value}..${to}` })}
        />
      </label>
      <label>
        To
        <input
          type="datetime-local"
          value={to}
          onChange={({ currentTarget: { value } }) => value && set({ report: `${from}..${value}` })}
        />
      </label>
      <label>
        Target (%)
        <input
          inputMode="decimal"
          size={7}
          value={address.target ?? DEFAULT_TARGET}
          onChange={({ currentTarget }) => set({ target: currentTarget.value })}
        />
      </label>
      <label>
        Maintenance
        <select
          value={address.maintenance ?? ''}
          onChange={({ currentTarget }) => set({ maintenance: currentTarget.value })}
        >
          <option value="">Left out</option>
          <option value="up">Counts as up</option>
        </select>
      </label>
    </div>
  );
}

interface Props {
  chosen: readonly Transaction[];
  address: Address;
  period: Period;
  terms: ReportTerms;
  now: number;
}

function Report({ chosen, address, period, terms, now }: Props): JSX.Element {
  const ids = chosen.map(({ agent }) => agent.id);
  const { rows: all, done, error } = useFigures(ids, period, now);
  // A test that had been removed before the period began was no part of it.
  const rows = all?.filter(({ timeline }) => timeline.spans.some(({ state }) => state !== 'retired'));
  const csvName = `availability-${(address.report ?? '').replaceAll(':', '')}.csv`;
  const filters = [
    address.q && `search “${address.q}”`,
    address.group && `group ${chosen[0]?.agent.group ?? address.group}`,
    address.tag && `tag ${address.tag}`,
    address.state && `now ${CONDITIONS[address.state as Condition] ?? address.state}`,
    address.task && 'one task',
  ].filter(Boolean);
  return (
    <section class="card report" aria-labelledby="report" aria-busy={!rows}>
      <header>
        <div>
          <h1 id="report">Availability report{address.report?.length === 7 && `, ${month(period.from)}`}</h1>
          <p class="muted">
            {fullMoment(period.from)} to {fullMoment(period.to)} · target {Number((terms.target * 100).toFixed(6))}% ·
            maintenance {terms.maintenanceIsUp ? 'counts as up' : 'is left out'}
            {filters.length > 0 && ` · ${filters.join(', ')}`}
          </p>
        </div>
        {rows && rows.length > 0 && (
          <div class="actions">
            <button type="button" onClick={() => print()}>
              Print
            </button>
            <button
              type="button"
              class="primary"
              onClick={() => saveFile(csvName, 'text/csv;charset=utf-8', csvOf(rows, terms))}
            >
              Download CSV
            </button>
          </div>
        )}
      </header>
      {error && <Failure error={error} retry={() => location.reload()} />}
      {!rows && !error && (
        <p class="empty" role="status">
          Read {done} of {ids.length} transactions…
        </p>
      )}
      {rows?.length === 0 && <Empty title="No transaction matches">Choose other filters.</Empty>}
      {rows && rows.length > 0 && <ReportTables rows={rows} terms={terms} />}
    </section>
  );
}
