import { type EventLog, isNavigation, type LoggedCall, wasPending } from '../../docker/protocol/events.ts';

/** A stretch of an attempt that was spent on one address, or on the way to it. */
export interface PageVisit {
  page: number;
  url: string;
  startMs: number;
  /** The address was shown. Until then `url` is what was asked for. */
  arrived: boolean;
  /** When the browser gave the navigation up and stayed where it was, as for a download. */
  cancelledMs?: number;
}

/** The addresses that a test was on, in order, over all its pages. */
export function visitsIn({ requests, navigations, calls }: EventLog): PageVisit[] {
  const tracker = new VisitTracker(calls);
  const events: [atMs: number, happen: () => void][] = [];
  for (const { page, url, startMs, endMs, redirectedFrom, cancelled } of requests.filter(isNavigation)) {
    if (page === undefined) continue;
    events.push([startMs, () => tracker.requested(page, url, startMs, redirectedFrom !== undefined)]);
    if (cancelled && endMs !== undefined) events.push([endMs, () => tracker.cancelled(page, url, endMs)]);
  }
  for (const { page, url, atMs } of navigations) events.push([atMs, () => tracker.showed(page, url, atMs)]);
  for (const { page, startMs } of calls) events.push([startMs, () => tracker.used(page, startMs)]);
  for (const [, happen] of events.sort(([a], [b]) => a - b)) happen();
  return tracker.visits.sort((a, b) => a.startMs - b.startMs);
}

class VisitTracker {
  readonly visits: PageVisit[] = [];
  readonly #calls: readonly LoggedCall[];
  readonly #underWay = new Map<number, PageVisit>();
  readonly #shown = new Map<number, string>();

  constructor(calls: readonly LoggedCall[]) {
    this.#calls = calls;
  }

  /** A visit begins with its request, so that a page's phase has the time that it took to load. */
  requested(page: number, url: string, atMs: number, redirected: boolean): void {
    const visit = (redirected && this.#underWay.get(page)) || this.#begin(page, this.#noticedMs(page, atMs));
    this.#underWay.set(page, Object.assign(visit, { url }));
  }

  cancelled(page: number, url: string, atMs: number): void {
    const visit = this.#underWay.get(page);
    // A navigation is also cancelled by the one that replaces it.
    if (visit?.url !== url) return;
    this.#underWay.delete(page);
    visit.cancelledMs = atMs;
  }

  /** A new document, or a new route of a single-page application. */
  showed(page: number, url: string, atMs: number): void {
    const visit = this.#underWay.get(page);
    const isRepeat = !visit && this.#shown.get(page) === url;
    this.#underWay.delete(page);
    this.#shown.set(page, url);
    if (!isRepeat) Object.assign(visit ?? this.#begin(page, this.#noticedMs(page, atMs)), { url, arrived: true });
  }

  /** The test turned to a page, which may be one that it had left. */
  used(page: number, atMs: number): void {
    const url = this.#shown.get(page);
    const latest = this.visits.findLast(({ startMs }) => startMs <= atMs);
    if (url && latest?.page !== page) Object.assign(this.#begin(page, atMs), { url, arrived: true });
  }

  /** While the test waits for one page, what another does takes none of that time. If the wait fails, it never counts. */
  #noticedMs(page: number, atMs: number): number {
    const waiting = this.#calls.findLast((call) => call.startMs <= atMs);
    if (!waiting || waiting.page === page || !wasPending(waiting, atMs)) return atMs;
    return waiting.failed || waiting.endMs === undefined ? Number.POSITIVE_INFINITY : waiting.endMs;
  }

  #begin(page: number, startMs: number): PageVisit {
    const visit: PageVisit = { page, url: '', startMs, arrived: false };
    this.visits.push(visit);
    return visit;
  }
}
