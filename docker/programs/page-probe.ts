/** Runs in the browser, at the start of each web page, and reports every change: a page may be gone the next moment. */
import { type Metric, onCLS, onFCP, onINP, onLCP } from 'web-vitals';
import { PROBE_BINDING, type ProbeReport, SETTLED_KEY } from '../recorder/probe-protocol.ts';

type Binding = (...report: ProbeReport) => Promise<void>;

let send = takeBinding();
if (window === window.top && (isWebPage() || window.opener)) {
  // A popup starts blank, and keeps that window for a page of its opener's origin: the probe is not run again.
  if (isWebPage()) watchVitals();
  else addEventListener('DOMContentLoaded', () => isWebPage() && watchVitals());
  watchLoad();
  offerSettled();
}

function takeBinding(): Binding | undefined {
  const binding = Reflect.get(window, PROBE_BINDING) as Binding | undefined;
  Reflect.deleteProperty(window, PROBE_BINDING);
  return binding;
}

function isWebPage(): boolean {
  return location.protocol.startsWith('http');
}

async function report(measure: ProbeReport[0], value: number, id: string): Promise<void> {
  try {
    // Over BiDi the binding is installed only after this script has run.
    send ??= takeBinding();
    if (isWebPage()) await send?.(measure, value, id, location.origin + location.pathname);
  } catch {
    // A page that tampers with JSON breaks the binding, and must not get an uncaught error for it.
  }
}

function watchVitals(): void {
  const as = (measure: ProbeReport[0]) => (metric: Metric) => report(measure, metric.value, metric.id);
  onFCP(as('fcpMs'));
  onLCP(as('lcpMs'), { reportAllChanges: true });
  onCLS(as('cls'), { reportAllChanges: true });
  onINP(as('inpMs'), { reportAllChanges: true, durationThreshold: 16 });
}

function watchLoad(): void {
  const loaded = (): void => {
    const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (entry?.loadEventStart) report('loadMs', entry.loadEventStart, String(performance.timeOrigin));
  };
  addEventListener('load', loaded, { once: true });
}

/** The browser tells of a paint or an interaction only after the next frame is shown, and web-vitals when it is idle. */
function offerSettled(): void {
  let settled: Promise<unknown> = Promise.resolve();
  const unsettle = (): void => {
    settled = new Promise((resolve) => {
      requestAnimationFrame(() => requestAnimationFrame(() => (requestIdleCallback ?? setTimeout)(resolve)));
    });
  };
  for (const type of ['DOMContentLoaded', 'load', 'click', 'keyup']) addEventListener(type, unsettle, true);
  Object.defineProperty(window, Symbol.for(SETTLED_KEY), { value: () => settled });
}
