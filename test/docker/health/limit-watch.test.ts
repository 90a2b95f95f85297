import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { LimitWatch } from '../../../docker/health/limit-watch.ts';

vi.mock('node:fs');

/** A machine has one version of cgroups, so the end-to-end tests meet only that. */
function cgroupHas(files: Record<string, string>): void {
  vi.mocked(readFileSync).mockImplementation((path) => {
    const content = files[String(path).replace('/sys/fs/cgroup/', '')];
    if (content === undefined) throw new Error('ENOENT');
    return content;
  });
}

const AT_LIMIT = { 'memory.events': 'low 0\nmax 9\noom_kill 0\n', 'memory.max': '1000\n' };

test.each<[string, Record<string, string>, string | undefined]>([
  ['a kill, version 2', { 'memory.events': 'max 0\noom 1\noom_kill 1\noom_group_kill 0\n' }, 'memory'],
  ['a kill, version 1', { 'memory/memory.oom_control': 'oom_kill_disable 0\nunder_oom 0\noom_kill 1\n' }, 'memory'],
  ['thrashing', { ...AT_LIMIT, 'memory.stat': 'anon 900\nfile 60\nshmem 50\n' }, 'memory'],
  ['kernel memory', { ...AT_LIMIT, 'memory.stat': 'anon 700\nkernel 250\nslab 100\n' }, 'memory'],
  [
    'kernel memory before Linux 5.18',
    { ...AT_LIMIT, 'memory.stat': 'anon 700\nkernel_stack 50\npagetables 100\nslab 100\n' },
    'memory',
  ],
  ['a limit filled by the file cache', { ...AT_LIMIT, 'memory.stat': 'anon 300\nfile 700\nshmem 0\n' }, undefined],
  ['a refused fork, version 2', { 'pids.events': 'max 1\n' }, 'processes'],
  ['a refused fork, version 1', { 'pids/pids.events': 'max 1\n' }, 'processes'],
  ['no cgroup files', {}, undefined],
])('%s', (_, files, limit) => {
  cgroupHas({});
  const watch = new LimitWatch();
  cgroupHas(files);
  expect(watch.reached()?.kind).toBe(limit);
  expect(watch.reached()).toBeUndefined();
});

const VERSION_1 = { 'memory/memory.limit_in_bytes': '1000\n', 'memory/memory.failcnt': '0\n' };
const KILLED = { ...VERSION_1, 'memory/memory.oom_control': 'oom_kill 1\n' };

test.each<[Record<string, string>, boolean]>([
  [{ 'memory.events': 'max 3\noom_kill 1\n' }, false],
  [{ 'memory.events': 'max 0\noom_kill 1\n' }, true],
  [{ ...KILLED, 'memory/memory.max_usage_in_bytes': '998\n' }, false],
  [
    { ...KILLED, 'memory/memory.max_usage_in_bytes': '600\n', 'memory/memory.memsw.max_usage_in_bytes': '1000\n' },
    false,
  ],
  [{ ...KILLED, 'memory/memory.max_usage_in_bytes': '600\n' }, true],
])('whether a kill with %j was for want of memory on the whole worker', (files, ofWorker) => {
  cgroupHas({});
  const watch = new LimitWatch();
  cgroupHas(files);
  expect(watch.reached()).toEqual({ kind: 'memory', ofWorker });
});

test('where hits are counted, a kill long after the last one was for want of memory on the whole worker', () => {
  const earlier = { 'memory/memory.failcnt': '4\n', 'memory/memory.max_usage_in_bytes': '1000\n' };
  cgroupHas({ ...VERSION_1, ...earlier });
  const watch = new LimitWatch();
  cgroupHas({ ...KILLED, ...earlier });
  expect(watch.reached()).toEqual({ kind: 'memory', ofWorker: true });
});

test.each([
  ['rss 950\n', 'memory'],
  ['rss 300\n', undefined],
])('a full container of version 1 that counts no hits, with %j', (stat, limit) => {
  cgroupHas({ ...VERSION_1, 'memory/memory.max_usage_in_bytes': '1000\n', 'memory/memory.stat': stat });
  expect(new LimitWatch().reached()?.kind).toBe(limit);
});
