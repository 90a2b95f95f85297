import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Sample {
  wallMs: number;
  /** Of the whole machine, until it is quiet again, so that work done after the result counts too. */
  cpuMs: number;
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
  startedAtMs: number;
  endedAtMs: number;
  /** The process's own, and that of the children it waited for. */
  cpuMs: number;
  peakMb: number;
}

const TICK_MS = 10;

export async function sample(work: () => Promise<unknown>): Promise<Sample> {
  const [busyBeforeMs, startedMs] = [machineBusyMs(), performance.now()];
  await work();
  const wallMs = performance.now() - startedMs;
  await quiet();
  return { wallMs, cpuMs: machineBusyMs() - busyBeforeMs };
}

/** Waits, for some seconds at most, until the machine is nearly idle. */
export async function quiet(): Promise<void> {
  for (let round = 0; round < 15; round++) {
    const beforeMs = machineBusyMs();
    await sleep(250);
    if (machineBusyMs() - beforeMs <= 30) return;
  }
}

/** Runs a program to its end. Watching its memory costs a little CPU, so it is done only on request. */
export async function finish(
  [program = '', ...args]: string[],
  env: NodeJS.ProcessEnv,
  watchMemory = false,
): Promise<Finished> {
  const [startedAtMs, cpuBeforeMs] = [Date.now(), childrenCpuMs()];
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  let peakMb = 0;
  const look = (): void => {
    peakMb = Math.max(peakMb, peakMbOf(child.pid));
  };
  const watch = watchMemory && setInterval(look, 5);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (watch) clearInterval(watch);
  return {
    code: child.exitCode,
    stdout,
    stderr,
    startedAtMs,
    endedAtMs: Date.now(),
    cpuMs: childrenCpuMs() - cpuBeforeMs,
    peakMb,
  };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

function machineBusyMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);
}

function childrenCpuMs(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8')
    .replace(/^.*\) /, '')
    .split(' ');
  return (Number(fields[13]) + Number(fields[14])) * TICK_MS;
}

function peakMbOf(pid: number | undefined): number {
  try {
    return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}
