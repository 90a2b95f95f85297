import type { JSX } from 'preact';
import { count, moment } from '../format.ts';
import { SAME_RUN_MS } from '../model/from-modules.ts';
import type { SectionProps, TransactionInRange } from '../model/in-range.ts';
import { RANGES } from '../model/range.ts';
import { type Run, stateOf } from '../model/run.ts';
import { pageOf } from '../model/selection.ts';
import type { Incident } from '../model/timeline.ts';
import { Badge } from '../parts/badge.tsx';
import { IncidentLength } from '../parts/incident-length.tsx';
import { Link } from '../parts/link.tsx';
import { Pager } from '../parts/pager.tsx';
import { Reason } from '../parts/reason.tsx';
import { Empty } from '../parts/states.tsx';
import { EvidenceLinks, mayHaveScreenshot, Screenshot } from './evidence.tsx';

const PAGE_SIZE = 5;

export function Incidents({ transaction, address }: SectionProps): JSX.Element {
  const { incidents, range } = transaction;
  const page = pageOf(incidents, PAGE_SIZE, address.ip);
  return (
    <section class="card" aria-labelledby="incidents">
      <header>
        <h2 id="incidents">Incidents</h2>
      </header>
      {incidents.length === 0 && (
        <Empty title={`No incidents in the last ${RANGES[range].label}`}>
          {range !== '30d' && <Link to={{ ...address, range: '30d' }}>Look back 30 days</Link>}
        </Empty>
      )}
      <ol class="incidents">
        {page.items.map((incident) => (
          <IncidentRow key={incident.from} incident={incident} transaction={transaction} address={address} />
        ))}
      </ol>
      <Pager page={page} of="incidents" to={(ip) => ({ ...address, ip })} />
    </section>
  );
}

function IncidentRow({ incident, transaction, address }: SectionProps & { incident: Incident }): JSX.Element {
  const { from, to, retired, runs, error, earlierMs } = incident;
  const failures = failuresOf(incident, transaction);
  const [first, last] = [failures[0], failures.at(-1)];
  const pictured = failures.find((run) => !run.rebuilt && mayHaveScreenshot(run)) ?? last;
  const failure = (run: Run, label: string): JSX.Element => (
    <div class="failure">
      <Link to={{ ...address, run: String(run.at) }}>{label}</Link>
      <div>
        <Reason run={run} />
        <EvidenceLinks transaction={transaction} run={run} />
      </div>
    </div>
  );
  return (
    <li>
      <div class="when">
        <h3>{moment(from)}</h3>
        <p>
          <IncidentLength incident={incident} />{' '}
          <span class="muted">
            · {count(runs, 'failed run')}
            {(earlierMs > 0 || failures.some(({ rebuilt }) => rebuilt)) && ' or more'}
          </span>
        </p>
        {to === undefined ? (
          <Badge condition="down" label={transaction.condition === 'down' ? 'Ongoing' : 'No pass since'} />
        ) : (
          <p class="muted">
            {retired ? 'Retired' : 'Up again'} {moment(to)}
          </p>
        )}
      </div>
      <div class="failures">
        {error && !first?.error && <span class="reason">{error}</span>}
        {first && failure(first, first === last || first.at > from ? 'Failed run' : 'First failure')}
        {last && first !== last && failure(last, 'Last failure')}
      </div>
      {pictured && <Screenshot key={pictured.at} transaction={transaction} run={pictured} />}
    </li>
  );
}

/** Those of its runs that have not been purged. */
function failuresOf({ from, to = Infinity }: Incident, { known }: TransactionInRange): Run[] {
  return known.filter((run) => stateOf(run) === 'down' && run.at >= from - SAME_RUN_MS && run.at < to);
}
