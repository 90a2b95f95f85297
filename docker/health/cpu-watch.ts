import { sum, sumOf } from '../common/lists.ts';
import type { Stall } from '../protocol/health.ts';
import { cgroupNumber, cgroupProcesses, textOf } from './cgroup.ts';

/** Milliseconds that only ever grow. */
export interface CpuCounters {
  atMs: number;
  usedMs: number;
  throttledMs: number;
  /** For each process, how long it has been ready to run and kept waiting. */
  waitedMs: Map<string, number>;
}

/** How often `sample` must be called. A longer gap means that this process itself did not get to run. */
export const SAMPLE_MS = 1000;

/**
 * Of one core. A container that gets more is making headway, and whatever it waits for is its own doing: a page that
 * spins takes all that it is given.
 */
const STARVED_SHARE = 0.12;

/** Finds the stretches in which the container wanted CPU and got next to none. */
export class CpuWatch {
  readonly #read: () => CpuCounters;
  readonly #stalls: { kind: Stall['kind']; fromMs: number; toMs: number }[] = [];
  #last: CpuCounters;
  #lastDemand: CpuCounters;

  constructor(read: () => CpuCounters = readCounters) {
    this.#read = read;
    this.#last = read();
    this.#lastDemand = this.#last;
  }

  sample(): void {
    const [last, now] = [this.#last, this.#read()];
    this.#last = now;
    const kind = stallBetween(last, now);
    if (kind) this.#stalls.push({ kind, fromMs: last.atMs, toMs: now.atMs });
  }

  /**
   * The cores that the container wanted between the previous call and the last sample. Waiting for a core counts, or a
   * starved container would look idle.
   */
  demand(): number | undefined {
    const [last, now] = [this.#lastDemand, this.#last];
    this.#lastDemand = now;
    if (now.usedMs === 0 || now.atMs === last.atMs) return undefined;
    const waitedMs = sumOf([...now.waitedMs], ([pid, ms]) => Math.max(0, ms - (last.waitedMs.get(pid) ?? 0)));
    return (now.usedMs - last.usedMs + waitedMs) / (now.atMs - last.atMs);
  }

  /** The worst share that stalls took of any of the spans that begin at `startsMs` and end with the last sample. */
  since(...startsMs: number[]): Stall | undefined {
    const spans = startsMs.flatMap((startMs) => {
      const stalls = this.#stalls.filter(({ toMs }) => toMs > startMs);
      const lengths = stalls.map(({ fromMs, toMs }) => toMs - Math.max(fromMs, startMs));
      const longest = stalls[lengths.indexOf(Math.max(...lengths))];
      const lostMs = Math.round(sum(lengths));
      return longest ? { kind: longest.kind, lostMs, ofMs: Math.round(this.#last.atMs - startMs) } : [];
    });
    return spans.sort((a, b) => b.lostMs / b.ofMs - a.lostMs / a.ofMs)[0];
  }
}

function stallBetween(last: CpuCounters, now: CpuCounters): Stall['kind'] | undefined {
  const [wallMs, usedMs] = [now.atMs - last.atMs, now.usedMs - last.usedMs];
  // With no account of its CPU, a starved container cannot be told from a busy one.
  if (now.usedMs > 0 && usedMs < STARVED_SHARE * wallMs) {
    if (now.throttledMs - last.throttledMs > wallMs / 2) return 'throttled';
    const waits = [...now.waitedMs].map(([pid, ms]) => ms - (last.waitedMs.get(pid) ?? 0));
    if (Math.max(...waits) > wallMs / 2) return 'starved';
  }
  // Before a pause, up to one period went by at full speed.
  const lateMs = wallMs - SAMPLE_MS;
  return lateMs > SAMPLE_MS && usedMs < 2 * SAMPLE_MS + STARVED_SHARE * lateMs ? 'paused' : undefined;
}

function readCounters(): CpuCounters {
  const waitedMs = (pid: string): number => Number(textOf(`/proc/${pid}/schedstat`).split(' ')[1] ?? 0) / 1e6;
  return {
    atMs: performance.now(),
    usedMs: cgroupNumber('cpu.stat', 'usage_usec') / 1e3 + cgroupNumber('cpuacct/cpuacct.usage') / 1e6,
    throttledMs:
      cgroupNumber('cpu.stat', 'throttled_usec') / 1e3 + cgroupNumber('cpu/cpu.stat', 'throttled_time') / 1e6,
    waitedMs: new Map(cgroupProcesses().map((pid) => [pid, waitedMs(pid)])),
  };
}
