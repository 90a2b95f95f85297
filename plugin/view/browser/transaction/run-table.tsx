import type { JSX } from 'preact';
import { duration, moment } from '../format.ts';
import type { SectionProps } from '../model/in-range.ts';
import { RANGES } from '../model/range.ts';
import { pageOf } from '../model/selection.ts';
import { VERDICTS } from '../model/transaction.ts';
import { Badge } from '../parts/badge.tsx';
import { Link } from '../parts/link.tsx';
import { Pager } from '../parts/pager.tsx';
import { Reason } from '../parts/reason.tsx';
import { Empty } from '../parts/states.tsx';

const PAGE_SIZE = 10;

export function RunTable({ transaction, address }: SectionProps): JSX.Element {
  const problemsOnly = address.runs === 'problems';
  const runs = transaction.runs.filter(({ verdict }) => !problemsOnly || verdict !== 'passed').reverse();
  const page = pageOf(runs, PAGE_SIZE, address.p);
  return (
    <section class="card" aria-labelledby="runs">
      <header>
        <h2 id="runs">Runs</h2>
        <nav class="tabs" aria-label="Which runs">
          <Link to={{ ...address, runs: undefined, p: undefined }} aria-current={!problemsOnly}>
            All
          </Link>
          <Link to={{ ...address, runs: 'problems', p: undefined }} aria-current={problemsOnly}>
            Problems
          </Link>
        </nav>
      </header>
      {runs.length === 0 ? (
        <Empty title={`None in the last ${RANGES[transaction.range].label}`}>A longer range may have some.</Empty>
      ) : (
        <table class="run-list">
          <thead>
            <tr>
              <th>Ended</th>
              <th>Result</th>
              <th class="figure">Time</th>
              <th>Step and error</th>
            </tr>
          </thead>
          <tbody>
            {page.items.map((run) => (
              <tr key={run.at} aria-current={String(run.at) === address.run}>
                <th scope="row" class="time">
                  <Link to={{ ...address, run: String(run.at) }}>{moment(run.at)}</Link>
                </th>
                <td>
                  <Badge {...VERDICTS[run.verdict]} />
                </td>
                <td class="figure">{duration(run.ms)}</td>
                <td class="why">
                  <Reason run={run} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Pager page={page} of="runs" to={(p) => ({ ...address, p })} />
    </section>
  );
}
