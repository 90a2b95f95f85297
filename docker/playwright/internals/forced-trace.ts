/**
 * Playwright's config turns tracing on for all tests or for none, and a trace slows its test. To trace only some, this
 * needs a worker to call `_tracing.startIfNeeded` on each test after it has begun, and to keep the result in `_options`.
 */
import type { Tracing } from '@playwright/test';
import { onCall } from './calls.ts';
import { unnoticed } from './instrumentation.ts';
import { runningTest } from './running-test.ts';
import { onWorkerEvent } from './worker-events.ts';
import { reportHook } from './worker-frames.ts';

interface TestTracing {
  startIfNeeded?(options: unknown): Promise<void>;
  _options?: object;
}

/** Has the tests with these ids leave a trace if they fail. Its film is recorded only `withFrames`. */
export function traceTests(ids: readonly string[], withFrames: boolean): void {
  let forced: TestTracing | undefined;
  onWorkerEvent('testBegin', ({ testId }) => {
    forced = undefined;
    const tracing = (runningTest()?.info() as { _tracing?: TestTracing } | undefined)?._tracing;
    const start = tracing?.startIfNeeded?.bind(tracing);
    reportHook('tracing', start !== undefined);
    if (!tracing || !start || !ids.includes(testId)) return;
    tracing.startIfNeeded = async (own) => {
      await start(own);
      if (tracing._options) return;
      forced = tracing;
      await start({ mode: 'retain-on-failure', screenshots: withFrames, attachments: false });
    };
  });
  // A context takes one trace at a time. Ours must give way to a test's own, which would otherwise fail because of it.
  const started = new WeakSet<object>();
  onCall(({ target, method }, proceed) => {
    if (method === 'tracingStop') started.delete(target);
    if (!forced || method !== 'tracingStart') return proceed();
    if (!started.has(target)) return proceed().finally(() => started.add(target));
    forced._options = undefined;
    return unnoticed(target, () => (target as Tracing).stop()).then(proceed);
  });
}
