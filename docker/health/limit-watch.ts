import type { Limit, ReachedLimit } from '../protocol/health.ts';
import { cgroupProcesses, cgroupNumber as read, textOf } from './cgroup.ts';

/** With this share of the limit in memory that cannot be reclaimed, a container thrashes long before it is killed. */
const THRASHING_SHARE = 0.92;

/** The kernel charges memory in batches, so a container's peak may stop just short of its limit. */
const FULL_SHARE = 0.99;

/** Linux has had their sum, as `kernel`, only since 5.18. */
const KERNEL_MEMORY = ['kernel_stack', 'pagetables', 'percpu', 'slab', 'vmalloc'];

const BROWSER = /chrom|headless_shell|msedge|firefox|webkit|minibrowser/i;

export type LimitHit = Pick<ReachedLimit, 'kind' | 'ofWorker'>;

export type Shares = Record<Limit, Pick<ReachedLimit, 'browserShare' | 'testShare'>>;

/** Reads the container's own cgroup, version 1 or 2, to tell when it runs into its memory or process limit. */
export class LimitWatch {
  #counters = readCounters();

  /** The limit that was reached since the last call, if any. */
  reached(): LimitHit | undefined {
    const [last, now] = [this.#counters, readCounters()];
    this.#counters = now;
    const atLimit = now.limitHits > 0 ? now.limitHits > last.limitHits : peakedAtLimit();
    if (now.oomKills > last.oomKills || (atLimit && pinnedShare() > THRASHING_SHARE))
      return { kind: 'memory', ofWorker: !atLimit };
    return now.refusedForks > last.refusedForks ? { kind: 'processes' } : undefined;
  }
}

/** How much of each limit the browser and the rest hold now. Nothing, and at little cost, while half of both is free. */
export function sharesOfLimits(): Shares | undefined {
  const maxThreads = read('pids.max') + read('pids/pids.max');
  const threads = read('pids.current') + read('pids/pids.current');
  if (pinnedShare() <= 0.5 && !(maxThreads > 0 && threads > maxThreads / 2)) return undefined;

  const limitBytes = memoryLimit();
  const shares: Shares = { memory: { browserShare: 0, testShare: 0 }, processes: { browserShare: 0, testShare: 0 } };
  for (const pid of cgroupProcesses(1000)) {
    const status = textOf(`/proc/${pid}/status`);
    const field = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
    // Chromium rewrites its command line as one argument.
    const [program = ''] = textOf(`/proc/${pid}/cmdline`).split(/\0| --/);
    const side = BROWSER.test(program) ? 'browserShare' : 'testShare';
    if (limitBytes > 0) shares.memory[side] += ((field('RssAnon') + field('RssShmem')) * 1024) / limitBytes;
    if (maxThreads > 0) shares.processes[side] += field('Threads') / maxThreads;
  }
  return shares;
}

function readCounters(): { oomKills: number; limitHits: number; refusedForks: number } {
  return {
    oomKills: read('memory.events', 'oom_kill') + read('memory/memory.oom_control', 'oom_kill'),
    limitHits: read('memory.events', 'max') + read('memory/memory.failcnt') + read('memory/memory.memsw.failcnt'),
    refusedForks: read('pids.events', 'max') + read('pids/pids.events', 'max'),
  };
}

/**
 * In version 1, `failcnt` stays at 0 on Linux 6.18 when swap is limited too. The peak stands in for it there, though it
 * does not say when the limit was reached.
 */
function peakedAtLimit(): boolean {
  const peak = Math.max(read('memory/memory.max_usage_in_bytes'), read('memory/memory.memsw.max_usage_in_bytes'));
  return peak > FULL_SHARE * memoryLimit();
}

function memoryLimit(): number {
  return read('memory.max') + read('memory/memory.limit_in_bytes');
}

/** The share of the memory limit that the kernel cannot reclaim. */
function pinnedShare(): number {
  const sum = (file: string, keys: string[]): number => keys.reduce((bytes, key) => bytes + read(file, key), 0);
  const kernel = read('memory.stat', 'kernel') || sum('memory.stat', KERNEL_MEMORY);
  const version2 = sum('memory.stat', ['anon', 'shmem']) + kernel;
  const version1 = sum('memory/memory.stat', ['rss', 'shmem']) + read('memory/memory.kmem.usage_in_bytes');
  const limit = memoryLimit();
  return limit > 0 ? (version1 + version2) / limit : 0;
}
