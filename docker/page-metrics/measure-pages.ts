import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { BrowserContext } from '@playwright/test';
import { onWorkerEvent } from '../playwright/worker-events.ts';
import { Recording } from './recording.ts';
import { PAGE_ANNOTATION } from './report.ts';
import { settle, watchContext } from './watch-context.ts';

/** The hook through which Playwright's own traces and screenshots see every context, however it was made. */
interface Instrumented {
  _instrumentation?: {
    addListener(listener: Record<string, (context: BrowserContext) => Promise<void>>): void;
  };
}

/** The probe gets the real clock under these names, since `page.clock` replaces the page's. */
const CLOCK = ['performance', 'setTimeout', 'requestAnimationFrame', 'requestIdleCallback'];

/** Measures the pages of each test that this worker runs, and adds the report to the test's result. */
export function measurePages(proxied: boolean): void {
  const open = new Set<BrowserContext>();
  let recording = new Recording(proxied);
  let hadBrowser = false;

  // The worker's entry point belongs to the Playwright that runs the test, wherever the project keeps it.
  const playwright = createRequire(process.argv[1] ?? __filename)('playwright-core') as Instrumented;
  const source = readFileSync(join(__dirname, 'page-probe.cjs'), 'utf8');
  const probe = `try { ((${CLOCK}) => {${source}\n})(${CLOCK.map((name) => `window.${name}`)}) } catch {}`;
  playwright._instrumentation?.addListener({
    runAfterCreateBrowserContext: (context) => {
      hadBrowser = true;
      open.add(context.once('close', () => open.delete(context)));
      return watchContext(context, probe, () => recording);
    },
    runBeforeCloseBrowserContext: settle,
  });

  onWorkerEvent('testBegin', () => {
    recording = new Recording(proxied);
    hadBrowser = open.size > 0;
  });
  onWorkerEvent('testEnd', (result) => {
    if (!hadBrowser) return;
    const description = JSON.stringify(recording.report(Date.now()));
    result.annotations = [...(result.annotations ?? []), { type: PAGE_ANNOTATION, description }];
  });
}
