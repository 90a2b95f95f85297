import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { killIfAlive, tryOr } from '../common/fallbacks.ts';
import { sum } from '../common/lists.ts';
import type { Renewed } from '../playwright/channel.ts';

const PROFILE_ARGUMENT = /--user-data-dir=(\/[^\0 ]+)/;

/** Chromium starts and ends these as it needs them. */
const TRANSIENT = /--type=(?:renderer|utility)/;

const MAX_KILL_ROUNDS = 200;

interface RunningProcess {
  pid: number;
  parent: number;
  stopped: boolean;
}

/** The processes that stay from one run to the next: Playwright's main one, a worker, and the worker's browser. */
export class KeptProcesses {
  /** The folder of the browser's profile, if there is a browser. */
  readonly profiles: string[];
  /** Their memory, as far as it is not the image's files. */
  readonly megabytes: number;
  readonly #renewed: Renewed;
  readonly #lasting: number[];

  constructor(renewed: Renewed) {
    this.#renewed = renewed;
    const pids = this.#pids(runningProcesses());
    const commands = pids.map((pid) => about(pid, 'cmdline'));
    const kilobytes = pids.map((pid) => Number(/^RssAnon:\s*(\d+)/m.exec(about(pid, 'status'))?.[1] ?? 0));
    this.#lasting = pids.filter((_, index) => commands[index] && !TRANSIENT.test(commands[index]));
    this.profiles = commands.flatMap((command) => PROFILE_ARGUMENT.exec(command)?.[1] ?? []);
    this.megabytes = sum(kilobytes) / 1024;
  }

  /** Whether none has died or been stopped while the container was idle. */
  allWell(): boolean {
    const running = runningProcesses();
    return this.#lasting.every((pid) => running.some((it) => it.pid === pid)) && !running.some((it) => it.stopped);
  }

  /** Kills every other process in the container but its init and this one, and waits until they are dead. */
  async killOthers(): Promise<void> {
    if (process.ppid !== 1) throw new Error('Only the main process of a container may do this.');
    for (let round = 0; round < MAX_KILL_ROUNDS; round++) {
      const running = runningProcesses();
      const spared = [1, process.pid, ...this.#pids(running)];
      const others = running.filter(({ pid }) => !spared.includes(pid));
      if (others.length === 0) return;
      for (const { pid } of others) killIfAlive(pid);
      await sleep(5);
    }
    throw new Error('Some processes outlive SIGKILL.');
  }

  #pids(running: readonly RunningProcess[]): number[] {
    const treeOf = (pid: number): number[] => [
      pid,
      ...running.filter(({ parent }) => parent === pid).flatMap((child) => treeOf(child.pid)),
    ];
    return [this.#renewed.main, ...treeOf(this.#renewed.worker)];
  }
}

/** The container's processes, without those that are dead and only wait to be reaped. */
function runningProcesses(): RunningProcess[] {
  const pids = readdirSync('/proc').map(Number);
  return pids.flatMap((pid) => {
    const [, state, parent] = (pid > 0 && /\) ([^ZX]) (\d+) [^)]*$/.exec(about(pid, 'stat'))) || [];
    return state ? { pid, parent: Number(parent), stopped: state.toUpperCase() === 'T' } : [];
  });
}

/** One of a process's files in /proc. Empty once the process has gone. */
function about(pid: number, file: 'stat' | 'status' | 'cmdline'): string {
  return tryOr(() => readFileSync(`/proc/${pid}/${file}`, 'latin1'), '');
}
