import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Address } from '../address.ts';
import { api } from '../api.ts';
import { TaskLinks } from '../editor/tasks-page.tsx';
import { clockSeconds, localTime } from '../format.ts';
import { byUrgency, matching, pageOf } from '../model/selection.ts';
import { type Transaction, transactionOf } from '../model/transaction.ts';
import { Link } from '../parts/link.tsx';
import { Pager } from '../parts/pager.tsx';
import { Empty, LoadState } from '../parts/states.tsx';
import { setup } from '../setup.ts';
import { REFRESH_SECONDS, useLive } from '../use-live.ts';
import { CauseGroups } from './cause-groups.tsx';
import { ConditionFilter, Filters } from './filters.tsx';
import { MenuButton } from './menu-button.tsx';
import { TransactionTable } from './transaction-table.tsx';

const PAGE_SIZE = 50;

export function Overview({ address }: { address: Address }): JSX.Element {
  const live = useLive(address.task ?? '', (isRefresh) => api.list(address.task, isRefresh));
  const { data, overdueMs } = live;
  // While the console does not answer, time goes on, and what was up turns stale.
  const now = (data?.now ?? 0) + overdueMs;
  const all = useMemo(() => byUrgency(data?.agents.map((agent) => transactionOf(agent, now)) ?? []), [data, now]);
  return (
    <>
      <TaskLinks />
      <LoadState live={live} what="the transactions" />
      {data && (all.length > 0 ? <Listing all={all} address={address} now={now} /> : <Nothing task={address.task} />)}
      <footer>
        <span class="muted">{data && `Updated at ${clockSeconds(data.now)}, and every ${REFRESH_SECONDS} s.`}</span>
        <a class="to-console" href="index.php" target="_top">
          Back to the console
        </a>
        <MenuButton />
      </footer>
    </>
  );
}

function Listing({ all, address, now }: { all: Transaction[]; address: Address; now: number }): JSX.Element {
  const found = matching(all, { ...address, state: undefined });
  const shown = matching(found, { state: address.state });
  const page = pageOf(shown, PAGE_SIZE, address.p);
  return (
    <>
      <ConditionFilter transactions={found} address={address} />
      <CauseGroups transactions={shown} now={now} />
      <section class="card" aria-label="Transactions">
        <header>
          <Filters all={all} address={address} />
          <span class="muted">Figures are for the last 24 hours</span>
          <Link class="button" to={{ ...address, p: undefined, report: localTime(now).slice(0, 7) }}>
            Report
          </Link>
        </header>
        {shown.length > 0 ? (
          <TransactionTable transactions={page.items} now={now} />
        ) : (
          <Empty title="No transaction matches">
            Try other words, or <Link to={{}}>clear the filters</Link>.
          </Empty>
        )}
        <Pager page={page} of="transactions" to={(p) => ({ ...address, p })} />
      </section>
    </>
  );
}

function Nothing({ task }: { task?: string }): JSX.Element {
  return (
    <section class="card">
      {task ? (
        <Empty title="This task has no transactions that you may see">
          They appear after its first run. <Link to={{}}>Show all transactions</Link>.
        </Empty>
      ) : (
        <Empty title="No transactions yet">
          {setup.editorApi && 'Press New transaction, and give the address of a page to monitor. '}
          Each test of a Playwright task appears here after its first run. If there are tasks already, ask for the right
          to view their group.
        </Empty>
      )}
    </section>
  );
}
