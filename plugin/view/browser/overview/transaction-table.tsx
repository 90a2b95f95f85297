import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { restorePlace } from '../address.ts';
import { duration, percent } from '../format.ts';
import { periodOf } from '../model/range.ts';
import { stateOf } from '../model/run.ts';
import { passed, speedOf, within } from '../model/statistics.ts';
import { availabilityOf, tally } from '../model/timeline.ts';
import { isOutdated, type Transaction, transactionOf, VERDICTS } from '../model/transaction.ts';
import { Badge } from '../parts/badge.tsx';
import { Link } from '../parts/link.tsx';
import { Reason } from '../parts/reason.tsx';
import { Since } from '../parts/since.tsx';
import { Failure } from '../parts/states.tsx';
import { RunStrip } from './run-strip.tsx';
import { type RowSummary, useSummaries } from './use-summaries.ts';

export function TransactionTable({
  transactions,
  now,
}: {
  transactions: readonly Transaction[];
  now: number;
}): JSX.Element {
  const { data, error, reload } = useSummaries(transactions);
  const summaryOf = ({ agent }: Transaction): RowSummary | undefined => data?.get(agent.id);
  // The rows have their height once their summaries are in.
  useLayoutEffect(() => void (data && restorePlace()), [Boolean(data)]);
  return (
    <>
      {error && <Failure error={error} retry={reload} />}
      <table class="transactions" aria-busy={!transactions.every(summaryOf)}>
        <thead>
          <tr>
            <th>State</th>
            <th>Transaction</th>
            <th>Recent runs</th>
            <th class="figure">Availability</th>
            <th class="figure">Median</th>
            <th class="figure">95th perc.</th>
          </tr>
        </thead>
        <tbody>
          {transactions.map((listed) => (
            <Row key={listed.agent.id} listed={listed} summary={summaryOf(listed)} now={now} />
          ))}
        </tbody>
      </table>
    </>
  );
}

function Row(props: { listed: Transaction; summary?: RowSummary; now: number }): JSX.Element {
  const { listed, summary, now } = props;
  const { agent, title, condition } = listed;
  const figures = useMemo(() => {
    if (!summary) return undefined;
    const period = periodOf('24h', now);
    const whole = transactionOf(summary.agent, now, summary, period);
    const speed = speedOf(passed(within(summary.runs, period)).map(({ ms }) => ms));
    return { ...speed, whole, availability: availabilityOf(tally(whole.timeline, period)) };
  }, [summary, now]);
  // The summary knows more, unless the list has moved on since.
  const whole =
    figures?.whole.latest?.at === listed.latest?.at && figures?.whole.condition === condition
      ? figures.whole
      : undefined;
  const to = { agent: agent.name };
  return (
    <tr class={condition}>
      <td class="state">
        <Badge condition={condition} /> <Since transaction={whole ?? listed} now={now} />
      </td>
      <th scope="row">
        <Link class="title" to={to}>
          {title}
        </Link>{' '}
        <span class="muted">{agent.group}</span>
        {listed.latest?.tags?.map((tag) => (
          <span key={tag} class="tag">
            {tag}
          </span>
        ))}
        {whole && <Explanation transaction={whole} />}
      </th>
      <td class="runs">{summary && <RunStrip runs={summary.runs} to={to} faded={isOutdated(listed)} />}</td>
      <td class="figure" data-label="Availability">
        {figures && percent(figures.availability)}
      </td>
      <td class="figure" data-label="Median">
        {figures && duration(figures.medianMs)}
      </td>
      <td class="figure" data-label="95th perc.">
        {figures && duration(figures.p95Ms)}
      </td>
    </tr>
  );
}

function Explanation({ transaction: { condition, latest } }: { transaction: Transaction }): JSX.Element | null {
  if (!latest || condition === 'retired') return null;
  const out = (latest.locations ?? []).filter(({ verdict }) => verdict === 'fault').map(({ name }) => name);
  if (condition === 'up' && out.length === 0) return null;
  // A fault must not hide the outage that it came in the middle of.
  const hidesOutage = stateOf(latest) === 'unmeasured' && latest.other && stateOf(latest.other) === 'down';
  return (
    <div class="explanation">
      {isOutdated({ condition }) && latest.verdict !== 'off-hours' && (
        <span class="muted">Last result: {VERDICTS[latest.verdict].label.toLowerCase()}. </span>
      )}
      {hidesOutage && <b class="down">Down when last measured. </b>}
      {out.length > 0 && latest.verdict !== 'fault' && (
        <b class="fault">
          {out.length > 1 ? 'Locations' : 'Location'} out: {out.join(', ')}.{' '}
        </b>
      )}
      {condition === 'changed' ? <span class="reason">{latest.changed}</span> : <Reason run={latest} />}
    </div>
  );
}
