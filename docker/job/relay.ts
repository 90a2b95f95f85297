import { join } from 'node:path';
import { wasCovered } from '../evidence/secrets.ts';
import { EvidenceSender, type FrameOutput } from '../evidence/sender.ts';
import { checkControl } from '../health/control.ts';
import { HealthMonitor, LAST_CHECK_MS } from '../health/health-monitor.ts';
import type { ProxyCheck } from '../network/network.ts';
import { exhaustedHeap } from '../playwright/internals/error-kinds.ts';
import { MB } from '../protocol/evidence.ts';
import type { Frame, PlannedTest } from '../protocol/frames.ts';
import { JOB, type JobSpec } from '../protocol/job-spec.ts';
import { BlockedTests } from './blocked-tests.ts';
import type { JobClock } from './job-clock.ts';
import type { Launch } from './launch.ts';
import { recordFrames } from './record.ts';
import { Screenshots } from './screenshots.ts';

/** For a whole job. The tests that get no snapshots for lack of room have them in the next run. */
const MAX_SNAPSHOT_MB = 16;

interface RelayOptions {
  controlUrl?: string;
  proxy?: ProxyCheck;
  clock: JobClock;
}

/** Passes the reporter's frames on, adding what only the job's program can know: its own health, and evidence. */
export class Relay {
  readonly #dir: string;
  readonly #send: (frame: Frame) => void;
  readonly #health: HealthMonitor;
  readonly #screenshots: Screenshots;
  readonly #evidence: EvidenceSender;
  /** For each test, how many attempts have ended. */
  readonly #attempts = new Map<string, number>();
  readonly #hasSecrets: boolean;
  #snapshotBytesLeft = MAX_SNAPSHOT_MB * MB;
  #blocked?: BlockedTests;
  #plan: PlannedTest[] = [];

  constructor(dir: string, { options, env }: JobSpec, output: FrameOutput) {
    const secrets = options.secretNames?.flatMap((name) => env[name] || []) ?? [];
    this.#hasSecrets = secrets.length > 0;
    this.#dir = dir;
    this.#send = output.send;
    this.#health = new HealthMonitor(dir, output.send);
    this.#screenshots = new Screenshots(output.send);
    this.#evidence = new EvidenceSender(dir, options, secrets, output);
  }

  /** Playwright is about to start. */
  begin(launch: Launch, args: string[], { controlUrl, proxy, clock }: RelayOptions): void {
    this.#health.begin({ proxy, control: controlUrl ? () => checkControl(controlUrl, launch) : undefined });
    clock.before(LAST_CHECK_MS, () => this.#health.checkUnfinished());
    this.#blocked = new BlockedTests(launch, args, clock, this.#send);
  }

  pass(frame: Frame): void {
    const attempt = 'id' in frame ? (this.#attempts.get(frame.id) ?? 0) : 0;
    if (frame.type === 'snapshot') this.#snapshotBytesLeft -= JSON.stringify(frame).length;
    if (frame.type === 'snapshot' && this.#snapshotBytesLeft < 0) return;
    if (frame.type === 'plan') this.#plan = frame.tests;
    this.#send(frame);
    this.#health.see(frame, attempt);
    this.#blocked?.see(frame);
    if (frame.type !== 'result') return;
    this.#attempts.set(frame.id, attempt + 1);
    const attachments = frame.result.attachments.filter(
      ({ name, path = '' }) => name !== 'screenshot' || !this.#hasSecrets || wasCovered(this.#dir, path),
    );
    this.#screenshots.add(frame.id, attempt, { ...frame.result, attachments });
    this.#evidence.add(frame.id, attempt, { ...frame.result, attachments });
  }

  heartbeat(): void {
    this.#health.sample();
    this.#send({ type: 'alive', load: this.#health.load() });
  }

  /** Once Playwright has exited: sends its report, and the evidence still on its way. */
  async finish(): Promise<void> {
    for (const frame of recordFrames(join(this.#dir, JOB.report), this.#plan)) this.#send(frame);
    await Promise.all([this.#health.finish(), this.#blocked?.listed(), this.#screenshots.sent()]);
    await this.#evidence.finish();
  }

  /** Just before the job's last frame, however it ended. `printed` is the end of Playwright's own output. */
  end(printed: string): void {
    this.#blocked?.stop();
    this.#health.sample();
    if (exhaustedHeap(printed)) this.#health.heapExhausted();
  }
}
