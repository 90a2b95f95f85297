import type { JSX } from 'preact';
import { count, dayAndClock, duration, NONE, percent, span } from '../format.ts';
import { againstTarget, type Figures, type ReportTerms } from '../model/report.ts';
import { Badge } from '../parts/badge.tsx';
import { IncidentLength } from '../parts/incident-length.tsx';
import { Link } from '../parts/link.tsx';
import { TimelineBar, TimelineKey } from '../parts/timeline-bar.tsx';

const MOST_INCIDENTS = 100;
const COLUMNS = ['Availability', 'Error budget left', 'Down', 'Incidents', 'Median', '95th perc.'];

export function ReportTables({ rows, terms }: { rows: readonly Figures[]; terms: ReportTerms }): JSX.Element {
  const budgets = rows.flatMap(({ spent }) => againstTarget(spent, terms).budgetMs ?? []);
  const incidents = rows
    .flatMap(({ title, incidents }) => incidents.map((incident) => ({ title, incident })))
    .sort((a, b) => (b.incident.spent.down ?? 0) - (a.incident.spent.down ?? 0));
  return (
    <>
      <p class="verdict">
        <b>
          {budgets.filter((ms) => ms >= 0).length} of {count(budgets.length, 'transaction')} met the target
        </b>
        , with {count(incidents.length, 'incident')} in all.
        {budgets.length < rows.length && ` Another ${rows.length - budgets.length} had no measurement.`}
      </p>
      <table class="transactions" aria-label="Transactions">
        <thead>
          <tr>
            <th>Transaction</th>
            {COLUMNS.map((column) => (
              <th key={column} class="figure">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <Row key={row.agent.id} row={row} terms={terms} />
          ))}
        </tbody>
      </table>
      {incidents.length > 0 && (
        <>
          <h2>
            {incidents.length > MOST_INCIDENTS
              ? `The ${MOST_INCIDENTS} longest incidents`
              : 'Incidents, the longest first'}
          </h2>
          <ol class="report-incidents" aria-label="Incidents">
            {incidents.slice(0, MOST_INCIDENTS).map(({ title, incident }, index) => (
              <li key={index}>
                <b>{title}</b>
                <span>
                  {dayAndClock(incident.from)} {incident.to ? `to ${dayAndClock(incident.to)}` : 'onwards'}
                </span>
                <span>
                  <IncidentLength incident={incident} />
                </span>
                <span class="muted">{incident.error}</span>
              </li>
            ))}
          </ol>
        </>
      )}
    </>
  );
}

function Row({ row, terms }: { row: Figures; terms: ReportTerms }): JSX.Element {
  const { agent, title, timeline, spent, incidents, medianMs, p95Ms } = row;
  const { availability, budgetMs } = againstTarget(spent, terms);
  const isMet = (budgetMs ?? 0) >= 0;
  const cells = [
    availability === undefined ? NONE : <Badge condition={isMet ? 'up' : 'down'} label={percent(availability, 3)} />,
    budgetMs === undefined ? NONE : isMet ? span(budgetMs) : <b class="down">{span(-budgetMs)} over</b>,
    spent.down ? span(spent.down) : NONE,
    incidents.length,
    duration(medianMs),
    duration(p95Ms),
  ];
  return (
    <tr>
      <th scope="row">
        <Link class="title" to={{ agent: agent.name, range: '30d' }}>
          {title}
        </Link>{' '}
        <span class="muted">{agent.group}</span>
        <TimelineBar timeline={timeline} />
        <TimelineKey timeline={timeline} />
      </th>
      {COLUMNS.map((column, index) => (
        <td key={column} class="figure" data-label={column}>
          {cells[index]}
        </td>
      ))}
    </tr>
  );
}
