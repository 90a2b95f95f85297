import { statfsSync } from 'node:fs';
import { freemem } from 'node:os';
import type { Testimony } from '../protocol/failure.ts';
import type { Frame, Load, ReportedResult } from '../protocol/frames.ts';
import { CONTROL_MS } from './control.ts';
import { CpuWatch } from './cpu-watch.ts';
import { checkNetwork } from './network-check.ts';

/** How long before the deadline the job testifies for the attempts that still run, so that the runner hears of it. */
const LAST_CALL_MS = CONTROL_MS + 3000;

/** The task's ways out. */
interface Ways {
  /** A proxy finds the site, and is watched by itself. */
  proxied?: boolean;
  /** Resolves to why `control_url` fails, if it does. */
  control?: () => Promise<string | undefined>;
}

interface Attempt {
  id: string;
  attempt: number;
  beganAtMs: number;
  freeMb: number;
}

/** Has the job check itself when an attempt fails, and says what it finds. A pass costs a few counters a second. */
export class Witness {
  readonly #dir: string;
  readonly #send: (frame: Frame) => void;
  readonly #cpu = new CpuWatch();
  /** By their test's id. */
  readonly #running = new Map<string, Attempt>();
  readonly #checks: Promise<void>[] = [];
  #ways: Ways = {};
  #asking?: Promise<string | undefined>;

  constructor(dir: string, send: (frame: Frame) => void) {
    this.#dir = dir;
    this.#send = send;
  }

  begin({ deadlineAtMs, over, ...ways }: Ways & { deadlineAtMs: number; over: AbortSignal }): void {
    this.#ways = ways;
    const lastCall = (): void => {
      for (const attempt of this.#running.values()) this.#testify(attempt, undefined);
    };
    const timer = setTimeout(lastCall, Math.max(0, deadlineAtMs - Date.now() - LAST_CALL_MS));
    over.addEventListener('abort', () => clearTimeout(timer));
  }

  /** To be called every `SAMPLE_MS`. */
  sample(): void {
    this.#cpu.sample();
    if (this.#running.size === 0) return;
    const free = freeMb(this.#dir);
    for (const attempt of this.#running.values()) attempt.freeMb = Math.min(attempt.freeMb, free);
  }

  load(): Load {
    return { cores: this.#cpu.demand(), freeMb: Math.floor(freemem() / 2 ** 20) };
  }

  see(frame: Frame, attempt: number): void {
    if (frame.type === 'begin') {
      const { id } = frame;
      this.#running.set(id, { id, attempt, beganAtMs: performance.now(), freeMb: Number.MAX_SAFE_INTEGER });
    }
    if (frame.type !== 'result') return;
    const ended = this.#running.get(frame.id);
    if (ended && frame.result.status !== 'skipped') this.#testify(ended, frame.result);
    this.#running.delete(frame.id);
  }

  /** Once Playwright has exited, which a config's `globalTimeout` makes it do in the middle of a test. */
  async checked(): Promise<void> {
    for (const attempt of this.#running.values()) this.#testify(attempt, undefined);
    await Promise.all(this.#checks);
  }

  /** What is known at once goes out at once, in case the deadline comes before the rest. */
  #testify(subject: Attempt, result: ReportedResult | undefined): void {
    const { id, attempt, beganAtMs } = subject;
    this.sample();
    const waitedMs = result?.failure?.waitedMs;
    const lastWait = result && waitedMs ? [beganAtMs + Math.max(0, result.bodyEndMs - waitedMs)] : [];
    const seen: Testimony = { stall: this.#cpu.since(beganAtMs, ...lastWait), freeMb: subject.freeMb };
    this.#send({ type: 'testimony', id, attempt, testimony: seen });
    if (result?.status === 'passed') return;

    const ask = async (): Promise<void> => {
      const [network, control] = await Promise.all([this.#network(result), this.#askControl()]);
      // An attempt that has ended since the last call has a testimony of its own.
      if (!result && this.#running.get(id) !== subject) return;
      this.#send({ type: 'testimony', id, attempt, testimony: { ...seen, ...network, control } });
    };
    this.#checks.push(ask().catch(() => {}));
  }

  /**
   * Only the request that the test itself waited for counts. An intranet's worker never reaches a page's third parties,
   * and that must not excuse the site.
   */
  async #network(result: ReportedResult | undefined): Promise<Testimony> {
    const { failure, answers } = result ?? {};
    const unanswered = failure?.request ?? answers?.next;
    const isNetwork = failure?.cause === 'dns' || failure?.cause === 'connection';
    const gotNothing = unanswered ? unanswered.status === undefined : isNetwork;
    if (!gotNothing || failure?.rebuffed || failure?.cause === 'tls' || this.#ways.proxied) return {};
    return checkNetwork(unanswered?.url, failure?.cause === 'dns');
  }

  /** Tests that fail together share one request. */
  #askControl(): Promise<string | undefined> | undefined {
    this.#asking ??= this.#ways.control?.().finally(() => {
      this.#asking = undefined;
    });
    return this.#asking;
  }
}

function freeMb(dir: string): number {
  try {
    const { bavail, bsize, blocks, files, ffree } = statfsSync(dir);
    if (files > 0 && ffree === 0) return 0;
    return blocks > 0 ? Math.floor((bavail * bsize) / 2 ** 20) : Number.MAX_SAFE_INTEGER;
  } catch {
    return Number.MAX_SAFE_INTEGER;
  }
}
