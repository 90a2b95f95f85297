import type { Dialog, Page } from '@playwright/test';
import { elementInWords } from '../playwright/internals/call-log.ts';
import type { Call } from '../playwright/internals/calls.ts';
import { isBrowserNoise } from '../playwright/internals/messages.ts';
import { attemptMs } from '../playwright/internals/steady-clock.ts';
import { cleanLine, cleanUrl } from '../protocol/addresses.ts';
import { currentPage, type LoggedError, type LoggedVital, VITALS } from '../protocol/events.ts';
import { BrowserRequests } from './browser-requests.ts';
import { LIMITS, type Limits, LogWriter } from './log-writer.ts';
import type { ProbeReport } from './probe-protocol.ts';

/** This many are enough for any test that catches errors in a loop. */
const MAX_ERROR_TIMES = 200;

/** Turns what happens during one attempt at a test into the entries of its log. */
export class RecordedAttempt {
  readonly writer: LogWriter;
  readonly requests: BrowserRequests;
  readonly #calledPages = new Map<number, Page>();
  readonly #shownPages = new WeakSet<Page>();
  readonly #vitals = new Map<string, LoggedVital>();
  readonly #errorTimes = new Map<string | undefined, number>();
  #bodyEndMs?: number;

  constructor(limits: Limits, withSizes: boolean) {
    this.writer = new LogWriter(attemptMs, limits);
    this.requests = new BrowserRequests(this.writer, withSizes);
  }

  called({ page, method, params }: Call & { page: Page }, answer: Promise<unknown>): void {
    const { writer } = this;
    const { selector, expression, isNot } = params;
    // A page that an earlier test opened has had no navigation in this attempt.
    if (!this.#shownPages.has(page)) this.showed(page);
    this.#calledPages.set(writer.pageNumber(page), page);
    const entry = writer.add('calls', {
      page: writer.pageNumber(page),
      method,
      element: typeof selector === 'string' ? elementInWords(String(page.mainFrame().locator(selector))) : undefined,
      expectation: method === 'expect' ? `${isNot ? 'not.' : ''}${expression}` : undefined,
      startMs: writer.now(),
    });
    const end = (failed: boolean): void =>
      writer.amend('calls', entry, { endMs: writer.now(), failed: failed || undefined });
    // An older Playwright answers an `expect` that fails, where a newer one rejects it.
    const isUnmet = (result: unknown): boolean => (result as { matches?: boolean })?.matches === Boolean(isNot);
    answer.then(
      (result) => end(isUnmet(result)),
      () => end(true),
    );
  }

  showed(page: Page): void {
    const { writer } = this;
    const url = cleanUrl(page.url());
    this.#shownPages.add(page);
    if (url.startsWith('http')) writer.add('navigations', { page: writer.pageNumber(page), url, atMs: writer.now() });
  }

  pageError(kind: LoggedError['kind'], text: string, page?: Page | null, url?: string): void {
    if (isBrowserNoise(text)) return;
    const { writer } = this;
    const source = url?.startsWith('http') ? cleanUrl(url) : undefined;
    writer.add('errors', {
      kind,
      page: writer.pageNumber(page),
      text: cleanLine(text),
      url: source,
      atMs: writer.now(),
    });
  }

  dialog(dialog: Dialog): void {
    const { writer } = this;
    const message = cleanLine(dialog.message().replace(/\s+/g, ' '));
    writer.add('dialogs', { page: writer.pageNumber(dialog.page()), type: dialog.type(), message, atMs: writer.now() });
  }

  probed(page: Page, [measure, value, id, url]: ProbeReport): void {
    const { writer } = this;
    const key = `${measure} ${id}`;
    const known = this.#vitals.get(key);
    if (known) writer.amend('vitals', known, { value });
    else if (VITALS.includes(measure) && this.#vitals.size < LIMITS.vitals) {
      const fields = { page: writer.pageNumber(page), measure, value, url: cleanUrl(url), atMs: writer.now() };
      this.#vitals.set(key, writer.add('vitals', fields));
    }
  }

  /** Of the steps that fail with one message, the earlier ones were caught. */
  stepFailed(message: string | undefined): void {
    this.#errorTimes.delete(message);
    this.#errorTimes.set(message, this.writer.now());
    const [oldest] = this.#errorTimes.keys();
    if (this.#errorTimes.size > MAX_ERROR_TIMES) this.#errorTimes.delete(oldest);
  }

  bodyEnded(): void {
    this.#bodyEndMs = this.writer.now();
    this.writer.sample();
  }

  /** When an error of the result arose. One that no step threw ended the body. */
  errorAtMs(message: string | undefined): number {
    return this.#errorTimes.get(message) ?? this.#bodyEndMs ?? this.writer.now();
  }

  /** The page that the test was on when the error with this message arose. */
  pageOfError(message: string | undefined, timedOut: boolean): Page | undefined {
    return this.#calledPages.get(currentPage(this.writer.log, this.errorAtMs(message), timedOut) ?? -1);
  }
}
