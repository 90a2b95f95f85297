import type { JSX } from 'preact';
import { dayAndClock, fullMoment, span } from '../format.ts';
import type { Transaction } from '../model/transaction.ts';

export function Since({
  transaction,
  now,
}: {
  transaction: Pick<Transaction, 'since' | 'condition'>;
  now: number;
}): JSX.Element | null {
  const { since, condition } = transaction;
  if (since === undefined) return null;
  return (
    <span class="since" title={fullMoment(since)}>
      <span>
        {(condition === 'flaky' || condition === 'changed') && 'up '}for {span(now - since)},
      </span>{' '}
      <span>since {dayAndClock(since)}</span>
    </span>
  );
}
