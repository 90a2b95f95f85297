import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { clock, clockSeconds, count, dayAndClock, duration, moment } from '../format.ts';
import { type Bucket, bucketsOf, notableRun } from '../model/buckets.ts';
import type { TransactionInRange } from '../model/in-range.ts';
import type { Run } from '../model/run.ts';
import { drawPlot } from './plot.ts';

/** As many as styles/theme.css has colours for. Further steps count as outside them. */
export const MAX_STACKED = 8;

const PIXELS_PER_BAR = 9;

/** A step's number on its colour, of which every second is pale. Without a step, the colour of the time outside them. */
export function Swatch({ step }: { step?: number }): JSX.Element {
  return (
    <span
      class={(step ?? 0) % 2 ? 'swatch pale' : 'swatch'}
      style={{ background: `var(--step-${step ?? 'rest'})` }}
      aria-hidden="true"
    >
      {step === undefined ? '' : step + 1}
    </span>
  );
}

export function Chart({
  transaction,
  onPick,
}: {
  transaction: TransactionInRange;
  onPick: (run: Run) => void;
}): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const width = useWidth(holder);
  const [pointed, setPointed] = useState<{ index: number; x: number }>();
  const names = useMemo(() => transaction.steps.slice(0, MAX_STACKED).map(({ name }) => name), [transaction]);
  const buckets = useMemo(
    () => (width > 0 ? bucketsOf(transaction.runs, names, transaction.now, width / PIXELS_PER_BAR) : []),
    [transaction, names, width],
  );
  useLayoutEffect(() => {
    if (!holder.current || buckets.length === 0) return undefined;
    const plot = drawPlot(holder.current, {
      buckets,
      spans: transaction.timeline.spans,
      steps: names.length,
      width,
      onPoint: setPointed,
    });
    return () => plot.destroy();
  }, [buckets, names, width]);

  const bucket = pointed && buckets[pointed.index];
  const pick = (): void => {
    const run = bucket && notableRun(bucket);
    if (run) onPick(run);
  };
  return (
    <div class="chart">
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the table of runs opens the same runs by keyboard. */}
      <div
        ref={holder}
        role="img"
        aria-label="Each step's time, stacked. The tables below have the figures."
        onClick={pick}
      />
      {bucket && bucket.runs.length > 0 && (
        <div class={pointed.x > width / 2 ? 'tooltip left' : 'tooltip'} style={{ left: `${pointed.x}px` }}>
          <Tooltip bucket={bucket} names={names} />
        </div>
      )}
    </div>
  );
}

function Tooltip({ bucket, names }: { bucket: Bucket; names: readonly string[] }): JSX.Element {
  const { from, to, runs, stack, failed, faults } = bucket;
  const until = to - from < 60_000 ? clockSeconds(to) : clock(to);
  return (
    <>
      <b>{runs.length === 1 ? moment(runs[0]?.at ?? from) : `${dayAndClock(from)} to ${until}`}</b>
      <div class="muted">
        {count(runs.length, 'run')}
        {failed.length > 0 && <b class="down">, {failed.length} failed</b>}
        {faults.length > 0 && <b class="fault">, {faults.length} not measured</b>}
      </div>
      {stack
        .map((ms, index) => (
          <div key={names[index]} class="line">
            <Swatch step={index < names.length ? index : undefined} />
            <span>{names[index] ?? 'Outside these steps'}</span> {duration(ms)}
          </div>
        ))
        .reverse()}
    </>
  );
}

function useWidth(ref: { current: HTMLElement | null }): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => observer.disconnect();
  }, [ref]);
  return width;
}
