import type { JSX } from 'preact';
import { DAY_MS } from '../../formats/periods.ts';
import { go } from '../address.ts';
import { dayAndClock, duration } from '../format.ts';
import type { SectionProps } from '../model/in-range.ts';
import { RANGES } from '../model/range.ts';
import type { Trend } from '../model/steps.ts';
import { Badge } from '../parts/badge.tsx';
import { Sparkline } from '../parts/sparkline.tsx';
import { Empty } from '../parts/states.tsx';
import { Chart, MAX_STACKED, Swatch } from './chart.tsx';

/** The chart, and under it a table that is both its legend and its text. */
export function StepTimes({ transaction, address }: SectionProps): JSX.Element {
  const { runs, steps, range } = transaction;
  const measured = transaction.timeline.spans.find(({ state }) => state === 'up' || state === 'down');
  if (runs.length === 0) {
    return <Empty title={`No runs in the last ${RANGES[range].label}`}>Choose a longer range, or run the task.</Empty>;
  }
  return (
    <>
      <Chart transaction={transaction} onPick={({ at }) => go({ ...address, run: String(at) })} />
      <p class="key muted">
        <span>Bars stack each step's median, the first at the bottom. Pick one to open a run.</span>
        <span>
          <Swatch /> Outside these steps
        </span>
        <span>
          <b class="down">✕</b> Failed
        </span>
        <span>
          <b class="fault">◇</b> Not measured
        </span>
        {(runs[0]?.at ?? 0) > (measured?.from ?? Infinity) + DAY_MS / 24 && (
          <span>
            Runs before {dayAndClock(runs[0]?.at ?? 0)} were purged or moved to the history database. Availability and
            incidents still count them.
          </span>
        )}
      </p>
      {steps.length > 0 && (
        <table class="steps" aria-label="Times by step">
          <thead>
            <tr>
              <th>Step</th>
              <th class="figure">Median</th>
              <th class="figure">95th perc.</th>
              <th class="course">Over the range</th>
              <th title="Over the range and the week before it">Trend</th>
            </tr>
          </thead>
          <tbody>
            {steps.map(({ name, times, medianMs, p95Ms, trend }, index) => (
              <tr key={name}>
                <th scope="row">
                  <Swatch step={index < MAX_STACKED ? index : undefined} /> {name}
                </th>
                <td class="figure">{duration(medianMs)}</td>
                <td class="figure">{duration(p95Ms)}</td>
                <td class="course">
                  <Sparkline values={times} />
                </td>
                <td>{trend ? <TrendText trend={trend} /> : <span class="muted">Too few runs</span>}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

function TrendText({ trend }: { trend: Trend }): JSX.Element {
  if (trend.direction === 'steady') return <span class="muted">Steady</span>;
  const { direction, fromMs, toMs, since } = trend;
  return (
    <>
      {direction === 'slower' ? <Badge condition="flaky" label="Slower" /> : <b>Faster</b>}{' '}
      <span class="change">
        {duration(fromMs)} → {duration(toMs)}
      </span>{' '}
      <span class="change muted">since {dayAndClock(since)}</span>
    </>
  );
}
