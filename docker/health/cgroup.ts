import { readFileSync } from 'node:fs';
import { tryOr } from '../common/fallbacks.ts';

/** Enough for a browser with many pages, and few enough to read every second. */
const MAX_PROCESSES = 64;

/** The number after `key` in a file of the container's own cgroup, or the file's only number. 0 if there is none. */
export function cgroupNumber(file: string, key?: string): number {
  return Number(new RegExp(key ? `^${key} (\\d+)` : '^(\\d+)', 'm').exec(cgroupText(file))?.[1] ?? 0);
}

/** The ids of the container's processes. */
export function cgroupProcesses(most = MAX_PROCESSES): string[] {
  return (cgroupText('cgroup.procs') || cgroupText('cpu/cgroup.procs')).split('\n', most).filter(Boolean);
}

/** `file` is a name in version 2 of cgroups, or a path in version 1. */
function cgroupText(file: string): string {
  return textOf(`/sys/fs/cgroup/${file}`);
}

/** A file that only some kernels have, or that goes with its process. */
export function textOf(path: string): string {
  return tryOr(() => readFileSync(path, 'utf8'), '');
}
