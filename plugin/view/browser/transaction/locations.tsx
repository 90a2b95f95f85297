import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Address } from '../address.ts';
import { dayAndClock, duration, moment, NONE } from '../format.ts';
import type { SectionProps } from '../model/in-range.ts';
import { type LocationHistory, locationHistories, type Slot } from '../model/locations.ts';
import { stateOf } from '../model/run.ts';
import { VERDICTS } from '../model/transaction.ts';
import { Link } from '../parts/link.tsx';
import { locationLabel } from '../run/run-view.tsx';

/** Each location over the range, on one time axis and one scale. */
export function Locations({ transaction, address }: SectionProps): JSX.Element | null {
  const histories = useMemo(() => locationHistories(transaction.runs, transaction.now), [transaction]);
  const [first] = histories;
  if (!first) return null;
  const slowestMs = Math.max(1, ...histories.map(({ p95Ms = 0 }) => p95Ms));
  return (
    <section class="card" aria-labelledby="locations">
      <header>
        <h2 id="locations">Locations</h2>
        <span class="muted">
          A low bar is a pass, by its time; a full one a failure; an outline a location that was out.
        </span>
      </header>
      <table class="locations">
        <thead>
          <tr>
            <th>Location</th>
            <th class="course">
              <span>{dayAndClock(first.slots[0]?.from ?? transaction.now)}</span> <span>Now</span>
            </th>
            <th class="figure">Passed</th>
            <th class="figure">Failed</th>
            <th class="figure">Out</th>
            <th class="figure">Median</th>
            <th class="figure">95th perc.</th>
          </tr>
        </thead>
        <tbody>
          {histories.map((history) => (
            <Row key={history.name} history={history} slowestMs={slowestMs} address={address} />
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Row({ history, ...scale }: { history: LocationHistory; slowestMs: number; address: Address }): JSX.Element {
  const { name, slots, passed, failed, faults, medianMs, p95Ms } = history;
  return (
    <tr>
      <th scope="row">{name}</th>
      <td class="course" aria-hidden="true">
        <div>
          {slots.map((slot) => (
            <Bar key={slot.from} slot={slot} {...scale} />
          ))}
        </div>
      </td>
      <td class="figure">{passed}</td>
      <td class="figure">{failed > 0 ? <b class="down">{failed}</b> : NONE}</td>
      <td class="figure">{faults > 0 ? <b class="fault">{faults}</b> : NONE}</td>
      <td class="figure">{duration(medianMs)}</td>
      <td class="figure">{duration(p95Ms)}</td>
    </tr>
  );
}

function Bar({
  slot: { notable },
  slowestMs,
  address,
}: {
  slot: Slot;
  slowestMs: number;
  address: Address;
}): JSX.Element {
  if (!notable) return <span />;
  const { at, verdict, ms } = notable;
  const share = stateOf(notable) === 'up' ? 0.1 + 0.5 * Math.min(1, (ms ?? 0) / slowestMs) : 1;
  return (
    <Link
      class={VERDICTS[verdict].condition}
      style={{ '--share': share }}
      to={{ ...address, run: String(at) }}
      title={`${moment(at)}: ${locationLabel(notable)}, ${duration(ms)}`}
      tabIndex={-1}
    />
  );
}
