import { type Frame, GLOBAL_SETUP, hadItsTime, MAX_IDLE_MS } from '../protocol/frames.ts';

/** What Playwright needs to stop a test and save its screenshot and trace. A short run spares it only a tenth. */
const WIND_DOWN_MS = 4000;

/**
 * The job's deadline, and what is due before it. While no test runs the deadline may be an earlier one, since no timeout
 * of Playwright's ends a `globalSetup`, a test file or a teardown that hangs.
 */
export class JobClock {
  /** Playwright was told to stop, shortly before the deadline. */
  interrupted = false;
  readonly #runEndsAtMs: number;
  readonly #due: { beforeMs: number; action: () => void; timer?: NodeJS.Timeout }[] = [];
  readonly #timeouts = new Map<string, number>();
  /** When each running test began. */
  readonly #running = new Map<string, number>();
  #endsAtMs = 0;

  /** `interrupt` is called shortly before the deadline, if a test has had its time and would otherwise leave nothing. */
  constructor(budgetMs: number, interrupt: () => void) {
    this.#runEndsAtMs = performance.now() + budgetMs;
    this.#update();
    this.before(Math.min(WIND_DOWN_MS, budgetMs / 10), () => {
      const isOverdue = ([id, beganAtMs]: [string, number]): boolean =>
        hadItsTime(performance.now() - beganAtMs, this.#timeouts.get(id) ?? 0, budgetMs);
      if (![...this.#running].some(isOverdue)) return;
      this.interrupted = true;
      interrupt();
    });
  }

  leftMs(): number {
    return Math.max(0, this.#endsAtMs - performance.now());
  }

  isIdleLimit(): boolean {
    return this.#endsAtMs < this.#runEndsAtMs;
  }

  /** Calls `action` when the deadline is `beforeMs` away. */
  before(beforeMs: number, action: () => void): void {
    this.#due.push({ beforeMs, action, timer: this.#timer(beforeMs, action) });
  }

  see(frame: Frame): void {
    if (frame.type === 'plan') for (const { id, timeoutMs } of frame.tests) this.#timeouts.set(id, timeoutMs);
    if (frame.type === 'begin' && frame.id !== GLOBAL_SETUP) this.#running.set(frame.id, performance.now());
    if (frame.type === 'result') this.#running.delete(frame.id);
    if (frame.type === 'begin' || frame.type === 'result') this.#update();
  }

  stop(): void {
    for (const { timer } of this.#due.splice(0)) clearTimeout(timer);
  }

  #update(): void {
    const idleEndsAtMs = this.#running.size > 0 ? Number.POSITIVE_INFINITY : performance.now() + MAX_IDLE_MS;
    const endsAtMs = Math.min(this.#runEndsAtMs, idleEndsAtMs);
    if (endsAtMs === this.#endsAtMs) return;
    this.#endsAtMs = endsAtMs;
    for (const due of this.#due) {
      clearTimeout(due.timer);
      due.timer = this.#timer(due.beforeMs, due.action);
    }
  }

  #timer(beforeMs: number, action: () => void): NodeJS.Timeout {
    return setTimeout(action, Math.max(0, this.leftMs() - beforeMs)).unref();
  }
}
