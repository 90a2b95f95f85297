/**
 * Needs Playwright's `request` to run on Node's `http` in the test's own process, and the diagnostics channels of `http`
 * and `fetch`, which Node calls experimental. Where either changes, those requests are missing from the log.
 */
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { errorMonitor } from 'node:events';
import type { ClientRequest, IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';

/** Hears what becomes of one request. */
export interface RequestListener {
  answered(status: number, headers: Record<string, string | undefined>, socket: Socket | undefined): void;
  /** A part of the body, as it was sent. Before Node 24, `fetch` tells of none. */
  received(chunk: Uint8Array): void;
  /** May be called again, and then the first call holds. */
  ended(how: { failure?: string; cancelled?: boolean }): void;
}

type OnRequest = (method: string, url: string) => RequestListener;

interface FetchRequest {
  method: string;
  origin: unknown;
  path: string;
}

const listeners = new WeakMap<object, RequestListener>();
const subscriptions: Parameters<typeof unsubscribe>[] = [];

/** Calls `began` for each HTTP request that this process makes. */
export function onNodeRequest(began: OnRequest): void {
  hearHttp(began);
  hearFetch(began);
  // A worker that is kept for the next run announces an exit too.
  process.on('exit', () => {
    for (const subscription of subscriptions) unsubscribe(...subscription);
  });
}

function hearHttp(began: OnRequest): void {
  const begin = ({ request }: { request: ClientRequest }): void => {
    if (listeners.has(request)) return;
    const listener = began(
      request.method,
      addressOf(`${request.protocol}//${request.getHeader('host')}`, request.path),
    );
    listeners.set(request, listener);
    request.once(errorMonitor, (error: Error) => listener.ended(endingOf(error, request.socket)));
  };
  // Node 20 has only the second.
  hear('http.client.request.created', begin);
  hear('http.client.request.start', begin);
  hear(
    'http.client.response.finish',
    ({ request, response }: { request: ClientRequest; response: IncomingMessage }) => {
      begin({ request });
      const { statusCode = 0, headers, socket, push } = response;
      const listener = listeners.get(request);
      listener?.answered(statusCode, Object.fromEntries(Object.entries(headers).map(asText)), socket);
      // A listener for `data` would start the stream before its owner is ready.
      response.push = (chunk: Uint8Array | null, encoding) => {
        if (chunk) listener?.received(chunk);
        else if (response.complete) listener?.ended({});
        return push.call(response, chunk, encoding);
      };
      request.once('close', () => listener?.ended(response.complete ? {} : endingOf(undefined, socket)));
    },
  );
}

function hearFetch(began: OnRequest): void {
  const sockets = new WeakMap<object, Socket>();
  hear('undici:request:create', ({ request }: { request: FetchRequest }) =>
    listeners.set(request, began(request.method, addressOf(String(request.origin), request.path))),
  );
  hear('undici:client:sendHeaders', ({ request, socket }: { request: FetchRequest; socket: Socket }) =>
    sockets.set(request, socket),
  );
  hear('undici:request:headers', ({ request, response }: { request: FetchRequest; response: FetchAnswer }) =>
    listeners.get(request)?.answered(response.statusCode, headersOf(response), sockets.get(request)),
  );
  hear('undici:request:bodyChunkReceived', ({ request, chunk }: { request: FetchRequest; chunk: Uint8Array }) =>
    listeners.get(request)?.received(chunk),
  );
  hear('undici:request:trailers', ({ request }: { request: FetchRequest }) => listeners.get(request)?.ended({}));
  hear('undici:request:error', ({ request, error }: { request: FetchRequest; error: NodeJS.ErrnoException }) => {
    const cancelled = error.name === 'AbortError' || error.name === 'TimeoutError';
    listeners.get(request)?.ended(cancelled ? { cancelled } : { failure: error.code ?? error.message });
  });
}

interface FetchAnswer {
  statusCode: number;
  /** Names and values by turns. */
  headers: unknown[];
}

function headersOf({ headers }: FetchAnswer): Record<string, string> {
  return Object.fromEntries(headers.flatMap((name, at) => (at % 2 ? [] : [asText([name, headers[at + 1]])])));
}

function asText([name, value]: [unknown, unknown]): [string, string] {
  return [String(name).toLowerCase(), String(value)];
}

/** A request to a proxy has the whole address as its path. */
function addressOf(origin: string, path: string): string {
  return path.startsWith('/') ? origin + path : path;
}

/** Node reports a reset also when it is this side that gives a request up. Then the other side has closed nothing. */
function endingOf(
  error: NodeJS.ErrnoException | undefined,
  socket: Socket | null,
): { failure?: string; cancelled?: true } {
  const cause: NodeJS.ErrnoException | undefined = error ?? socket?.errored ?? undefined;
  const failure = cause ? (cause.code ?? cause.message) : 'ECONNRESET';
  const gaveUp = failure === 'ABORT_ERR' || (failure === 'ECONNRESET' && !cause?.syscall && !socket?.readableEnded);
  return gaveUp ? { cancelled: true } : { failure };
}

function hear<Message extends { request: { method: string } }>(
  channel: string,
  listener: (message: Message) => unknown,
): void {
  const guarded = (message: unknown): void => {
    try {
      // A tunnel's opening is part of the request that goes through it.
      if ((message as Message).request.method !== 'CONNECT') listener(message as Message);
    } catch {
      // What a subscriber throws would end the worker. This way only the entry is incomplete.
    }
  };
  subscribe(channel, guarded);
  subscriptions.push([channel, guarded]);
}
