import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Address, go } from '../address.ts';
import { CONDITIONS, type Condition, type Transaction } from '../model/transaction.ts';
import { Icon } from '../parts/badge.tsx';
import { Link } from '../parts/link.tsx';

const ALWAYS_COUNTED: readonly Condition[] = ['down', 'fault', 'stale', 'up'];

/** How many are in each condition. Each count is also the filter for it. */
export function ConditionFilter(props: { transactions: readonly Transaction[]; address: Address }): JSX.Element {
  const { transactions, address } = props;
  const to = (state?: Condition): Address => ({ ...address, state, p: undefined });
  return (
    <nav class="counts" aria-label="Filter by state">
      <Link class="card" to={to()} aria-current={!address.state}>
        <b>{transactions.length}</b> <span>All</span>
      </Link>
      {(Object.keys(CONDITIONS) as Condition[]).map((state) => {
        const amount = transactions.filter(({ condition }) => condition === state).length;
        const chosen = address.state === state;
        return (
          (amount > 0 || chosen || ALWAYS_COUNTED.includes(state)) && (
            <Link key={state} class={`card ${amount > 0 ? state : 'zero'}`} to={to(state)} aria-current={chosen}>
              <b>{amount}</b>{' '}
              <span>
                <Icon condition={state} />
                {CONDITIONS[state]}
              </span>
            </Link>
          )
        );
      })}
    </nav>
  );
}

export function Filters({ all, address }: { all: readonly Transaction[]; address: Address }): JSX.Element {
  const groups = [...new Map(all.map(({ agent }) => [String(agent.groupId), agent.group]))];
  const tags = [...new Set([address.tag ?? [], ...all.map(({ latest }) => latest?.tags ?? [])].flat())].sort();
  // The address holds the search without its outer spaces, which someone typing still needs.
  const [typed, setTyped] = useState('');
  const search = (q: string): void => {
    setTyped(q);
    go({ ...address, q: q.trim(), p: undefined }, 'replaceState');
  };
  return (
    <search>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search names, errors and tags"
        value={typed.trim() === (address.q ?? '') ? typed : (address.q ?? '')}
        onInput={({ currentTarget }) => search(currentTarget.value)}
      />
      <select
        aria-label="Group"
        value={address.group ?? ''}
        onChange={({ currentTarget }) => go({ ...address, group: currentTarget.value, p: undefined })}
      >
        <option value="">All groups</option>
        {groups
          .sort(([, a], [, b]) => a.localeCompare(b))
          .map(([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
      </select>
      {tags.length > 0 && (
        <select
          aria-label="Tag"
          value={address.tag ?? ''}
          onChange={({ currentTarget }) => go({ ...address, tag: currentTarget.value, p: undefined })}
        >
          <option value="">All tags</option>
          {tags.map((tag) => (
            <option key={tag}>{tag}</option>
          ))}
        </select>
      )}
      {address.task && (
        <span class="muted">
          One task's transactions. <Link to={{ ...address, task: undefined, p: undefined }}>Show all</Link>
        </span>
      )}
    </search>
  );
}
