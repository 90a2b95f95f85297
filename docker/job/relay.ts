import { join } from 'node:path';
import { EvidenceSender, type Outlet } from '../evidence/sender.ts';
import type { ProxyWatch } from '../network/proxy-watch.ts';
import { hooksHeld } from '../playwright/hook-reports.ts';
import type { Frame, PlannedTest, Starved } from '../protocol/frames.ts';
import { JOB, type JobOptions } from '../protocol/job-spec.ts';
import { checkControl } from '../witness/control.ts';
import { Witness } from '../witness/witness.ts';
import { BlockedTests } from './blocked-tests.ts';
import type { Launch } from './launch.ts';
import { LimitWatch } from './limit-watch.ts';
import { recordFrames } from './record.ts';
import { Screenshots } from './screenshots.ts';

interface Beginning {
  controlUrl?: string;
  proxy?: ProxyWatch;
  deadlineAtMs: number;
  /** Aborts as the job ends. */
  over: AbortSignal;
}

/** Passes the reporter's frames on, adding what only the job's program can know: its own health, and evidence. */
export class Relay {
  readonly #dir: string;
  readonly #send: (frame: Frame) => void;
  readonly #limits = new LimitWatch();
  readonly #witness: Witness;
  readonly #screenshots: Screenshots;
  readonly #evidence: EvidenceSender;
  /** For each test, how many attempts have ended. */
  readonly #attempts = new Map<string, number>();
  /** For each running test, the count of limits reached from which on it is affected. */
  readonly #marks = new Map<string, number>();
  #blocked?: BlockedTests;
  #proxy?: ProxyWatch;
  #hooksSent = '{}';
  #lastMark = 0;
  #plan: PlannedTest[] = [];

  constructor(dir: string, options: JobOptions, outlet: Outlet) {
    this.#dir = dir;
    this.#send = outlet.send;
    this.#witness = new Witness(dir, outlet.send);
    this.#screenshots = new Screenshots(outlet.send);
    this.#evidence = new EvidenceSender(dir, options.evidence, outlet);
  }

  /** Playwright is about to start. */
  begin(launch: Launch, args: string[], { controlUrl, proxy, deadlineAtMs, over }: Beginning): void {
    this.#proxy = proxy;
    proxy?.expectDeadline(deadlineAtMs, over);
    const control = controlUrl ? () => checkControl(controlUrl, launch) : undefined;
    this.#witness.begin({ deadlineAtMs, over, control, proxied: proxy !== undefined });
    this.#blocked = new BlockedTests(launch, args, deadlineAtMs, this.#send);
    over.addEventListener('abort', () => this.#blocked?.stop());
  }

  pass(frame: Frame): void {
    const attempt = 'id' in frame ? (this.#attempts.get(frame.id) ?? 0) : 0;
    this.#forward(frame, attempt);
    this.#witness.see(frame, attempt);
    this.#proxy?.see(frame, attempt);
    this.#blocked?.see(frame);
  }

  #forward(frame: Frame, attempt: number): void {
    if (frame.type === 'plan') this.#plan = frame.tests;
    // A browser killed between two tests fails the second, so a test answers for all since the previous one ended.
    if (frame.type === 'begin') this.#marks.set(frame.id, this.#lastMark);
    if (frame.type !== 'result') {
      this.#send(frame);
      return;
    }
    this.#sendHooks();
    const starved = this.#limits.since(this.#marks.get(frame.id) ?? 0) ?? frame.result.starved;
    this.#marks.delete(frame.id);
    this.#lastMark = this.#limits.mark();
    this.#send({ ...frame, result: { ...frame.result, starved } });

    this.#attempts.set(frame.id, attempt + 1);
    this.#screenshots.add(frame.id, attempt, frame.result);
    this.#evidence.add(frame.id, attempt, frame.result);
  }

  heartbeat(): void {
    this.#witness.sample();
    this.#sendHooks();
    this.#send({ type: 'alive', starved: this.starved(), load: this.#witness.load() });
  }

  #sendHooks(): void {
    const held = hooksHeld(this.#dir);
    if (JSON.stringify(held) !== this.#hooksSent) this.#send({ type: 'hooks', held });
    this.#hooksSent = JSON.stringify(held);
  }

  /** The limit reached since the last test ended. */
  starved(): Starved | undefined {
    return this.#limits.since(this.#lastMark);
  }

  /** Once Playwright has exited: sends its report, and the evidence still on its way. */
  async finish(): Promise<void> {
    this.#sendHooks();
    for (const frame of recordFrames(join(this.#dir, JOB.report), this.#plan)) this.#send(frame);
    await Promise.all([
      this.#witness.checked(),
      this.#proxy?.checked(),
      this.#blocked?.listed(),
      this.#screenshots.sent(),
    ]);
    await this.#evidence.finish();
  }
}
