import { JobFault } from '../job/job-fault.ts';
import type { Frame } from '../protocol.ts';

/** Marks each attempt during which the proxy failed, so that the site is not judged by it. */
export class ProxyWatch {
  readonly #ping: () => Promise<void>;
  readonly #send: (frame: Frame) => void;
  /** For each test, how many attempts have begun. */
  readonly #begun = new Map<string, number>();
  readonly #running = new Set<string>();
  #checks: Promise<unknown> = Promise.resolve();

  /** `ping` rejects if the proxy is dead. */
  constructor(ping: () => Promise<void>, send: (frame: Frame) => void) {
    this.#ping = ping;
    this.#send = send;
  }

  see(frame: Frame): void {
    if (frame.type === 'begin') {
      this.#begun.set(frame.id, (this.#begun.get(frame.id) ?? 0) + 1);
      this.#running.add(frame.id);
    }
    if (frame.type !== 'result') return;
    this.#running.delete(frame.id);
    if (frame.result.status === 'passed' || frame.result.status === 'skipped') return;
    // A proxy that dies cuts its open connections just as a site would.
    this.#checks = Promise.all([this.#checks, this.#ping().catch(this.#spoiler(frame.id))]);
  }

  trouble(fault: JobFault): void {
    for (const id of this.#running) this.#spoiler(id)(fault);
    this.#running.clear();
  }

  async checked(): Promise<void> {
    await this.#checks;
  }

  #spoiler(id: string): (fault: unknown) => void {
    const attempt = (this.#begun.get(id) ?? 0) - 1;
    return (fault) => this.#send({ type: 'spoiled', id, attempt, fault: JobFault.describe(fault) });
  }
}
