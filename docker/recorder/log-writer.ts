import { hostOf } from '../protocol/addresses.ts';
import {
  type Counts,
  countsOf,
  type EventLog,
  emptyLog,
  isBad,
  isNavigation,
  LOG_LISTS,
  type LogList,
  wasPending,
} from '../protocol/events.ts';

type Entry<List extends LogList = LogList> = EventLog[List][number];

/** How many entries of each list are kept as they come. As many again are kept if they are notable. */
export type Limits = Record<LogList, number>;

export const LIMITS: Limits = { requests: 1000, navigations: 300, calls: 500, errors: 100, dialogs: 20, vitals: 4000 };

const NO_LISTS = Object.fromEntries(LOG_LISTS.map((list) => [list, undefined]));

const SLOW_MS = 1000;
/** An error that has been logged this often is no longer notable. */
const MAX_REPEATS = 3;
const MAX_WAITING = 2000;

/**
 * Keeps the log of one attempt within bounds. Once a list is full it takes only notable entries: errors, documents and
 * whatever is slow. Once those fill it again it takes only the latest at each `sample`, so the log is never far behind.
 */
export class LogWriter {
  readonly log: EventLog = emptyLog();
  readonly now: () => number;
  readonly #limits: Limits;
  readonly #kept = new Set<Entry>();
  readonly #repeats = new Map<string, number>();
  /** Of the entries that were left out: the latest plain and notable one of each list, and those that have not ended. */
  readonly #latest = new Map<string, [LogList, Entry]>();
  readonly #waiting = new Map<Entry<'requests' | 'calls'>, LogList>();
  readonly #pages = new WeakMap<object, number>();
  #pageCount = 0;
  #changed = new Map<Entry, LogList>();
  #sentFacts = '';
  #nextId = 0;

  constructor(now: () => number, limits: Limits = LIMITS) {
    this.now = now;
    this.#limits = limits;
  }

  pageNumber(page: object): number;
  pageNumber(page: object | null | undefined): number | undefined;
  pageNumber(page: object | null | undefined): number | undefined {
    if (page && !this.#pages.has(page)) this.#pages.set(page, this.#pageCount++);
    return page ? this.#pages.get(page) : undefined;
  }

  add<List extends LogList>(list: List, fields: Omit<Entry<List>, 'id'>): Entry<List> {
    const entry = { id: this.#nextId++, ...fields } as Entry<List>;
    if (this.log[list].length < this.#limits[list]) this.#keep(list, entry);
    else this.#offer(list, entry);
    return entry;
  }

  amend<List extends LogList>(list: List, entry: Entry<List>, change: Partial<Entry<List>>): void {
    if (this.#kept.has(entry)) {
      this.#changed.set(Object.assign(entry, change), list);
    } else {
      this.#count(list, entry, -1);
      this.#offer(list, Object.assign(entry, change));
    }
  }

  /** Of the entries that were left out, adds the slowest and the latest to the log. */
  sample(): void {
    for (const [entry, list] of this.#waiting) if (this.#isSlow(entry)) this.amend(list, entry, {});
    for (const [list, entry] of this.#latest.values()) {
      if (this.#kept.has(entry)) continue;
      this.#count(list, entry, -1);
      this.#keep(list, entry);
    }
    this.#latest.clear();
  }

  /** What has changed since it was last asked, if anything has. */
  takeChanges(): Partial<EventLog> | undefined {
    const facts = { ...this.log, ...NO_LISTS };
    const [changed, sentFacts] = [[...this.#changed], this.#sentFacts];
    [this.#changed, this.#sentFacts] = [new Map(), JSON.stringify(facts)];
    if (changed.length === 0 && this.#sentFacts === sentFacts) return undefined;
    const lists = LOG_LISTS.map(
      (list) => [list, changed.flatMap(([entry, of]) => (of === list ? entry : []))] as const,
    );
    return { ...facts, ...Object.fromEntries(lists.filter(([, entries]) => entries.length > 0)) };
  }

  #offer(list: LogList, entry: Entry): void {
    const key = this.#notableAs(entry);
    const repeats = key === undefined ? MAX_REPEATS : (this.#repeats.get(key) ?? 0);
    if (key !== undefined && repeats < MAX_REPEATS && this.log[list].length < 2 * this.#limits[list]) {
      this.#repeats.set(key, repeats + 1);
      this.#keep(list, entry);
      return;
    }
    this.#count(list, entry, 1);
    this.#latest.set(`${list} ${key !== undefined}`, [list, entry]);
    if (!('startMs' in entry)) return;
    if (key !== undefined || !wasPending(entry, this.now())) this.#waiting.delete(entry);
    else if (this.#waiting.size < MAX_WAITING) this.#waiting.set(entry, list);
  }

  #keep(list: LogList, entry: Entry): void {
    const entries: Entry[] = this.log[list];
    entries.splice(entries.findLastIndex(({ id }) => id < entry.id) + 1, 0, entry);
    this.#kept.add(entry);
    this.#changed.set(entry, list);
    if ('startMs' in entry) this.#waiting.delete(entry);
  }

  /** What a notable entry has in common with its repeats. */
  #notableAs(entry: Entry): string | undefined {
    if ('text' in entry) return entry.text;
    if ('message' in entry) return entry.message;
    if (!('startMs' in entry)) return undefined;
    if (!('from' in entry)) return entry.failed || this.#isSlow(entry) ? `call ${entry.id}` : undefined;
    if (isBad(entry)) return `${entry.status} ${entry.failure} ${entry.url}`;
    if (entry.certificate) return hostOf(entry.url);
    return isNavigation(entry) || this.#isSlow(entry) ? entry.url : undefined;
  }

  #isSlow({ startMs, endMs }: Entry<'requests' | 'calls'>): boolean {
    return (endMs ?? this.now()) - startMs >= SLOW_MS;
  }

  #count(list: LogList, entry: Entry, sign: 1 | -1): void {
    const counts: Partial<Counts> = 'from' in entry ? countsOf(entry) : { errors: Number(list === 'errors') };
    for (const [name, count] of Object.entries(counts)) this.log.omitted[name as keyof Counts] += sign * count;
  }
}
