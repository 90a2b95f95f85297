/** The one observer of a worker's tests. It writes each attempt's event log, and sends it on as it grows. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clearInterval, setInterval } from 'node:timers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, Dialog, Page } from '@playwright/test';
import { withoutSecrets } from '../evidence/secrets.ts';
import { type Interceptor, onCall } from '../playwright/internals/calls.ts';
import { onConsoleError } from '../playwright/internals/console-errors.ts';
import { onContext, optionsOf, unnoticed } from '../playwright/internals/instrumentation.ts';
import { runningTest } from '../playwright/internals/running-test.ts';
import { onTeardown } from '../playwright/internals/test-body.ts';
import { onWorkerEvent } from '../playwright/internals/worker-events.ts';
import { reportHook, sendToReporter } from '../playwright/internals/worker-frames.ts';
import type { JobOptions } from '../protocol/job-spec.ts';
import { RecordedAttempt } from './attempt.ts';
import { LIMITS, type Limits } from './log-writer.ts';
import { PROBE_BINDING, type ProbeReport, SETTLED_KEY } from './probe-protocol.ts';
import { recordTestRequests } from './test-requests.ts';

const SEND_EVERY_MS = 500;

/** The longest that a test waits for us, as when its page is stuck in a loop. */
const MAX_WAIT_MS = 500;

/** Once a worker has logged this many requests, each further attempt gets the smaller limits. The runner holds them all. */
const WORKER_REQUESTS = 10_000;
const SMALL_LIMITS: Limits = { ...LIMITS, requests: 50, calls: 50 };

/** The probe gets the real clock under these names, since `page.clock` replaces the page's. */
const CLOCK = ['performance', 'setTimeout', 'requestAnimationFrame', 'requestIdleCallback'];

/** What happens outside a test goes to a log that is not sent. */
let attempt = new RecordedAttempt(SMALL_LIMITS, false);
let madeContext = false;
const openContexts = new Set<BrowserContext>();

/** Vitals and sizes cost the browser some work, so they are logged only with `pageMetrics`. */
export function recordEvents({ pageMetrics = false, pageVisits = false }: JobOptions): void {
  const probe = pageMetrics ? probeScript() : undefined;
  const seesCalls = onCall(recordCall);
  const seesContexts = onContext({
    created: (context) => watch(context, probe),
    closing: (context) => settle(context, pageMetrics),
  });
  reportHook('requests', seesCalls && seesContexts);
  recordTestRequests(() => attempt.writer);
  sendEachLog(pageMetrics, pageVisits);
}

/** The page that the running test was on when the error with this message arose. */
export function pageOfError(message: string | undefined, timedOut: boolean): Page | undefined {
  return attempt.pageOfError(message, timedOut);
}

function sendEachLog(wantsMetrics: boolean, pageVisits: boolean): void {
  let running: { id: string; timer: NodeJS.Timeout } | undefined;
  let requestsLogged = 0;
  const send = (): void => {
    const changes = running && attempt.writer.takeChanges();
    if (running && changes) sendToReporter({ type: 'events', id: running.id, changes: withoutSecrets(changes) });
  };
  const sendWithLatest = (): void => {
    attempt.writer.sample();
    send();
  };
  onWorkerEvent('testBegin', ({ testId }) => {
    attempt = new RecordedAttempt(requestsLogged < WORKER_REQUESTS ? LIMITS : SMALL_LIMITS, wantsMetrics);
    // A test that fails before its first step must not get other phases than it has when it passes.
    const wantsPageSteps = pageVisits && !/\.step\s*\(/.test(String(runningTest()?.info().fn));
    Object.assign(attempt.writer.log, { wantsMetrics, wantsPageSteps });
    for (const context of openContexts) noteBrowser(context);
    running = { id: testId, timer: setInterval(sendWithLatest, SEND_EVERY_MS).unref() };
  });
  // The code that follows a step may never yield to a timer.
  onWorkerEvent('stepEnd', ({ error }) => {
    if (error) attempt.stepFailed(error.message);
    send();
  });
  onTeardown({ begins: () => attempt.bodyEnded() });
  onWorkerEvent('testEnd', ({ errors = [] }) => {
    attempt.writer.log.errorsAtMs = errors.map(({ message }) => attempt.errorAtMs(message));
    sendWithLatest();
    // An older Playwright has the hook on contexts, but does not call it.
    if (madeContext && !attempt.writer.log.browser) reportHook('requests', false);
    madeContext = false;
    requestsLogged += attempt.writer.log.requests.length;
    clearInterval(running?.timer);
    running = undefined;
  });
  process.on('exit', sendWithLatest);
}

const recordCall: Interceptor = (call, proceed) => {
  const { page, method, internal } = call;
  attempt.requests.called(call);
  const answer = proceed();
  if (page && !internal) attempt.called({ ...call, page }, answer);
  if (method === 'newContext') answer.then(() => (madeContext = true)).catch(() => {});
  return answer;
};

async function watch(context: BrowserContext, probe: string | undefined): Promise<void> {
  if (!optionsOf(context)) return;
  openContexts.add(context.once('close', () => openContexts.delete(context)));
  noteBrowser(context);
  await bounded(context, () => {
    context.on('request', (request) => attempt.requests.began(request, context));
    context.on('response', (response) => attempt.requests.answered(response));
    context.on('requestfinished', (request) => attempt.requests.finished(request));
    context.on('requestfailed', (request) => attempt.requests.failed(request));
    context.on('dialog', (dialog) => recordDialog(dialog, context));
    context.on('weberror', (thrown) => {
      const { name, message, stack = '' } = thrown.error();
      const url = /^\s+at .*?(https?:\/\/\S+?):\d+:\d+\)?$/m.exec(stack)?.[1];
      attempt.pageError('uncaught', `Uncaught ${name ? `${name}: ` : ''}${message}`, thrown.page(), url);
    });
    onConsoleError(context, ({ text, page, url }) => attempt.pageError('console', text, page, url));
    context.on('page', watchPage).pages().forEach(watchPage);
    return probe && installProbe(context, probe);
  });
}

function watchPage(page: Page): void {
  attempt.requests.pageOpened();
  // A popup has left about:blank by the time that it is announced.
  attempt.showed(page);
  page.on('framenavigated', (frame) => frame.parentFrame() || attempt.showed(page));
  page.on('websocket', (socket) => attempt.requests.socketOpened(socket, page));
}

function noteBrowser(context: BrowserContext): void {
  attempt.writer.log.browser = context.browser()?.browserType().name() ?? 'chromium';
}

/** Playwright closes a dialog only if nobody listens for it. Ours is the first listener, and must not count as one. */
function recordDialog(dialog: Dialog, context: BrowserContext): void {
  attempt.dialog(dialog);
  const listeners = [context, dialog.page()].map((owner) =>
    (owner as NodeJS.EventEmitter | null)?.listenerCount('dialog'),
  );
  if (listeners[0] === 1 && !listeners[1])
    void unnoticed(context, () => (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()));
}

function probeScript(): string {
  const source = readFileSync(join(__dirname, 'page-probe.cjs'), 'utf8');
  return `try { ((${CLOCK}) => {${source}\n})(${CLOCK.map((name) => `window.${name}`)}) } catch {}`;
}

function installProbe(context: BrowserContext, probe: string): Promise<unknown> {
  const binding = context.exposeBinding(PROBE_BINDING, ({ page }, ...report) => {
    attempt.probed(page, report as ProbeReport);
    // Never answered: delivering an answer costs the page more than the report did.
    return new Promise(() => {});
  });
  return Promise.all([binding, context.addInitScript(probe)]);
}

/** Lets a context that is about to close answer what we have asked, and its pages report their last paint and interaction. */
function settle(context: BrowserContext, hasProbe: boolean): Promise<void> {
  const settled = `window[Symbol.for('${SETTLED_KEY}')]?.().then(() => {})`;
  const pages = hasProbe ? context.pages() : [];
  return bounded(context, () =>
    Promise.allSettled([...attempt.requests.lookups, ...pages.map((page) => page.evaluate(settled))]),
  );
}

async function bounded(context: BrowserContext, work: () => unknown): Promise<void> {
  await Promise.race([unnoticed(context, work), sleep(MAX_WAIT_MS, undefined, { ref: false })]);
}
