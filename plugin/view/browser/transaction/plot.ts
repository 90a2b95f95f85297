import uPlot from 'uplot';
import { clock, clockSeconds, day, duration } from '../format.ts';
import type { Bucket } from '../model/buckets.ts';
import type { Span, State } from '../model/timeline.ts';

interface Plot {
  /** Never empty. */
  buckets: readonly Bucket[];
  spans: readonly Span[];
  steps: number;
  width: number;
  onPoint(bar: { index: number; x: number } | undefined): void;
}

/** The colour behind the bars in each state that has one. */
const SHADES: Partial<Record<State, string>> = {
  down: 'down',
  fault: 'fault',
  maintenance: 'planned',
  paused: 'idle',
  suspended: 'idle',
};

const HEIGHT = 250;
const MARKS_HEIGHT = 22;
const FONT = '12px lato, sans-serif';

/** Stacked bars, under a lane that marks the runs which have no bar: the failed, and the unmeasured. */
export function drawPlot(holder: HTMLElement, { buckets, spans, steps, width, onPoint }: Plot): uPlot {
  const style = getComputedStyle(holder);
  const colour = (name: string): string => style.getPropertyValue(`--${name}`);
  const axis = { stroke: colour('muted'), font: FONT, ticks: { show: false } };

  // uPlot does not stack, so each layer is drawn from zero to its running total, the tallest first.
  const layers = Array.from({ length: steps + 1 }, (_, index) => steps - index);
  const totals = layers.map((layer) =>
    buckets.map(({ stack }) => (stack.length ? stack.slice(0, layer + 1).reduce((sum, ms) => sum + ms) : null)),
  );
  const series = layers.map((layer) => ({
    fill: colour(`step-${layer === steps ? 'rest' : layer}`),
    stroke: colour('card'),
    width: 0.5,
    points: { show: false },
    paths: uPlot.paths.bars?.({ size: [0.9, 48] }),
  }));

  const options: uPlot.Options = {
    width,
    height: HEIGHT,
    ms: 1,
    padding: [MARKS_HEIGHT, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: {
      x: { range: () => [buckets[0]?.from ?? 0, buckets.at(-1)?.to ?? 0] },
      y: { range: (_plot, _low, high) => [0, (high || 1000) * 1.05] },
    },
    axes: [
      { ...axis, grid: { show: false }, size: 30, space: 80, values: (_plot, ticks) => ticks.map(tickLabel) },
      {
        ...axis,
        grid: { stroke: colour('line'), width: 1 },
        size: 58,
        space: 40,
        values: (_plot, ticks) => ticks.map((ms) => (ms === 0 ? '0' : duration(ms).replace(/\.0+ |(\.\d)0 /, '$1 '))),
      },
    ],
    series: [{}, ...series],
    hooks: {
      drawAxes: [(plot) => drawSpans(plot, spans, colour), (plot) => drawMarks(plot, buckets, colour)],
      setCursor: [
        ({ cursor: { idx, left = 0 }, over }) =>
          onPoint(typeof idx === 'number' ? { index: idx, x: left + over.offsetLeft } : undefined),
      ],
    },
  };
  return new uPlot(options, [buckets.map(({ from, to }) => (from + to) / 2), ...totals], holder);
}

function tickLabel(at: number): string {
  if (at % 60_000 !== 0) return clockSeconds(at);
  return clock(at) === '00:00' ? day(at) : clock(at);
}

function drawSpans(plot: uPlot, spans: readonly Span[], colour: (name: string) => string): void {
  const { ctx, bbox } = plot;
  const x = (at: number): number => Math.min(Math.max(plot.valToPos(at, 'x', true), bbox.left), bbox.left + bbox.width);
  ctx.save();
  for (const { from, to, state } of spans) {
    if (!SHADES[state]) continue;
    Object.assign(ctx, { fillStyle: colour(SHADES[state]), globalAlpha: 0.16 });
    ctx.fillRect(x(from), bbox.top, x(to) - x(from), bbox.height);
  }
  ctx.restore();
}

function drawMarks(plot: uPlot, buckets: readonly Bucket[], colour: (name: string) => string): void {
  const { ctx, bbox } = plot;
  const [size, y] = [3.5 * uPlot.pxRatio, bbox.top - (MARKS_HEIGHT / 2) * uPlot.pxRatio];
  ctx.save();
  ctx.lineWidth = 1.8 * uPlot.pxRatio;
  for (const { from, to, failed, faults } of buckets) {
    if (failed.length + faults.length === 0) continue;
    const x = plot.valToPos((from + to) / 2, 'x', true);
    ctx.strokeStyle = colour(failed.length > 0 ? 'down' : 'fault');
    const cross = `M${x - size} ${y - size}l${2 * size} ${2 * size}m0 ${-2 * size}l${-2 * size} ${2 * size}`;
    const diamond = `M${x} ${y - size}l${size} ${size} ${-size} ${size} ${-size} ${-size}z`;
    ctx.stroke(new Path2D(failed.length > 0 ? cross : diamond));
  }
  ctx.restore();
}
