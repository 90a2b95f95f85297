import type { JSX } from 'preact';
import { span } from '../format.ts';
import { leftOut } from '../model/report.ts';
import type { Incident } from '../model/timeline.ts';

/** Its time down, which is its share of the period's, and then what else passed before it ended. */
export function IncidentLength({ incident: { spent, earlierMs, to } }: { incident: Incident }): JSX.Element {
  const others = [...leftOut(spent), ['before this range', earlierMs] as const].filter(([, ms]) => ms >= 1000);
  return (
    <>
      <b>
        {span(spent.down ?? 0)} down{to === undefined && ' so far'}
      </b>
      {others.map(([heading, ms]) => (
        <span key={heading} class="muted">
          , {span(ms)} {heading.toLowerCase()}
        </span>
      ))}
    </>
  );
}
