/** Event logs in bulk. An entry's `id` is its place among those given, and its page is 0. */
import { type EventLog, emptyLog, type LoggedRequest, type LogList } from '../../docker/protocol/events.ts';
import type { Frame } from '../../docker/protocol/frames.ts';

export type Logged = [LogList, object];

const whole = (url: string): string => (url.startsWith('/') ? `http://shop.test${url}` : url);

/** Unless `more` says otherwise, a script's request that is answered with 200 at once. */
export function request(url: string, startMs: number, more: Partial<LoggedRequest> = {}): Logged {
  const base = { from: 'page', page: 0, type: 'fetch', method: 'GET', status: 200 };
  return ['requests', { ...base, url: whole(url), startMs, answeredMs: startMs, endMs: startMs, ...more }];
}

export const UNANSWERED = { status: undefined, answeredMs: undefined, endMs: undefined };

export function navigation(url: string, startMs: number, more: Partial<LoggedRequest> = {}): Logged {
  return request(url, startMs, { type: 'document', ...more });
}

export function shown(url: string, atMs: number, page = 0): Logged {
  return ['navigations', { url: whole(url), atMs, page }];
}

export function call(startMs: number, more: object = {}): Logged {
  return ['calls', { page: 0, method: 'click', startMs, endMs: startMs, ...more }];
}

export function logOf(entries: Logged[], facts: Partial<EventLog> = {}): EventLog {
  const log = { ...emptyLog(), browser: 'chromium', wantsMetrics: true, ...facts };
  for (const [id, [list, entry]] of entries.entries()) log[list].push({ id, ...entry });
  return log;
}

export function events(id: string, ...args: Parameters<typeof logOf>): Frame {
  return { type: 'events', id, changes: logOf(...args) };
}
