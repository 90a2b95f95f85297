/**
 * The event log of one attempt at a test: facts only, written as they happen. Every time that ends in `Ms` counts from
 * the attempt's beginning, on the clock of its steps. Every address has been through `cleanUrl`, so it has no login,
 * query or session id. Pages are numbered, in the order in which they were first seen.
 */
export interface EventLog {
  /** Each list is in the order in which its entries began. */
  requests: LoggedRequest[];
  navigations: LoggedNavigation[];
  calls: LoggedCall[];
  errors: LoggedError[];
  dialogs: LoggedDialog[];
  vitals: LoggedVital[];
  /** What went past the log's bounds, and was only counted. Errors and whatever is slow are the last to be left out. */
  omitted: Counts;
  /** `chromium`, `firefox` or `webkit`. Absent if the attempt had no browser. */
  browser?: string;
  /** The task asks for page metrics, so vitals and sizes were logged. */
  wantsMetrics?: boolean;
  /** The task asks for a phase for each page, and the test's source has no `test.step`, reached or not. */
  wantsPageSteps?: boolean;
  /** When each error of the attempt's result arose. Absent if the attempt was cut off or its worker died. */
  errorsAtMs?: number[];
  /** Set by the runner for an attempt that failed: the time of its first error, and the page that the test was on. */
  failure?: { atMs: number; page?: number };
}

export interface Counts {
  /** These three are of the browser's requests. */
  requests: number;
  failedRequests: number;
  bytes: number;
  errors: number;
}

interface Entry {
  /** Unique in the log, and rising. */
  id: number;
}

/** One request. Each hop of a redirect is a request of its own. */
export interface LoggedRequest extends Entry {
  /** `frame` is an inner frame, `worker` a service worker, and `test` Playwright's `request` or Node's `fetch`. */
  from: 'page' | 'frame' | 'worker' | 'test';
  /** Absent for the test's own, a service worker's, and the first request of a popup. */
  page?: number;
  /** Playwright's resource type, such as `document`, `script`, `xhr` or `websocket`. The test's own are `fetch`. */
  type: string;
  method: string;
  url: string;
  /** The `id` of the request whose answer led here. */
  redirectedFrom?: number;
  startMs: number;
  /** When the answer's headers came. */
  answeredMs?: number;
  /** When the last byte came, or it failed. An answer whose body the page never reads may have no end. */
  endMs?: number;
  /** Absent if there was no answer, and for a shared worker's script. A socket has 101 once it has carried a message. */
  status?: number;
  /** The network's error, such as `net::ERR_CONNECTION_REFUSED` or `ECONNRESET`. It may follow a `status`. */
  failure?: string;
  /** The page or the test gave it up, which is no failure. */
  cancelled?: boolean;
  /** A route of the test made its answer up, fetched that out of the browser's sight, or aborted it. */
  routed?: 'mocked' | 'refetched' | 'aborted';
  /** What answered in the network's place. */
  servedBy?: 'cache' | 'worker';
  /** What stood between browser and site. Playwright has a proxy of its own for client certificates. */
  via?: 'proxy' | 'client-certificates';
  timing?: Timing;
  /** Headers and body as sent. -1 if the browser cannot tell. */
  bytes?: number;
  /** Without its parameters. */
  contentType?: string;
  /** Where a redirect points. */
  location?: string;
  /** The `ETag`, or else the `Last-Modified`, of a script or a style sheet. */
  version?: string;
  /** From a header such as `X-Request-Id`. */
  requestId?: string;
  /** From `Server-Timing` or `traceresponse`. */
  traceId?: string;
  /** The start of a bad answer's text, on one line and without markup. */
  body?: string;
  /** These three are known for documents, bad answers, and the first answer from each origin. */
  ip?: string;
  port?: number;
  certificate?: Certificate;
}

/** How long each stage of a request took. One that did not happen, or cannot be seen, is absent. */
export interface Timing {
  /** From the first request of its chain of redirects to this one. */
  redirects?: number;
  dns?: number;
  /** Without TLS. */
  connect?: number;
  tls?: number;
  /** From the request's own start, so it includes DNS, connect and TLS. */
  firstByte?: number;
}

export interface Certificate {
  subject?: string;
  issuer?: string;
  /** Milliseconds since 1970. */
  validTo: number;
  /** Whole days, by the worker's clock. */
  daysLeft: number;
}

/** A page began to show an address: a new document, or a new route of a single-page application. */
export interface LoggedNavigation extends Entry {
  page: number;
  url: string;
  atMs: number;
}

/** A call that the test made on a page, or on one of its frames or locators. What it typed is never kept. */
export interface LoggedCall extends Entry {
  page: number;
  /** As Playwright's protocol names it, such as `goto`, `click` or `expect`. */
  method: string;
  /** The element that it is about, in words such as `link "Invoice"`. */
  element?: string;
  /** What an `expect` checks, such as `to.be.visible` or `not.to.have.text`. */
  expectation?: string;
  startMs: number;
  /** Absent if it never returned. */
  endMs?: number;
  failed?: boolean;
}

/** An error in a page's console, or an exception that the page did not catch. Failed requests are not repeated here. */
export interface LoggedError extends Entry {
  kind: 'console' | 'uncaught';
  page?: number;
  /** Its first line. */
  text: string;
  /** The script that it came from. */
  url?: string;
  atMs: number;
}

export interface LoggedDialog extends Entry {
  page?: number;
  /** `alert`, `confirm`, `prompt` or `beforeunload`. */
  type: string;
  message: string;
  atMs: number;
}

export const VITALS = ['loadMs', 'fcpMs', 'lcpMs', 'cls', 'inpMs'] as const;

/** The latest value of a measure of one top-level document. */
export interface LoggedVital extends Entry {
  page: number;
  measure: (typeof VITALS)[number];
  value: number;
  url: string;
  /** When it was first reported. */
  atMs: number;
}

export const LOG_LISTS = ['requests', 'navigations', 'calls', 'errors', 'dialogs', 'vitals'] as const;

export type LogList = (typeof LOG_LISTS)[number];

/** What has changed in the log of a test's running attempt. An entry replaces the one that has its `id`. */
export interface EventsFrame {
  type: 'events';
  id: string;
  changes: Partial<EventLog>;
}

export function emptyLog(): EventLog {
  const omitted = { requests: 0, failedRequests: 0, bytes: 0, errors: 0 };
  return { requests: [], navigations: [], calls: [], errors: [], dialogs: [], vitals: [], omitted };
}

/** Whether the site answered with an error, or the network failed. What a test's own route did is neither. */
export function isBad({ status = 0, failure, routed }: LoggedRequest): boolean {
  return routed !== 'mocked' && routed !== 'aborted' && (status >= 400 || failure !== undefined);
}

/** What a request adds to the counts. A service worker repeats the page's requests, so only its bytes are added. */
export function countsOf(request: LoggedRequest): Omit<Counts, 'errors'> {
  const { from, type, routed, bytes = 0 } = request;
  const isPages = (from === 'page' || from === 'frame') && type !== 'websocket';
  return {
    requests: Number(isPages),
    failedRequests: Number(isPages && isBad(request)),
    bytes: routed ? 0 : Math.max(0, bytes),
  };
}

/** Whether a request is for the document of a page, and not of a frame. */
export function isNavigation({ from, type }: LoggedRequest): boolean {
  return from === 'page' && type === 'document';
}

/** Whether a call or a request had begun and not ended at some time. An open socket or event stream waits for nothing. */
export function wasPending(entry: LoggedCall | LoggedRequest, atMs: number): boolean {
  const staysOpen = 'type' in entry && (entry.type === 'websocket' || (entry.type === 'eventsource' && entry.status));
  return !staysOpen && entry.startMs <= atMs && (entry.endMs ?? Number.POSITIVE_INFINITY) > atMs;
}

/** The page that the test was on: the one that kept it waiting as its time ran out, or else the last that it dealt with. */
export function currentPage({ calls }: EventLog, atMs: number, timedOut: boolean): number | undefined {
  const waiting = timedOut ? calls.findLast((call) => wasPending(call, atMs)) : undefined;
  const dealtAtMs = (call: LoggedCall): number => (wasPending(call, atMs) ? call.startMs : (call.endMs ?? 0));
  const begun = calls.filter(({ startMs }) => startMs <= atMs);
  return (waiting ?? begun.sort((a, b) => dealtAtMs(a) - dealtAtMs(b)).at(-1))?.page;
}
