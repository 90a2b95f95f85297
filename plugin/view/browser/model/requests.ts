/** A run's requests, as its waterfall shows them and as HAR. */
import { isBad, type LoggedRequest, wasPending } from '../../../../docker/protocol/events.ts';
import type { KeptLog } from '../../formats/run-details.ts';
import type { Run } from './run.ts';

export interface TimedRequest extends LoggedRequest {
  /** For one that never ended, the end of the attempt. */
  untilMs: number;
  /** `pending` had no end yet when the test failed. */
  trouble?: 'failed' | 'pending';
}

/** The requests that began during one step. */
export interface RequestGroup {
  name: string;
  stepFailed: boolean;
  requests: TimedRequest[];
}

/** A request between two steps counts for the earlier, whose page made it. Steps that made none are left out. */
export function requestsByStep({ phases = [], ms = 0 }: Run, { requests, failure }: KeptLog): RequestGroup[] {
  const steps = phases.filter(({ start }) => start !== undefined).toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0));
  const groups = [{ name: steps.length > 0 ? 'Before the first step' : 'Whole test', start: 0 }, ...steps].map(
    (step): RequestGroup => ({
      name: step.name,
      stepFailed: 'status' in step && step.status === 'failed',
      requests: [],
    }),
  );
  for (const request of requests) {
    // A fetch whose answer the page never reads has no end.
    const isUnread = request.type === 'fetch' && request.status !== undefined && request.endMs === undefined;
    const isPending = failure !== undefined && !isUnread && wasPending(request, failure.atMs);
    groups[steps.findLastIndex(({ start = 0 }) => start <= request.startMs) + 1]?.requests.push({
      ...request,
      untilMs: Math.max(
        request.startMs,
        request.endMs ?? (isUnread ? request.answeredMs : undefined) ?? failure?.atMs ?? ms,
      ),
      // Closing the page fails what it still waits for, so that failure says nothing.
      trouble: isPending && (request.status ?? 0) < 400 ? 'pending' : isBad(request) ? 'failed' : undefined,
    });
  }
  return groups.filter((group) => group.requests.length > 0);
}

/** HAR 1.2, with a page for each step. The log has no headers, cookies or queries, so neither has this. */
export function harOf(run: Run, log: KeptLog): object {
  const groups = requestsByStep(run, log);
  const timeAt = (ms = 0): string => new Date(run.at - (run.ms ?? 0) + ms).toISOString();
  const pages = groups.map(({ name, requests }, index) => ({
    id: `step-${index}`,
    title: name,
    startedDateTime: timeAt(requests[0]?.startMs),
    pageTimings: {},
  }));
  const entries = groups.flatMap(({ requests }, index) =>
    requests.map((request) => ({
      pageref: `step-${index}`,
      startedDateTime: timeAt(request.startMs),
      ...harEntry(request),
    })),
  );
  return { log: { version: '1.2', creator: { name: 'pandora-playwright', version: '1' }, pages, entries } };
}

function harEntry(request: TimedRequest): object {
  const { method, url, startMs, untilMs, answeredMs = untilMs, timing = {}, bytes = -1 } = request;
  const { dns = 0, connect = 0, tls = 0 } = timing;
  const wait = Math.max(0, answeredMs - startMs - dns - connect - tls);
  const receive = Math.max(0, untilMs - answeredMs);
  const message = { httpVersion: '', cookies: [], headers: [], headersSize: -1, bodySize: -1 };
  return {
    time: dns + connect + tls + wait + receive,
    request: { ...message, method, url, queryString: [] },
    response: {
      ...message,
      status: request.status ?? 0,
      statusText: '',
      content: { size: Math.max(0, bytes), mimeType: request.contentType ?? 'x-unknown', text: request.body },
      redirectURL: request.location ?? '',
      _transferSize: bytes,
      _error: request.trouble === 'pending' ? 'Still pending when the test failed' : request.failure,
    },
    cache: {},
    // HAR counts TLS both by itself and as a part of connecting.
    timings: { dns, connect: connect + tls, ssl: tls, send: 0, wait, receive },
    serverIPAddress: request.ip,
    _resourceType: request.type,
    _requestId: request.requestId,
    _traceId: request.traceId,
  };
}
