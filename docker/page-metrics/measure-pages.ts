import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from '@playwright/test';
import { reportHook } from '../playwright/hook-reports.ts';
import { onCall } from '../playwright/internals/calls.ts';
import { onHttpRequest } from '../playwright/internals/http-channels.ts';
import { onContext, optionsOf } from '../playwright/internals/instrumentation.ts';
import { realNow } from '../playwright/internals/steady-clock.ts';
import { onWorkerEvent } from '../playwright/internals/worker-events.ts';
import { PAGE_ANNOTATION } from '../protocol/page-report.ts';
import { ApiCalls } from './api-calls.ts';
import { Recording } from './recording.ts';
import { watchRoutes } from './routed.ts';
import { settle, watchContext } from './watch-context.ts';

/** The probe gets the real clock under these names, since `page.clock` replaces the page's. */
const CLOCK = ['performance', 'setTimeout', 'requestAnimationFrame', 'requestIdleCallback'];

/** Measures the pages of each test that this worker runs, and adds the report to the test's result. */
export function measurePages(): void {
  const probe = probeScript();
  const open = new Set<BrowserContext>();
  let recording = new Recording();
  let apiCalls = new ApiCalls();
  let hadBrowser = false;
  let madeContext = false;

  const seesCalls = onCall(({ method }, proceed) => {
    if (method !== 'newContext') return proceed();
    return proceed().then((context) => {
      madeContext = true;
      return context;
    });
  });
  if (!seesCalls || !watchRoutes()) {
    reportHook('requests', false);
    return;
  }

  onContext({
    created: (context) => {
      if (!optionsOf(context)) return;
      hadBrowser = true;
      open.add(context.once('close', () => open.delete(context)));
      return watchContext(context, probe, () => recording);
    },
    closing: settle,
  });

  onHttpRequest(() => apiCalls);

  onWorkerEvent('testBegin', () => {
    apiCalls = new ApiCalls();
    recording = new Recording();
    hadBrowser = open.size > 0;
    madeContext = false;
  });
  onWorkerEvent('testEnd', (result) => {
    if (madeContext && !hadBrowser) reportHook('requests', false);
    const pages = hadBrowser ? recording.report(realNow()) : undefined;
    // Where a page was loaded the figures are its own, and a call that only prepares the test must not mix in.
    const calls = pages?.requests?.value ? undefined : apiCalls.report(realNow());
    if (!pages && !calls) return;
    const description = JSON.stringify({ ...pages, ...calls });
    result.annotations = [...(result.annotations ?? []), { type: PAGE_ANNOTATION, description }];
  });
}

function probeScript(): string {
  const source = readFileSync(join(__dirname, 'page-probe.cjs'), 'utf8');
  return `try { ((${CLOCK}) => {${source}\n})(${CLOCK.map((name) => `window.${name}`)}) } catch {}`;
}
