import type { BrowserContext, Frame, Page, Request, Response, Route, WebSocket } from '@playwright/test';
import { tryOr } from '../common/fallbacks.ts';
import type { Call } from '../playwright/internals/calls.ts';
import { isHandshakeError } from '../playwright/internals/client-certificates.ts';
import { optionsOf, unnoticed } from '../playwright/internals/instrumentation.ts';
import { socketStatus, wasCancelled } from '../playwright/internals/messages.ts';
import { realNow, steadyMs } from '../playwright/internals/steady-clock.ts';
import { cleanLine, cleanUrl } from '../protocol/addresses.ts';
import type { LoggedRequest, Timing } from '../protocol/events.ts';
import { answerFields, bodyStart, certificateOf, hasErrorText, serverFields } from './answer.ts';
import type { LogWriter } from './log-writer.ts';

const MAX_FETCHED = 1000;
/** The limit both for origins and for addresses that answered badly. */
const MAX_LOOKED_UP = 500;
/** The browser hands over a body only whole. */
const MAX_BODY_BYTES = 500_000;
const CLOCK_STEP_MS = 100;

/** Logs the requests of pages, frames, sockets and service workers during one attempt. */
export class BrowserRequests {
  /** Questions to the browser that have no answer yet. */
  readonly lookups = new Set<Promise<void>>();
  readonly #writer: LogWriter;
  readonly #withSizes: boolean;
  readonly #entries = new WeakMap<Request, LoggedRequest>();
  /** The first requests of popups that Playwright has not announced yet. */
  readonly #pageless = new Set<Request>();
  readonly #fetchedByRoutes = new Set<unknown>();
  readonly #origins = new Set<string>();
  readonly #clockOffsetMs = realNow() - steadyMs();
  /** Those whose text is to be read when it has come. */
  readonly #badAnswers = new WeakMap<Request, Response>();
  readonly #badUrls = new Set<string>();

  constructor(writer: LogWriter, withSizes: boolean) {
    this.#writer = writer;
    this.#withSizes = withSizes;
  }

  began(request: Request, context: BrowserContext): void {
    const [frame, before] = [frameOf(request), request.redirectedFrom()];
    const { proxy, clientCertificates } = optionsOf(context) ?? {};
    const entry = this.#writer.add('requests', {
      from: request.serviceWorker() ? 'worker' : frame?.parentFrame() ? 'frame' : 'page',
      page: this.#writer.pageNumber(frame?.page()),
      type: request.isNavigationRequest() ? 'document' : request.resourceType(),
      method: request.method(),
      url: cleanUrl(request.url()),
      redirectedFrom: before ? this.#entries.get(before)?.id : undefined,
      startMs: this.#writer.now(),
      via: clientCertificates ? 'client-certificates' : proxy && 'proxy',
    });
    this.#entries.set(request, entry);
    if (!frame && entry.type === 'document') this.#pageless.add(request);
  }

  pageOpened(): void {
    for (const request of this.#pageless) {
      const page = this.#writer.pageNumber(frameOf(request)?.page());
      if (page !== undefined && this.#pageless.delete(request)) this.#amend(request, { page });
    }
  }

  /** Sees what a test's routes do. */
  called({ target, method, params }: Call): void {
    if (method === 'fetch') {
      if (this.#fetchedByRoutes.size === MAX_FETCHED) this.#fetchedByRoutes.clear();
      this.#fetchedByRoutes.add(params.url);
    } else if ((method === 'fulfill' || method === 'abort') && 'request' in target) {
      const request = (target as Route).request();
      const refetched = this.#fetchedByRoutes.delete(request.url()) || params.fetchResponseUid !== undefined;
      this.#amend(request, { routed: method === 'abort' ? 'aborted' : refetched ? 'refetched' : 'mocked' });
    }
  }

  answered(response: Response): void {
    const request = response.request();
    const entry = this.#entries.get(request);
    if (!entry) return;
    // Redirects are joined by the machine's clock.
    const clockHeld = Math.abs(realNow() - steadyMs() - this.#clockOffsetMs) <= CLOCK_STEP_MS;
    this.#amend(request, {
      ...answerFields(entry, request.url(), response.status(), response.headers()),
      answeredMs: this.#writer.now(),
      servedBy: response.fromServiceWorker() ? 'worker' : undefined,
      timing: timingOf(request.timing(), clockHeld ? firstHop(request)?.timing() : undefined),
    });
    if (entry.routed || entry.servedBy) return;
    const origin = entry.url.split('/', 3).join('/');
    const isNewOrigin = isNew(this.#origins, origin);
    const isNewError = response.status() >= 400 && isNew(this.#badUrls, entry.url);
    if (isNewOrigin || isNewError || entry.type === 'document') this.#lookUp(request, () => serverOf(response, entry));
    // For a file of any other type, Playwright may get the body by asking the site again.
    if (isNewError && hasErrorText(entry) && /^(?:document|xhr|fetch)$/.test(entry.type))
      this.#badAnswers.set(request, response);
  }

  finished(request: Request): void {
    const entry = this.#amend(request, { endMs: this.#writer.now() });
    if (entry && this.#withSizes && !entry.routed) this.#lookUp(request, () => sizeOf(request, entry));
    const badAnswer = this.#badAnswers.get(request);
    if (entry && badAnswer) this.#lookUp(request, () => bodyOf(badAnswer, entry));
  }

  failed(request: Request): void {
    const failure = request.failure()?.errorText ?? 'Failed';
    const how = wasCancelled(failure) ? { cancelled: true } : { failure: cleanLine(failure) };
    this.#amend(request, { endMs: this.#writer.now(), ...how });
  }

  socketOpened(socket: WebSocket, page: Page): void {
    const writer = this.#writer;
    const fields = { from: 'page', type: 'websocket', method: 'GET', url: cleanUrl(socket.url()) } as const;
    const entry = writer.add('requests', { ...fields, page: this.#writer.pageNumber(page), startMs: writer.now() });
    const amend = (change: Partial<LoggedRequest>): void => writer.amend('requests', entry, change);
    const answered = (status: number): void => {
      if (entry.status === undefined) amend({ status, answeredMs: writer.now() });
    };
    socket.once('framesent', () => answered(101)).once('framereceived', () => answered(101));
    socket.once('close', () => amend({ endMs: writer.now() }));
    socket.once('socketerror', (error) => {
      const status = socketStatus(error);
      if (status) answered(status);
      else amend(wasCancelled(error) ? { cancelled: true } : { failure: cleanLine(error) || 'Failed' });
      amend({ endMs: writer.now() });
    });
  }

  #amend(request: Request, change: Partial<LoggedRequest>): LoggedRequest | undefined {
    const entry = this.#entries.get(request);
    if (entry) this.#writer.amend('requests', entry, change);
    return entry;
  }

  #lookUp(request: Request, ask: () => Promise<Partial<LoggedRequest>>): void {
    const lookup = unnoticed(request, async () => this.#amend(request, await ask()));
    this.lookups.add(lookup);
    void lookup.then(() => this.lookups.delete(lookup));
  }
}

/** Each stage's length, from Playwright's marks, in which -1 is a stage that did not happen or cannot be seen. */
export function timingOf(marks: ReturnType<Request['timing']>, firstHop?: { startTime: number }): Timing {
  const span = (start: number, end: number): number | undefined =>
    start >= 0 && end > start ? Number((end - start).toFixed(3)) : undefined;
  const { connectStart, secureConnectionStart, connectEnd } = marks;
  return {
    redirects: firstHop?.startTime ? span(firstHop.startTime, marks.startTime) : undefined,
    dns: span(marks.domainLookupStart, marks.domainLookupEnd),
    connect: span(connectStart, secureConnectionStart > 0 ? secureConnectionStart : connectEnd),
    tls: span(secureConnectionStart || -1, connectEnd),
    firstByte: marks.startTime > 0 ? span(0, marks.responseStart) : undefined,
  };
}

function isNew(seen: Set<string>, key: string): boolean {
  return seen.size < MAX_LOOKED_UP && !seen.has(key) && Boolean(seen.add(key));
}

/** Nothing for a request that no redirect led to. */
function firstHop(request: Request): Request | undefined {
  const before = request.redirectedFrom();
  return before ? (firstHop(before) ?? before) : undefined;
}

/** Nothing for a request of a service worker, or of a popup that has no page yet. */
function frameOf(request: Request): Frame | undefined {
  return tryOr(() => request.frame(), undefined);
}

async function serverOf(response: Response, entry: LoggedRequest): Promise<Partial<LoggedRequest>> {
  // With client certificates the browser is shown one of Playwright's, for every host.
  const isSites = entry.url.startsWith('https:') && entry.via !== 'client-certificates';
  const [server, tls] = await Promise.all([response.serverAddr(), isSites ? response.securityDetails() : undefined]);
  return {
    ...serverFields(entry, server?.ipAddress, server?.port),
    certificate: certificateOf((tls?.validTo ?? 0) * 1000, tls?.subjectName, tls?.issuer),
  };
}

async function bodyOf(response: Response, { contentType, via }: LoggedRequest): Promise<Partial<LoggedRequest>> {
  const { responseBodySize } = await response.request().sizes();
  const body = responseBodySize > MAX_BODY_BYTES ? undefined : bodyStart(await response.body(), contentType);
  // That answer is Playwright's own, and the site gave none.
  const isStandIn = via === 'client-certificates' && isHandshakeError(body ?? '');
  return isStandIn ? { status: undefined, answeredMs: undefined, failure: body } : { body };
}

async function sizeOf(request: Request, { status = 0, servedBy }: LoggedRequest): Promise<Partial<LoggedRequest>> {
  const { responseHeadersSize, responseBodySize } = await request.sizes();
  const bytes = Math.max(0, responseHeadersSize + responseBodySize);
  // Outside Chromium, the size of a body that came without a `Content-Length` is not the size that was sent.
  const browser = frameOf(request)?.page().context().browser()?.browserType().name() ?? 'chromium';
  const hasLength = async (): Promise<boolean> => 'content-length' in ((await request.response())?.headers() ?? {});
  const isTrue = browser === 'chromium' || [0, 204, 304].includes(status) || (await hasLength());
  // Only its size tells that an answer came from the browser's cache.
  const isCached = responseHeadersSize > 0 && bytes === 0;
  return { bytes: isTrue ? bytes : -1, servedBy: servedBy ?? (isCached ? 'cache' : undefined) };
}
