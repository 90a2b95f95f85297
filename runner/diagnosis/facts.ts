/** What is compared between runs: facts, each a subject and its value, and figures. */
import { hostOf } from '../../docker/protocol/addresses.ts';
import { type EventLog, isBad, isNavigation, type LoggedRequest } from '../../docker/protocol/events.ts';
import { addressKey, isApiCall, requestKey, textKey } from './site.ts';

export type Fact = [subject: string, value: string];

/** A request that is given up sooner than this was merely overtaken by the test. */
export const LONG_WAIT_MS = 1000;

const MAX_TURNS = 3;

/** The types of request without which a page may not work. Images, fonts and beacons are not among them. */
const ESSENTIAL = new Set(['document', 'script', 'stylesheet', 'xhr', 'fetch', 'websocket', 'eventsource']);

export function isEssential({ type }: LoggedRequest): boolean {
  return ESSENTIAL.has(type);
}

/** The requests that reached for the network, less the server errors that a later try made good. */
export function realRequests({ requests }: Pick<EventLog, 'requests'>): LoggedRequest[] {
  const real = requests.filter(
    ({ routed, url }) => routed !== 'mocked' && routed !== 'aborted' && /^(?:http|ws)/.test(url),
  );
  const worked = real.filter((request) => request.status && !isBad(request));
  const lastWorked = new Map(worked.map(({ method, url, id }) => [`${method} ${url}`, id]));
  const isMadeGood = ({ method, url, id }: LoggedRequest): boolean => (lastWorked.get(`${method} ${url}`) ?? id) > id;
  return real.filter((request) => !(isServerError(request) && isMadeGood(request)));
}

/** Whether the server or the network failed, which no request can be meant to bring about. */
export function isServerError(request: LoggedRequest): boolean {
  const { status = 0 } = request;
  return isBad(request) && (status < 400 || status >= 500);
}

/** The value is `failed`, `refused` (4xx), `to ADDRESS`, `ok TYPE`, `waiting`, or `dropped` before it had waited long. */
export function answerFact(request: LoggedRequest, endMs = Number.POSITIVE_INFINITY): Fact {
  const { status, location, contentType = '', cancelled, startMs } = request;
  const subject = `answer ${requestKey(request)}`;
  if (isBad(request)) return [subject, isServerError(request) ? 'failed' : 'refused'];
  if (location) return [subject, `to ${addressKey(location)}`];
  const isUnfinished = !status && (cancelled || request.endMs === undefined);
  if (isUnfinished && (request.endMs ?? endMs) - startMs >= LONG_WAIT_MS) return [subject, 'waiting'];
  return [subject, status ? `ok ${contentType.slice(0, 60)}` : 'dropped'];
}

/**
 * The answers of pages and APIs, each with its turn among the requests for its address. One address may rightly redirect
 * or refuse before a login and not after.
 */
export function turnFacts(requests: readonly LoggedRequest[]): Map<LoggedRequest, Fact> {
  const turns = new Map<string, number>();
  const facts = new Map<LoggedRequest, Fact>();
  for (const request of requests.filter((request) => isNavigation(request) || isApiCall(request))) {
    const [subject, value] = answerFact(request);
    const turn = (turns.get(subject) ?? 0) + 1;
    turns.set(subject, turn);
    if (turn <= MAX_TURNS) facts.set(request, [`${subject} ${turn}`, value]);
  }
  return facts;
}

export function errorFact(text: string): Fact {
  return ['error', textKey(text)];
}

export function dialogFact(message: string): Fact {
  return ['dialog', textKey(message)];
}

export function pageFact(url: string): Fact {
  return ['page', addressKey(url)];
}

export function slowFact(step: string): Fact {
  return ['slow', step];
}

/** What an answer tells of the server that gave it, and of the build that it came from. */
export function originFacts(request: LoggedRequest): Partial<Record<'ip' | 'issuer' | 'expiry' | 'version', Fact>> {
  const { url, ip, certificate, type, version = '', via } = request;
  const host = hostOf(url);
  const isCode = (type === 'script' || type === 'stylesheet') && request.status === 200;
  return {
    ...(ip && !via && { ip: [`ip ${host}`, ip] }),
    ...(certificate && {
      issuer: [`issuer ${host}`, (certificate.issuer ?? '').slice(0, 100)],
      expiry: [`expiry ${host}`, String(certificate.validTo)],
    }),
    ...(isCode && { version: [`version ${addressKey(url)}`, `${url.slice(-30)} ${version.slice(0, 50)}`] }),
  };
}

/** The facts of a run that ended at `endMs`. */
export function factsOf(log: EventLog, endMs: number): Fact[] {
  const requests = realRequests(log);
  return [
    ...requests
      .filter((request) => isEssential(request) || isBad(request))
      .map((request) => answerFact(request, endMs)),
    ...turnFacts(requests).values(),
    ...requests.flatMap((request) => Object.values(originFacts(request))),
    ...log.navigations.map(({ url }) => pageFact(url)),
    ...log.errors.map(({ text }) => errorFact(text)),
    ...log.dialogs.map(({ message }) => dialogFact(message)),
  ];
}

export function stepFigure(name: string): string {
  return `step ${name}`;
}

export function timeFigure(request: LoggedRequest): string {
  return `ms ${requestKey(request)}`;
}

export function sizeFigure(request: LoggedRequest): string {
  return `bytes ${requestKey(request)}`;
}

export function durationOf({ startMs, endMs = startMs }: LoggedRequest): number {
  return endMs - startMs;
}

/** Absent unless the whole of a document, a script, a style sheet or an API's answer came over the network. */
export function sizeOf(request: LoggedRequest): number | undefined {
  const { status, servedBy, cancelled, bytes = 0, type } = request;
  const hasBody = isApiCall(request) || type === 'document' || type === 'script' || type === 'stylesheet';
  return hasBody && status === 200 && !servedBy && !cancelled && bytes > 0 ? bytes : undefined;
}

/** Each request's longest time and smallest size in a run. */
export function requestFigures(log: EventLog): Map<string, number> {
  const figures = new Map<string, number>();
  const note = (name: string, value: number | undefined, choose: typeof Math.max): void => {
    if (value !== undefined) figures.set(name, choose(Math.round(value), figures.get(name) ?? Math.round(value)));
  };
  for (const request of realRequests(log)) {
    if (!isEssential(request) || isBad(request) || request.cancelled || request.endMs === undefined) continue;
    note(timeFigure(request), durationOf(request), Math.max);
    note(sizeFigure(request), sizeOf(request), Math.min);
  }
  return figures;
}
