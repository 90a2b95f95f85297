import { type EventLog, isNavigation, type LoggedRequest } from '../../docker/protocol/events.ts';
import type { Answers, Exchange } from '../../docker/protocol/failure.ts';

/** What the site had said when an attempt failed. */
export function answersIn({ requests, failure }: EventLog): Answers | undefined {
  if (!failure) return undefined;
  const begun = requests.filter(({ startMs }) => startMs <= failure.atMs);
  const answeredMs = (request?: LoggedRequest): number => request?.answeredMs ?? Number.NEGATIVE_INFINITY;
  const answered = begun
    .filter((request) => request.status !== undefined && answeredMs(request) <= failure.atMs)
    .sort((a, b) => answeredMs(a) - answeredMs(b));
  const isOnPage = ({ from, page }: LoggedRequest): boolean => from === 'page' && page === failure.page;

  const page = answered.findLast((request) => isNavigation(request) && isOnPage(request));
  const next = begun.findLast((request) => isNavigation(request) && isOnPage(request));
  const script = answered.findLast(
    (request) => isOnPage(request) && /^(?:xhr|fetch)$/.test(request.type) && (request.status ?? 0) >= 400,
  );
  const last = answered.findLast((request) => request.from === 'test' || isNavigation(request));
  return {
    page: page && { url: page.url, status: page.status },
    next: next && !answered.includes(next) ? { url: next.url } : undefined,
    script: script && answeredMs(script) > answeredMs(page) ? exchangeOf(script) : undefined,
    api: last?.from === 'test' ? exchangeOf(last) : undefined,
  };
}

function exchangeOf({ method, url, status }: LoggedRequest): Exchange {
  return { method, url, status };
}
