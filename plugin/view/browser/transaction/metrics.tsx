import type { JSX } from 'preact';
import type { PageMeasure } from '../../../../docker/protocol/page-report.ts';
import { bytes, count, duration, moment } from '../format.ts';
import type { SectionProps } from '../model/in-range.ts';
import type { Run } from '../model/run.ts';
import { passed, percentile } from '../model/statistics.ts';
import { isOutdated } from '../model/transaction.ts';
import { Badge } from '../parts/badge.tsx';
import { Sparkline } from '../parts/sparkline.tsx';
import { Empty } from '../parts/states.tsx';
import { Tile } from './figures.tsx';

interface Measure {
  name: string;
  format(value: number): string;
  rate?(value: number): JSX.Element | false;
}

const plain = (value: number): string => value.toLocaleString('en-GB', { maximumFractionDigits: 5 });

/** The bounds are those that Google publishes for each of the Web Vitals. */
function vital(name: string, format: Measure['format'], good: number, poor: number): Measure {
  const rate = (value: number): JSX.Element => {
    if (value <= good) return <Badge condition="up" label="Good" />;
    return value <= poor ? <Badge condition="flaky" label="Needs work" /> : <Badge condition="down" label="Poor" />;
  };
  return { name, format, rate };
}

const GROUPS: Record<string, Partial<Record<PageMeasure, Measure>>> = {
  'Web Vitals': {
    lcpMs: vital('Largest paint (LCP)', duration, 2500, 4000),
    inpMs: vital('Interaction (INP)', duration, 200, 500),
    cls: vital('Layout shift (CLS)', (score) => score.toFixed(3), 0.1, 0.25),
    fcpMs: vital('First paint (FCP)', duration, 1800, 3000),
    firstByteMs: vital('First byte (TTFB)', duration, 800, 1800),
  },
  'Network and page': {
    certificateDays: {
      name: 'Certificate left',
      format: (days) => count(days, 'day'),
      rate: (days) => days <= 14 && <Badge condition={days <= 3 ? 'down' : 'flaky'} label="Renew" />,
    },
    dnsMs: { name: 'DNS', format: duration },
    connectMs: { name: 'Connect', format: duration },
    tlsMs: { name: 'TLS', format: duration },
    loadMs: { name: 'Load', format: duration },
    requests: { name: 'Requests', format: plain },
    failedRequests: { name: 'Failed requests', format: plain },
    consoleErrors: { name: 'Console errors', format: plain },
    transferredBytes: { name: 'Transferred', format: bytes },
  },
};

/** The metrics of the chosen run, or of the last that had any, each with its course over the range. */
export function Metrics({ transaction, address }: SectionProps): JSX.Element {
  const hasMetrics = ({ page, metrics }: Run): boolean => Boolean(page || metrics);
  const chosen = transaction.known.find((run) => String(run.at) === address.run && hasMetrics(run));
  const run = chosen ?? transaction.known.findLast(hasMetrics);
  const history = passed(transaction.runs);

  const tiles = (field: 'page' | 'metrics', measures: [key: string, Measure][]): JSX.Element[] =>
    measures.flatMap(([key, measure]) => {
      const value = run?.[field]?.[key];
      const values = history.map((other) => other[field]?.[key]).filter((other) => typeof other === 'number');
      return value === undefined ? [] : <MetricTile key={key} measure={measure} value={value} values={values} />;
    });
  const own = Object.keys(run?.metrics ?? {}).map((name): [string, Measure] => [name, { name, format: plain }]);
  const groups = [
    ...Object.entries(GROUPS).map(([title, group]) => ({ title, shown: tiles('page', Object.entries(group)) })),
    { title: "The test's own", shown: tiles('metrics', own) },
  ].filter(({ shown }) => shown.length > 0);

  return (
    <section class={isOutdated(transaction) ? 'card faded' : 'card'} aria-labelledby="metrics">
      <header>
        <h2 id="metrics">Metrics</h2>
        {run && <span class="muted">From the run of {moment(run.at)}</span>}
      </header>
      {groups.length === 0 && (
        <Empty title="No metrics">
          Turn on the task's page metrics for Web Vitals and certificate days, or give the test a pandora.metric
          annotation.
        </Empty>
      )}
      {groups.map(({ title, shown }) => (
        <div key={title} class="metrics">
          <h3>{title}</h3>
          <dl class="tiles">{shown}</dl>
        </div>
      ))}
    </section>
  );
}

function MetricTile(props: { measure: Measure; value: number | string; values: number[] }): JSX.Element {
  const { measure, value, values } = props;
  if (typeof value !== 'number') return <Tile name={measure.name} value={<span class="text">{value}</span>} />;
  const median = percentile(values, 50);
  const rated = (
    <>
      {measure.format(value)} {measure.rate?.(value)}
    </>
  );
  return (
    <Tile name={measure.name} value={rated}>
      <Sparkline values={values} />
      {median !== undefined && `median ${measure.format(median)}`}
    </Tile>
  );
}
