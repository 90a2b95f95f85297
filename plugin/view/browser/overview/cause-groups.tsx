import type { JSX } from 'preact';
import { count } from '../format.ts';
import { causeGroups } from '../model/selection.ts';
import type { Transaction } from '../model/transaction.ts';
import { Link } from '../parts/link.tsx';
import { Since } from '../parts/since.tsx';
import { Notice } from '../parts/states.tsx';

const MOST_NAMED = 12;

/** One notice for each cause that several transactions share. */
export function CauseGroups({ transactions, now }: { transactions: readonly Transaction[]; now: number }): JSX.Element {
  return (
    <>
      {causeGroups(transactions).map((group) => (
        <Notice key={group.key} tone={group.condition}>
          <section class="cause" aria-label="One cause">
            <h2>{group.cause}</h2>
            <b>
              {count(group.transactions.length, 'transaction')} {group.condition === 'down' ? 'down' : 'not measured'}
            </b>{' '}
            <Since transaction={group} now={now} />
            <p>
              {group.transactions.slice(0, MOST_NAMED).map(({ agent, title }) => (
                <Link key={agent.id} to={{ agent: agent.name }}>
                  {title}
                </Link>
              ))}
              {group.transactions.length > MOST_NAMED && `and ${group.transactions.length - MOST_NAMED} more`}
            </p>
          </section>
        </Notice>
      ))}
    </>
  );
}
