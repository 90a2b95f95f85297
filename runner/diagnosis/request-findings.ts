/** What the requests of a failed attempt say of its cause. */

import { networkCause } from '../../docker/playwright/internals/messages.ts';
import { hostOf } from '../../docker/protocol/addresses.ts';
import { isBad, isNavigation, type LoggedRequest, wasPending } from '../../docker/protocol/events.ts';
import type { GoodRuns } from './baseline.ts';
import {
  answerFact,
  durationOf,
  isEssential,
  isServerError,
  LONG_WAIT_MS,
  realRequests,
  sizeFigure,
  sizeOf,
  timeFigure,
  turnFacts,
} from './facts.ts';
import { type FailedAttempt, type Finding, type Rank, seconds } from './finding.ts';
import { isApiCall, nounOf, requestKey, type Site } from './site.ts';

/** A request's end may be reported a little before or after the error that goes with it. */
const REPORTING_MS = 150;

/** Addresses that are meant to be kept waiting. Only a baseline knows the others. */
const LONG_POLL = /poll|socket\.io|sockjs|signalr|comet|stream|subscribe|\/events?\b/i;

/** The browser itself refused the request or its answer, so the network is not to blame. */
const BLOCKED = /^(?:csp|mixed-content)$|BLOCKED_BY_(?:CSP|RESPONSE)/;

/** A healthy page may get these from an API, as before a login. */
const ORDINARY_REFUSALS = [401, 403, 404];

/** The requests that matter most to a failure. */
export interface KeyRequests {
  /** The document that the page showed. */
  shown?: LoggedRequest;
  /** The site's last word on what the failing call was about: its own request, the page awaited, or the one shown. */
  last?: LoggedRequest;
}

export function keyRequestsOf({ log, atMs, page, failure }: FailedAttempt): KeyRequests {
  const begun = realRequests(log).filter(({ startMs }) => startMs <= atMs);
  const documents = begun.filter((request) => isNavigation(request) && (request.page ?? page) === page);
  // A download, and a navigation that another overtook, leave the page as it was.
  const kept = documents.filter(
    (request) =>
      !request.cancelled ||
      wasPending(request, atMs - REPORTING_MS) ||
      (request.endMs ?? atMs) >= atMs ||
      isBad(request),
  );
  const shown = kept.findLast(({ answeredMs = Number.POSITIVE_INFINITY, location }) => answeredMs <= atMs && !location);
  if (failure.download) return { shown, last: documents.at(-1) };
  const [document, call] = [kept.at(-1), begun.findLast(({ from }) => from === 'test')];
  const isAboutCall = failure.request
    ? failure.request.method !== undefined || failure.request.url.startsWith('//')
    : !failure.element && (call?.id ?? -1) > (document?.id ?? -1);
  return { shown, last: isAboutCall ? call : document };
}

export function requestFindings(attempt: FailedAttempt, keyRequests: KeyRequests): Finding[] {
  const { log, atMs } = attempt;
  const requests = realRequests(log).filter(({ startMs }) => startMs <= atMs);
  const turns = turnFacts(requests);
  // Of two that are as telling, a server's error comes first, and then the earlier.
  return requests
    .toSorted((a, b) => Number(isServerError(b)) - Number(isServerError(a)))
    .flatMap((request) => {
      const isLast = request === keyRequests.last;
      const turn = turns.get(request);
      const formerly = attempt.good.replaced(answerFact(request)) ?? (turn && attempt.good.replaced(turn));
      const hadFailed = isBad(request) && (request.answeredMs ?? request.endMs ?? 0) <= atMs + REPORTING_MS;
      if (isLast && attempt.failure.download && !hadFailed) return unfinishedDownload(request, attempt);
      if (hadFailed) return failed(request, formerly, attempt, keyRequests) ?? [];
      if (wasPending(request, request.cancelled ? atMs - REPORTING_MS : atMs))
        return pending(request, attempt, keyRequests) ?? [];
      return different(request, formerly, attempt) ?? slow(request, attempt) ?? shrunk(request, attempt) ?? [];
    });
}

/** What became of a request that failed, as in `POST /api/cart answered 500`. */
export function badAnswer(request: LoggedRequest, site: Site): Omit<Finding, 'rank'> {
  const { status = 0, failure = '', url, body } = request;
  const [name, key] = [site.name(request), requestKey(request)];
  if (status >= 400) return { text: `${name} answered ${status}`, key, cause: 'http', body };
  if (/REDIRECT/.test(failure)) return { text: `${name} redirects in a loop`, key, cause: 'http' };
  if (BLOCKED.test(failure))
    return { text: `${name} was blocked by a security policy (${failure.replace('net::', '')})`, key, cause: 'script' };
  const [cause, code] = [networkCause(failure), failure.replace('net::', '')];
  if (status) return { text: `${name} was broken off (${code})`, key, cause };

  // The host is to blame, and so is named even if it is the one that the test opened.
  const address = site.address(url).replace(/^(?=\/)/, hostOf(url));
  const what = { dns: 'could not be resolved', tls: 'has a bad certificate or handshake' }[cause as string];
  const isHostWide = what !== undefined || /REFUSED|UNREACH/.test(failure);
  return {
    text: `${nounOf(request)} ${address} ${what ?? 'could not be loaded'} (${code})`.trim(),
    key: isHostWide ? `${cause} ${hostOf(url)}` : key,
    cause,
  };
}

/** `formerly` is the steady answer whose place this one has taken, if there is one. */
function failed(
  request: LoggedRequest,
  formerly: string | undefined,
  attempt: FailedAttempt,
  keyRequests: KeyRequests,
): Finding | undefined {
  const { good, site, failure } = attempt;
  const finding = badAnswer(request, site);
  const isLast = request === keyRequests.last;
  if (isLast && failure.request) return { ...finding, rank: 'direct', isSymptom: true };
  if (!formerly && good.tolerates(answerFact(request))) return undefined;
  if (isLast) return { ...finding, rank: 'direct' };
  if (!isEssential(request))
    return good.count > 0 && site.owns(request.url) ? { ...finding, rank: 'minor' } : undefined;
  if (good.count > 0) return ranked(finding, rankOf('failed', request, attempt));

  // With nothing to compare with, only what the failing page asked for counts, and an earlier action that the server failed.
  const wasAction = isServerError(request) && (request.method !== 'GET' || request.from === 'test');
  if (!wasAction && (request.from === 'test' || !belongsTo(keyRequests, request))) return undefined;
  const mayBeOrdinary = isApiCall(request) && ORDINARY_REFUSALS.includes(request.status ?? 0);
  const rank = rankOf('failed', request, attempt);
  return mayBeOrdinary || rank === 'style'
    ? ranked({ ...finding, cause: undefined }, rank && 'style')
    : ranked(finding, rank);
}

function pending(request: LoggedRequest, attempt: FailedAttempt, keyRequests: KeyRequests): Finding | undefined {
  const { good, site, failure, atMs } = attempt;
  if (failure.waitedMs === undefined) return undefined;
  const [name, key, pendingMs] = [site.name(request), requestKey(request), atMs - request.startMs];
  const hasAnswered = (request.answeredMs ?? Number.POSITIVE_INFINITY) <= atMs;
  const stillPending: Omit<Finding, 'rank'> = {
    text: `${name} was still pending after ${seconds(pendingMs)}`,
    key,
    cause: 'timeout',
  };
  if (request === keyRequests.last) {
    if (hasAnswered) return isNavigation(request) || failure.request ? { ...stillPending, rank: 'pending' } : undefined;
    const subject = failure.request || !isNavigation(request) ? name : `the next page, ${site.address(request.url)},`;
    const text = `${subject} did not answer in ${seconds(failure.request ? failure.waitedMs : pendingMs)}`;
    return { rank: 'direct', text, key, cause: 'timeout', isSymptom: true };
  }

  const usualMs = good.figures(timeFigure(request)).at(-1);
  const isLong = pendingMs >= Math.max(Math.min(LONG_WAIT_MS, failure.waitedMs / 2), 2 * (usualMs ?? 0));
  if (!isLong || !belongsTo(keyRequests, request) || mayNeverEnd(request, good)) return undefined;
  // A page's load waits for all that it names, whoever serves it.
  if (failure.awaitsLoad && !isApiCall(request) && request.type !== 'eventsource')
    return { ...stillPending, rank: site.owns(request.url) ? 'pending' : 'third-party code' };
  return isEssential(request) ? ranked(stillPending, rankOf('pending', request, attempt)) : undefined;
}

/** A long poll, a stream, an answer that the page never reads and a shared worker's script have no end in a healthy run. */
function mayNeverEnd(request: LoggedRequest, good: GoodRuns): boolean {
  const [subject] = answerFact(request);
  if (good.tolerates([subject, 'waiting'])) return true;
  if (good.median(timeFigure(request)) !== undefined) return false;
  if (isApiCall(request) && request.status !== undefined) return true;
  const hasAnswered = good.values(subject).some((value) => value.startsWith('ok'));
  const looksEndless = (isApiCall(request) ? LONG_POLL : /worker/i).test(request.url);
  return !hasAnswered && (looksEndless || good.saw([subject, 'dropped']));
}

/** A new redirect, one that is gone, or another type of content. */
function different(request: LoggedRequest, formerly: string | undefined, attempt: FailedAttempt): Finding | undefined {
  const { site } = attempt;
  const [now, before] = [answerFact(request)[1], formerly ?? ''];
  if (![now, before].every((value) => /^(?:ok|to) ./.test(value))) return undefined;
  const [name, { location, status, contentType }] = [site.name(request), request];
  const formerTarget = before.startsWith('to') ? site.address(`http://${before.slice(3)}`) : undefined;
  const text = location
    ? `${name} now redirects to ${site.address(location)}${formerTarget ? ` instead of ${formerTarget}` : ''}`
    : formerTarget
      ? `${name} answered ${status} instead of redirecting to ${formerTarget}`
      : `${name} answered with ${contentType} instead of ${before.slice(3)}`;
  return ranked({ text, key: requestKey(request), cause: 'http' }, rankOf('different', request, attempt));
}

/** A request that did end, but used up most of the time that the test had. */
function slow(request: LoggedRequest, attempt: FailedAttempt): Finding | undefined {
  const { good, site, failure } = attempt;
  const [tookMs, usualMs] = [durationOf(request), good.median(timeFigure(request))];
  if (usualMs === undefined || failure.waitedMs === undefined || request.cancelled) return undefined;
  const isTimeUp = attempt.timedOut || (request.endMs ?? 0) > attempt.atMs - failure.waitedMs;
  if (!isTimeUp || tookMs < 4 * usualMs || tookMs - usualMs < Math.max(LONG_WAIT_MS, failure.waitedMs / 2))
    return undefined;
  const text = timeTaken(request, site, good);
  return ranked({ text, key: requestKey(request), cause: 'timeout' }, rankOf('slow', request, attempt));
}

export function timeTaken(request: LoggedRequest, site: Site, good: GoodRuns): string {
  const usualMs = good.median(timeFigure(request));
  const usually = usualMs === undefined ? '' : ` (usually ${seconds(usualMs)})`;
  return `${site.name(request)} took ${seconds(durationOf(request))}${usually}`;
}

/** An answer of a steady size that has lost most of it, as an empty list or an empty file has. */
export function shrunk(request: LoggedRequest, { good, site }: FailedAttempt): Finding | undefined {
  const [bytes, usual] = [sizeOf(request), good.figures(sizeFigure(request))];
  const [least = 0, most = 0] = [usual[0], usual.at(-1)];
  if (bytes === undefined || bytes > least / 2 || most > 2 * least || !site.owns(request.url)) return undefined;
  const text = `${site.name(request)} answered with only ${size(bytes)} (usually ${size(least)})`;
  return { rank: isNavigation(request) ? 'minor' : 'shrunk', text, key: requestKey(request) };
}

function unfinishedDownload(request: LoggedRequest, { site, timedOut }: FailedAttempt): Finding {
  const text = `the download of ${site.address(request.url)} ${timedOut ? 'had not finished' : 'was broken off'}`;
  return { rank: 'direct', text, key: requestKey(request), cause: timedOut ? 'timeout' : 'connection' };
}

/**
 * The rank of a request's trouble. That of a third party counts only if the request is known to work in good runs, if
 * the test is looking inside a frame, or if it is a script and the page then threw: trackers and adverts fail all day.
 */
function rankOf(ownRank: Rank, request: LoggedRequest, { good, site, failure, log }: FailedAttempt): Rank | undefined {
  const { url, type, from, startMs } = request;
  if (site.owns(url)) return type === 'stylesheet' && ownRank !== 'pending' ? 'style' : ownRank;
  const isCode = type === 'script' || type === 'document';
  const isNeeded =
    good.count > 0
      ? good.steady(answerFact(request)[0]).some((value) => /^(?:ok|to) /.test(value))
      : from === 'frame'
        ? /contentFrame|frameLocator/.test(failure.element ?? '')
        : type === 'script' && log.errors.some(({ kind, atMs }) => kind === 'uncaught' && atMs >= startMs);
  return isNeeded ? (isCode ? 'third-party code' : 'third-party') : undefined;
}

function ranked(finding: Omit<Finding, 'rank'>, rank: Rank | undefined): Finding | undefined {
  return rank && { ...finding, rank };
}

/** Whether the document that the page showed made the request. */
function belongsTo({ shown }: KeyRequests, { id, page }: LoggedRequest): boolean {
  return shown === undefined || (id >= shown.id && (page ?? shown.page) === (shown.page ?? page));
}

function size(bytes: number): string {
  return bytes < 1000 ? `${bytes} bytes` : `${Number((bytes / 1000).toPrecision(2))} kB`;
}
