import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { ClientRequest, IncomingMessage } from 'node:http';
import type { BrowserContext, Page, Request } from '@playwright/test';
import { type Answers, bareUrl, type Exchange } from '../protocol/failure.ts';
import { reportHook } from './hook-reports.ts';
import { onCall } from './internals/calls.ts';
import { onContext, unnoticed } from './internals/instrumentation.ts';
import { noteAtEnd, onTeardown } from './internals/test-body.ts';
import { onWorkerEvent } from './internals/worker-events.ts';

/** Enough for any test that catches errors in a loop. */
const MAX_SNAPSHOTS = 50;

/** Keeps what the site last answered, and adds to a failed test's result what that was when it failed. */
export function watchAnswers(): void {
  const pages = new WeakMap<Page, Answers>();
  const snapshots = new Map<string | undefined, Answers>();
  let api: Exchange | undefined;
  let active: Page | undefined;
  const update = (page: Page, change: Answers): void => {
    pages.set(page, { ...pages.get(page), ...change });
    if (change.page) api = undefined;
  };
  const now = (): Answers => ({ ...(active && pages.get(active)), api });

  const seesCalls = onCall(({ page, internal }, proceed) => {
    const answer = proceed();
    const activate = (): void => {
      if (page && !internal) active = page;
    };
    activate();
    answer.then(activate, activate);
    return answer;
  });
  const seesPages = onContext({ created: (context) => unnoticed(context, () => watchPages(context, update)) });
  reportHook('requests', seesCalls && seesPages);
  watchApi((exchange) => {
    api = exchange;
  });
  onWorkerEvent('testBegin', () => {
    snapshots.clear();
    [api, active] = [undefined, undefined];
  });
  // A soft assertion lets the test go on to other pages, and teardown closes them all.
  onWorkerEvent('stepEnd', ({ error }) => {
    if (error?.message && !snapshots.has(error.message) && snapshots.size < MAX_SNAPSHOTS)
      snapshots.set(error.message, now());
  });
  onTeardown({ begins: () => snapshots.set(undefined, now()) });
  noteAtEnd((error) => (error === undefined ? {} : { answers: snapshots.get(error) ?? snapshots.get(undefined) }));
}

function watchPages(context: BrowserContext, update: (page: Page, change: Answers) => void): void {
  context.on('request', (request) => {
    const page = pageOf(request);
    if (page && request.isNavigationRequest()) update(page, { next: { url: bareUrl(request.url()) } });
  });
  context.on('response', (response) => {
    const [request, status] = [response.request(), response.status()];
    const [page, url] = [pageOf(request), bareUrl(request.url())];
    if (!page) return;
    if (request.isNavigationRequest()) update(page, { page: { url, status }, next: undefined, script: undefined });
    else if (status >= 400 && /^(?:xhr|fetch)$/.test(request.resourceType()))
      update(page, { script: { method: request.method(), url, status } });
  });
}

/** Nothing for a request of an inner frame, of a service worker, or of a popup that has no page yet. */
function pageOf(request: Request): Page | undefined {
  try {
    return request.frame().parentFrame() ? undefined : request.frame().page();
  } catch {
    return undefined;
  }
}

/** Playwright's `request` goes through Node's `http`, and `fetch` through undici. */
function watchApi(answered: (exchange: Exchange) => void): void {
  listen('http.client.response.finish', (message) => {
    const { request, response } = message as { request: ClientRequest; response: IncomingMessage };
    const { method, protocol, path } = request;
    const url = path.startsWith('/') ? `${protocol}//${request.getHeader('host')}${path}` : path;
    if (method !== 'CONNECT') answered({ method, url: bareUrl(url), status: response.statusCode });
  });
  listen('undici:request:headers', (message) => {
    const { request, response } = message as {
      request: { method: string; origin: unknown; path: string };
      response: { statusCode: number };
    };
    const url = request.path.startsWith('/') ? `${request.origin}${request.path}` : request.path;
    answered({ method: request.method, url: bareUrl(url), status: response.statusCode });
  });
}

/** A worker that is kept for the next run announces an exit too. */
function listen(channel: string, listener: (message: unknown) => void): void {
  subscribe(channel, listener);
  process.on('exit', () => unsubscribe(channel, listener));
}
