import type { Frame } from '../protocol/frames.ts';
import { JobFault } from '../protocol/job-fault.ts';
import { PATIENCE_MS } from './upstream.ts';

type Spoil = (fault: unknown) => void;

/** How long before the deadline the proxy is asked a last time, so that the runner has heard of its silence by then. */
const LAST_CALL_MS = PATIENCE_MS + 2000;

/** Marks each attempt during which the proxy failed, so that the site is not judged by it. */
export class ProxyWatch {
  readonly #ping: () => Promise<void>;
  readonly #send: (frame: Frame) => void;
  /** The running attempts, by their test's id. */
  readonly #running = new Map<string, Spoil>();
  /** The failed attempts for which the proxy has yet to answer. */
  readonly #checks = new Map<Spoil, Promise<void>>();

  /** `ping` rejects if the proxy is dead. */
  constructor(ping: () => Promise<void>, send: (frame: Frame) => void) {
    this.#ping = ping;
    this.#send = send;
  }

  see(frame: Frame, attempt: number): void {
    if (frame.type !== 'begin' && frame.type !== 'result') return;
    const { id } = frame;
    const spoil: Spoil = (fault) => this.#send({ type: 'spoiled', id, attempt, fault: JobFault.describe(fault) });
    if (frame.type === 'begin') return void this.#running.set(id, spoil);
    this.#running.delete(id);
    if (frame.result.status === 'passed' || frame.result.status === 'skipped') return;
    // A proxy that dies cuts its open connections just as a site would.
    const check = this.#ping().catch(spoil);
    this.#checks.set(spoil, check);
    check.then(() => this.#checks.delete(spoil));
  }

  trouble(fault: unknown): void {
    for (const spoil of this.#running.values()) spoil(fault);
    this.#running.clear();
  }

  async checked(): Promise<void> {
    await Promise.all(this.#checks.values());
  }

  /** The deadline leaves no time to ask the proxy, so it is asked just before, for the attempts then in doubt. */
  expectDeadline(atMs: number, over?: AbortSignal): void {
    const spoilAll = (fault: unknown): void => {
      for (const spoil of this.#checks.keys()) spoil(fault);
      this.trouble(fault);
    };
    const lastCall = setTimeout(
      () => this.#ping().catch(spoilAll),
      Math.max(0, atMs - Date.now() - LAST_CALL_MS),
    ).unref();
    over?.addEventListener('abort', () => clearTimeout(lastCall));
  }
}
