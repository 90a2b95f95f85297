import type { JSX } from 'preact';
import { dayAndClock, span } from '../format.ts';
import { type State, type Timeline, tally } from '../model/timeline.ts';
import { CONDITIONS } from '../model/transaction.ts';

const WIDTH = 1000;

/** The whole period in the colours of its states. An outage is drawn last and never too thin to see. */
export function TimelineBar({ timeline }: { timeline: Timeline }): JSX.Element {
  const { from, to, spans } = timeline;
  const x = (at: number): number => ((at - from) / (to - from)) * WIDTH;
  const ordered = spans.toSorted((a, b) => Number(a.state === 'down') - Number(b.state === 'down'));
  return (
    <svg class="timeline-bar" viewBox={`0 0 ${WIDTH} 10`} preserveAspectRatio="none" aria-hidden="true">
      {ordered.map((part) => (
        <rect key={part.from} class={part.state} x={x(part.from)} width={x(part.to) - x(part.from)} height="10">
          <title>
            {[CONDITIONS[part.state], part.name].filter(Boolean).join(': ')}, {dayAndClock(part.from)} to{' '}
            {dayAndClock(part.to)}
          </title>
        </rect>
      ))}
    </svg>
  );
}

/** The bar's key, with the time in each state. */
export function TimelineKey({ timeline }: { timeline: Timeline }): JSX.Element {
  const spent = tally(timeline, timeline);
  const states = (Object.keys(CONDITIONS) as State[]).filter((state) => (spent[state] ?? 0) >= 500);
  return (
    <ul class="timeline-key" aria-label="Time in each state">
      {states.map((state) => (
        <li key={state} class={state}>
          {state === 'stale' ? 'No data' : CONDITIONS[state]} <b>{span(spent[state] ?? 0)}</b>
        </li>
      ))}
    </ul>
  );
}
