import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { dayAndClock, span } from '../format.ts';
import { type State, type Timeline, tally } from '../model/timeline.ts';
import { CONDITIONS } from '../model/transaction.ts';

const WIDTH = 1000;
const STATES = Object.keys(CONDITIONS) as State[];

/**
 * The whole period in the colours of its states. A report has thousands of spans, so they share a path for each state
 * and one title that follows the pointer. Outages are drawn last, and never too thin to see.
 */
export function TimelineBar({ timeline: { from, to, spans } }: { timeline: Timeline }): JSX.Element {
  const [pointedAt, setPointedAt] = useState(0);
  const pointed = spans.find((part) => part.from <= pointedAt && pointedAt < part.to);
  const x = (at: number): string => (((at - from) / (to - from)) * WIDTH).toFixed(2);
  const paths = new Map<State, string>();
  for (const part of spans)
    paths.set(part.state, `${paths.get(part.state) ?? ''}M${x(part.from)} 0V1H${x(part.to)}V0z`);
  return (
    <svg
      class="timeline-bar"
      viewBox={`0 0 ${WIDTH} 1`}
      preserveAspectRatio="none"
      aria-hidden="true"
      onMouseMove={({ offsetX, currentTarget }) =>
        setPointedAt(from + (offsetX / currentTarget.clientWidth) * (to - from))
      }
    >
      {pointed && (
        <title>
          {[labelOf(pointed.state), pointed.name].filter(Boolean).join(': ')}, {dayAndClock(pointed.from)} to{' '}
          {dayAndClock(pointed.to)}
        </title>
      )}
      {STATES.toReversed().map((state) => paths.has(state) && <path key={state} class={state} d={paths.get(state)} />)}
    </svg>
  );
}

function labelOf(state: State): string {
  return state === 'stale' ? 'No data' : CONDITIONS[state];
}

/** The bar's key, with the time in each state. */
export function TimelineKey({ timeline }: { timeline: Timeline }): JSX.Element {
  const spent = tally(timeline, timeline);
  const states = STATES.filter((state) => (spent[state] ?? 0) >= 500);
  return (
    <ul class="timeline-key" aria-label="Time in each state">
      {states.map((state) => (
        <li key={state} class={state}>
          {labelOf(state)} <b>{span(spent[state] ?? 0)}</b>
        </li>
      ))}
    </ul>
  );
}
