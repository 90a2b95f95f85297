import { type Frame, GLOBAL_SETUP, hadItsTime, MAX_LISTING_MS } from '../protocol/frames.ts';

/** What Playwright needs to stop a test and save its screenshot and trace. A short run spares it only a tenth. */
const WIND_DOWN_MS = 4000;

/**
 * The job's deadline, and what is due before it. Until the tests are listed the deadline may be an earlier one, since no
 * timeout of Playwright's ends a `globalSetup` or a test file that hangs.
 */
export class JobClock {
  /** Playwright was told to stop, shortly before the deadline. */
  interrupted = false;
  readonly #beganAtMs = performance.now();
  readonly #budgetMs: number;
  readonly #due = new Map<() => void, { beforeMs: number; timer?: NodeJS.Timeout }>();
  readonly #timeouts = new Map<string, number>();
  /** When each running test began. */
  readonly #running = new Map<string, number>();
  #listed = false;

  /** `interrupt` is called shortly before the deadline, if a test has had its time and would otherwise leave nothing. */
  constructor(budgetMs: number, interrupt: () => void) {
    this.#budgetMs = budgetMs;
    this.before(Math.min(WIND_DOWN_MS, budgetMs / 10), () => {
      this.interrupted = [...this.#running].some(([id, beganAtMs]) =>
        hadItsTime(performance.now() - beganAtMs, this.#timeouts.get(id) ?? 0, budgetMs),
      );
      if (this.interrupted) interrupt();
    });
  }

  leftMs(): number {
    const limitMs = this.#listed ? this.#budgetMs : Math.min(this.#budgetMs, MAX_LISTING_MS);
    return Math.max(0, this.#beganAtMs + limitMs - performance.now());
  }

  /** Calls `action` when the deadline is `beforeMs` away. */
  before(beforeMs: number, action: () => void): void {
    clearTimeout(this.#due.get(action)?.timer);
    const fire = (): void => {
      this.#due.delete(action);
      action();
    };
    this.#due.set(action, { beforeMs, timer: setTimeout(fire, Math.max(0, this.leftMs() - beforeMs)).unref() });
  }

  see(frame: Frame): void {
    if (frame.type === 'begin' && frame.id !== GLOBAL_SETUP) this.#running.set(frame.id, performance.now());
    if (frame.type === 'result') this.#running.delete(frame.id);
    if (frame.type !== 'plan') return;
    for (const { id, timeoutMs } of frame.tests) this.#timeouts.set(id, timeoutMs);
    this.#listed = true;
    for (const [action, { beforeMs }] of this.#due) this.before(beforeMs, action);
  }

  stop(): void {
    for (const { timer } of this.#due.values()) clearTimeout(timer);
    this.#due.clear();
  }
}
