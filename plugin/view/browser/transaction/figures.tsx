import type { ComponentChildren, JSX } from 'preact';
import { count, duration, percent, span } from '../format.ts';
import type { TransactionInRange } from '../model/in-range.ts';
import { RANGES } from '../model/range.ts';
import { stateOf } from '../model/run.ts';
import { availabilityOf } from '../model/timeline.ts';
import { TimelineBar, TimelineKey } from '../parts/timeline-bar.tsx';

export function Figures({
  transaction: { spent, speed, timeline, runs, range, incidents },
}: {
  transaction: TransactionInRange;
}): JSX.Element {
  const [{ up: upMs = 0, down: downMs = 0 }, { medianMs, p95Ms }] = [spent, speed];
  const amount = (state: string): number => runs.filter((run) => stateOf(run) === state).length;
  const leftOutMs = RANGES[range].ms - upMs - downMs;
  return (
    <>
      <dl class="tiles">
        <Tile name={`Availability, ${RANGES[range].label}`} value={percent(availabilityOf(spent))}>
          {leftOutMs < 1000 ? 'all of it measured' : `of the ${span(upMs + downMs)} measured`}
        </Tile>
        <Tile name="Time down" value={downMs > 0 ? span(downMs) : 'None'}>
          {count(incidents.length, 'incident')}
        </Tile>
        <Tile name="Median time" value={duration(medianMs)}>
          of {count(amount('up'), 'passed run')}
        </Tile>
        <Tile name="95th percentile" value={duration(p95Ms)}>
          failed runs are left out
        </Tile>
        <Tile name="Runs" value={runs.length.toLocaleString('en-GB')}>
          {amount('down')} failed, {amount('unmeasured')} not measured
        </Tile>
      </dl>
      <div class="availability">
        <TimelineBar timeline={timeline} />
        <TimelineKey timeline={timeline} />
      </div>
    </>
  );
}

export function Tile(props: { name: string; value: ComponentChildren; children?: ComponentChildren }): JSX.Element {
  return (
    <div>
      <dt>{props.name}</dt>
      <dd class="value">{props.value}</dd>
      <dd class="muted">{props.children}</dd>
    </div>
  );
}
