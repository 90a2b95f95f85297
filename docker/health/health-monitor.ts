import { statfsSync } from 'node:fs';
import { freemem } from 'node:os';
import type { ProxyCheck } from '../network/network.ts';
import { PATIENCE_MS } from '../network/upstream.ts';
import { type EventsFrame, isNavigation, type LoggedRequest } from '../protocol/events.ts';
import type { Failure } from '../protocol/failure.ts';
import type { Frame, Load, ReportedResult } from '../protocol/frames.ts';
import type { HealthReport, Limit } from '../protocol/health.ts';
import { JobFault } from '../protocol/job-fault.ts';
import { CONTROL_MS } from './control.ts';
import { CpuWatch } from './cpu-watch.ts';
import { LimitWatch, type Shares, sharesOfLimits } from './limit-watch.ts';
import { checkNetwork } from './network-check.ts';

/** The deadline leaves no time for checks, so those for whatever still runs are made this long before it. */
export const LAST_CHECK_MS = Math.max(CONTROL_MS + 3000, PATIENCE_MS + 2000);

/** The checks that a task's settings add. */
export interface TaskChecks {
  proxy?: ProxyCheck;
  /** Resolves to why `control_url` fails, if it does. */
  control?: () => Promise<string | undefined>;
}

/** What one report covers: an attempt, or the time since the last attempt ended. */
interface Period {
  attempt?: { id: string; attempt: number };
  beganAtMs: number;
  report: HealthReport;
  /** The largest that were seen. */
  shares?: Shares;
  /** The latest request for the document of a page. */
  navigation?: LoggedRequest;
}

/** Watches the container, checks it when something fails, and reports what it finds. A pass costs a few counters. */
export class HealthMonitor {
  readonly #dir: string;
  readonly #send: (frame: Frame) => void;
  readonly #cpu = new CpuWatch();
  readonly #limits = new LimitWatch();
  /** By their test's id. */
  readonly #running = new Map<string, Period>();
  readonly #checks: Promise<void>[] = [];
  #outside = newPeriod();
  #task: TaskChecks = {};
  #asking?: Promise<HealthReport>;

  constructor(dir: string, send: (frame: Frame) => void) {
    this.#dir = dir;
    this.#send = send;
  }

  begin(task: TaskChecks): void {
    this.#task = task;
    task.proxy?.onTrouble((fault) => {
      for (const period of this.#open()) this.#add(period, { proxy: JobFault.describe(fault) });
    });
  }

  /** To be called every `SAMPLE_MS`. */
  sample(): void {
    this.#cpu.sample();
    const [free, shares, limit] = [freeMb(this.#dir), sharesOfLimits(), this.#limits.reached()];
    for (const period of [this.#outside, ...this.#running.values()]) {
      period.report.freeMb = Math.min(period.report.freeMb ?? free, free);
      period.shares = largest(period.shares, shares);
      if (limit && !period.report.limit)
        this.#add(period, { limit: { ...limit, browserShare: 0, testShare: 0, ...period.shares?.[limit.kind] } });
    }
  }

  load(): Load {
    return { cores: this.#cpu.demand(), freeMb: Math.floor(freemem() / 2 ** 20) };
  }

  /** Follows the reporter's frames, each once the runner has been sent it. */
  see(frame: Frame, attempt: number): void {
    if (frame.type === 'begin') {
      const period = { ...newPeriod(), attempt: { id: frame.id, attempt } };
      this.#running.set(frame.id, period);
      // A browser that was killed between two tests fails the second.
      const { limit } = this.#outside.report;
      if (limit) this.#add(period, { limit: { ...limit, earlier: true } });
    }
    if (frame.type === 'events') this.#follow(frame);
    if (frame.type === 'error') this.#check(this.#outside, frame.failure);
    if (frame.type === 'result') this.#ended(frame.id, frame.result);
  }

  /** For whatever still runs as the deadline nears, or as Playwright exits in the middle of a test. */
  checkUnfinished(): void {
    this.sample();
    for (const period of this.#open()) this.#add(period, { stall: this.#cpu.since(period.beganAtMs) });
    const asked = this.#askTaskChecks().then((found) => {
      for (const period of this.#open()) this.#add(period, found);
    });
    this.#checks.push(asked);
  }

  /** Once Playwright has exited. */
  async finish(): Promise<void> {
    if (this.#running.size > 0) this.checkUnfinished();
    await Promise.all(this.#checks);
  }

  /** Node ends a process whose heap is full before the container's limit is reached. */
  heapExhausted(): void {
    for (const period of [this.#outside, ...this.#running.values()])
      this.#add(period, { limit: { kind: 'memory', browserShare: 0, testShare: 1 } });
  }

  #open(): Period[] {
    return this.#running.size > 0 ? [...this.#running.values()] : [this.#outside];
  }

  #follow({ id, changes }: EventsFrame): void {
    const period = this.#running.get(id);
    for (const request of changes.requests ?? []) {
      // A popup's first request has no page, and is not what the test waits for.
      if (period && isNavigation(request) && request.page !== undefined && request.id >= (period.navigation?.id ?? 0))
        period.navigation = request;
    }
  }

  #ended(id: string, result: ReportedResult): void {
    const period = this.#running.get(id);
    this.sample();
    this.#running.delete(id);
    if (this.#outside.report.limit) this.#send({ type: 'jobHealth', report: {} });
    this.#outside = newPeriod();
    if (!period || result.status === 'skipped') return;

    const { beganAtMs } = period;
    const waitedMs = result.failure?.waitedMs;
    const lastWait = waitedMs ? [beganAtMs + Math.max(0, result.bodyEndMs - waitedMs)] : [];
    // What is known at once goes out at once, in case the deadline comes before the rest.
    this.#add(period, { stall: this.#cpu.since(beganAtMs, ...lastWait) });
    if (result.status !== 'passed') this.#check(period, result.failure);
  }

  #check(period: Period, failure?: Failure): void {
    const checks = [this.#checkNetwork(period, failure), this.#askTaskChecks()];
    for (const check of checks) this.#checks.push(check.then((found) => this.#add(period, found)).catch(() => {}));
  }

  #add(period: Period, found: HealthReport): void {
    if (Object.keys(found).length === 0) return;
    period.report = { ...period.report, ...found };
    const { attempt, report } = period;
    if (attempt) this.#send({ type: 'health', ...attempt, report });
    else if (period === this.#outside) this.#send({ type: 'jobHealth', report });
  }

  /**
   * Only the request that the test itself waited for is checked. An intranet's worker never reaches a page's third
   * parties, and that must not excuse the site. Behind a proxy, it is the proxy that finds the site.
   */
  async #checkNetwork({ navigation }: Period, failure?: Failure): Promise<HealthReport> {
    const unanswered =
      failure?.request ?? (navigation?.status === undefined && !navigation?.routed ? navigation : undefined);
    const isNetwork = failure?.cause === 'dns' || failure?.cause === 'connection';
    const gotNothing = unanswered ? unanswered.status === undefined : isNetwork;
    if (!gotNothing || failure?.rebuffed || failure?.cause === 'tls' || this.#task.proxy) return {};
    return checkNetwork(unanswered?.url, failure?.cause === 'dns');
  }

  /** Tests that fail together share one round. A proxy that dies cuts its connections just as a site would. */
  #askTaskChecks(): Promise<HealthReport> {
    const { proxy, control } = this.#task;
    const ask = async (): Promise<HealthReport> => {
      const [dead, problem] = await Promise.all([proxy?.ping().catch(JobFault.describe), control?.()]);
      return { ...(dead && { proxy: dead }), ...(control && { control: problem }) };
    };
    this.#asking ??= ask().finally(() => {
      this.#asking = undefined;
    });
    return this.#asking;
  }
}

function newPeriod(): Period {
  return { beganAtMs: performance.now(), report: {} };
}

function largest(before: Shares | undefined, now: Shares | undefined): Shares | undefined {
  if (!before || !now) return before ?? now;
  const of = (limit: Limit): Shares[Limit] => ({
    browserShare: Math.max(before[limit].browserShare, now[limit].browserShare),
    testShare: Math.max(before[limit].testShare, now[limit].testShare),
  });
  return { memory: of('memory'), processes: of('processes') };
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
