import type { JSX } from 'preact';
import { CONDITIONS, type Condition } from '../model/transaction.ts';

/** Each condition has a shape of its own, so that none is told by its colour alone: an outline, and a mark within. */
const CIRCLE = 'M8 .5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15z';
const TRIANGLE = 'M8 .5 16 15H0z';
const SHAPES: Record<Condition, [outline: string, mark: string]> = {
  down: ['M4.9.5h6.2l4.4 4.4v6.2l-4.4 4.4H4.9L.5 11.1V4.9z', 'm5.4 5.4 5.2 5.2m0-5.2-5.2 5.2'],
  fault: ['m8 0 8 8-8 8-8-8z', 'M8 4.6v4M8 11.3v.1'],
  stale: [CIRCLE, 'M8 4.2V8l2.6 1.8'],
  flaky: [TRIANGLE, 'M8 6v3.6M8 12.3v.1'],
  skipped: [CIRCLE, 'm5 5.5 2.5 2.5L5 10.5m4-5L11.5 8 9 10.5'],
  up: [CIRCLE, 'm4.7 8.3 2.3 2.3 4.3-4.8'],
  changed: [TRIANGLE, 'M8 12.6V7.4M6 9.4l2-2 2 2'],
  suspended: [TRIANGLE, 'M6.6 8.4v4m2.8-4v4'],
  maintenance: ['M1 1h14v14H1z', 'M4.5 5.8h7m-7 4.4h7M6.3 4.3v3m3.4 1.4v3'],
  'off-hours': [CIRCLE, 'M5.5 5.3h5l-5 5.4h5'],
  paused: [CIRCLE, 'M6.2 5.3v5.4m3.6-5.4v5.4'],
  disabled: [CIRCLE, 'm5 11 6-6'],
  retired: [CIRCLE, 'M4.8 8h6.4'],
};

export function Icon({ condition }: { condition: Condition }): JSX.Element {
  const [outline, mark] = SHAPES[condition];
  return (
    <svg class={`icon ${condition}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={outline} />
      <path d={mark} />
    </svg>
  );
}

export function Badge({ condition, label }: { condition: Condition; label?: string }): JSX.Element {
  return (
    <span class={`badge ${condition}`}>
      <Icon condition={condition} />
      {label ?? CONDITIONS[condition]}
    </span>
  );
}
