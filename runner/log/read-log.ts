/** Joins an attempt's `events` frames into its log. They come from the test's own process, so nothing is taken on trust. */
import { currentPage, type EventLog, emptyLog, LOG_LISTS, type LogList, VITALS } from '../../docker/protocol/events.ts';
import type { ReportedResult } from '../../docker/protocol/frames.ts';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';

const MAX_TEXT_BYTES = 1000;

/** A `time` is on the attempt's clock. A `word` is of our own or Playwright's vocabulary, and `text` is the site's. */
type Kind = 'number' | 'time' | 'flag' | 'word' | 'text' | readonly string[] | Shape;

/** The fields of an object. Without one whose name ends in `!`, it is left out whole. */
interface Shape {
  [field: string]: Kind;
}

const SPAN: Shape = { 'id!': 'number', 'startMs!': 'time', endMs: 'time' };
const MOMENT: Shape = { 'id!': 'number', 'atMs!': 'time' };

const ENTRIES: Record<LogList, Shape> = {
  requests: {
    ...SPAN,
    'from!': ['page', 'frame', 'worker', 'test'],
    'type!': 'word',
    'method!': 'word',
    'url!': 'text',
    page: 'number',
    redirectedFrom: 'number',
    answeredMs: 'time',
    status: 'number',
    failure: 'text',
    cancelled: 'flag',
    routed: ['mocked', 'refetched', 'aborted'],
    servedBy: ['cache', 'worker'],
    via: ['proxy', 'client-certificates'],
    timing: { redirects: 'number', dns: 'number', connect: 'number', tls: 'number', firstByte: 'number' },
    bytes: 'number',
    contentType: 'text',
    location: 'text',
    version: 'text',
    requestId: 'text',
    traceId: 'text',
    body: 'text',
    ip: 'text',
    port: 'number',
    certificate: { 'validTo!': 'number', 'daysLeft!': 'number', subject: 'text', issuer: 'text' },
  },
  navigations: { ...MOMENT, 'page!': 'number', 'url!': 'text' },
  calls: { ...SPAN, 'page!': 'number', 'method!': 'word', element: 'text', expectation: 'word', failed: 'flag' },
  errors: { ...MOMENT, 'kind!': ['console', 'uncaught'], 'text!': 'text', page: 'number', url: 'text' },
  dialogs: { ...MOMENT, 'type!': 'word', 'message!': 'text', page: 'number' },
  vitals: { ...MOMENT, 'page!': 'number', 'measure!': VITALS, 'value!': 'number', 'url!': 'text' },
};

const FACTS: Shape = {
  omitted: { 'requests!': 'number', 'failedRequests!': 'number', 'bytes!': 'number', 'errors!': 'number' },
  browser: 'word',
  wantsMetrics: 'flag',
  wantsPageSteps: 'flag',
  failure: { 'atMs!': 'time', page: 'number' },
};

/** What is done to each text and time of a log as it is copied. */
interface Conversion {
  text?(text: string): string;
  time?(ms: number): number;
}

/** Nothing if no frame came. `result` tells when and where the attempt failed, if it did. */
export function readLog(
  frames: readonly Partial<EventLog>[],
  result: Pick<ReportedResult, 'status' | 'bodyEndMs'>,
): EventLog | undefined {
  const changes = frames.filter((change) => typeof change === 'object' && change !== null);
  if (changes.length === 0) return undefined;
  const latest = (list: LogList): unknown[] => {
    const entries = changes.flatMap((change): { id: number }[] => change[list] ?? []);
    return [...new Map(entries.map((entry) => [entry?.id, entry])).values()];
  };
  const log = copyOf({ ...changes.at(-1), ...Object.fromEntries(LOG_LISTS.map((list) => [list, latest(list)])) }, {});
  if (result.status === 'passed' || result.status === 'skipped') return { ...log, failure: undefined };
  const atMs = log.errorsAtMs?.[0] ?? result.bodyEndMs;
  return { ...log, failure: { atMs, page: currentPage(log, atMs, result.status === 'timedOut') } };
}

export function redactedLog(log: EventLog, redactor: Redactor): EventLog {
  const known = new Map<string, string>();
  const text = (raw: string): string => {
    const masked = known.get(raw) ?? redactor.line(raw, MAX_TEXT_BYTES);
    known.set(raw, masked);
    return masked;
  };
  return copyOf(log, { text });
}

/** The log with each of its times moved to another clock. */
export function retimedLog(log: EventLog, time: (ms: number) => number): EventLog {
  return copyOf(log, { time });
}

function copyOf(log: Partial<EventLog>, conversion: Conversion): EventLog {
  const entries = (list: LogList): unknown[] =>
    (log[list] ?? [])
      .flatMap((entry) => (checked(entry, ENTRIES[list], conversion) as { id: number } | undefined) ?? [])
      .sort((a, b) => a.id - b.id);
  const times = Array.isArray(log.errorsAtMs) && log.errorsAtMs.every(Number.isFinite) ? log.errorsAtMs : undefined;
  return {
    ...emptyLog(),
    ...(checked(log, FACTS, conversion) as Partial<EventLog>),
    ...Object.fromEntries(LOG_LISTS.map((list) => [list, entries(list)])),
    errorsAtMs: times?.map((ms) => conversion.time?.(ms) ?? ms),
  };
}

/** A copy of a value that is of its kind, and otherwise nothing. */
function checked(value: unknown, kind: Kind, conversion: Conversion): unknown {
  if (kind === 'number' || kind === 'time') {
    if (typeof value !== 'number' || !Number.isFinite(value)) return undefined;
    return kind === 'time' ? (conversion.time?.(value) ?? value) : value;
  }
  if (kind === 'flag') return value === true || undefined;
  if (kind === 'word') return typeof value === 'string' && /^[\w.-]{1,60}$/.test(value) ? value : undefined;
  if (kind === 'text') return typeof value === 'string' ? (conversion.text?.(value) ?? value) : undefined;
  if (Array.isArray(kind)) return kind.includes(value) ? value : undefined;
  if (typeof value !== 'object' || value === null) return undefined;

  const copy: Record<string, unknown> = {};
  for (const [field, inner] of Object.entries(kind as Shape)) {
    const name = field.replace('!', '');
    const own = checked(Reflect.get(value, name), inner, conversion);
    if (own !== undefined) copy[name] = own;
    else if (name !== field) return undefined;
  }
  return copy;
}
