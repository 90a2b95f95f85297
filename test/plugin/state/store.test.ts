import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TASK_MEMORY } from '../../../plugin/memory/task-memory.ts';
import { StateStore } from '../../../plugin/state/store.ts';
import { tempDir, writeTree } from '../../support/files.ts';

const MEMORY = {
  beganAtMs: 0,
  endedAtMs: 1,
  listed: true,
  agents: [{ name: 'a1', alias: 'A', phases: ['open'], metrics: [] }],
};

test('a record is private, stays in its folder under any key, and survives writers that race', async () => {
  const store = new StateStore(join(tempDir(), 'state'));
  expect(await store.read(TASK_MEMORY, '../key')).toBeUndefined();
  await Promise.all(Array.from({ length: 20 }, () => store.write(TASK_MEMORY, '../key', MEMORY)));
  expect(await store.read(TASK_MEMORY, '../key')).toEqual(MEMORY);
  expect(readdirSync(store.dir, { recursive: true })).toEqual(['memory', 'memory/..%2Fkey.json']);
  const modes = [store.dir, store.pathOf(TASK_MEMORY, '../key')].map((path) => statSync(path).mode & 0o777);
  expect([modes, store.warnings]).toEqual([[0o700, 0o600], []]);
});

test.each([
  '',
  'null',
  '{"version":1,"data":{"beganAtMs":0,"listed":true,"endedAtMs":1,"agents":[null]}}',
  '{"version":1,"data":{"beganAtMs":0,"listed":true,"endedAtMs":1,"agents":[{"name":"a","alias":"A","phases":[1],"metrics":[]}]}}',
  JSON.stringify({ version: 2, data: MEMORY }),
])('the record %j reads as none, with a warning', async (content) => {
  const store = new StateStore(writeTree({ 'memory/key.json': content }));
  expect(await store.read(TASK_MEMORY, 'key')).toBeUndefined();
  expect(store.warnings).toEqual([expect.stringContaining('damaged')]);
});

test('a file in place of the folder costs a warning', async () => {
  const store = new StateStore(join(writeTree({ state: '' }), 'state'));
  await store.write(TASK_MEMORY, 'key', MEMORY);
  expect(store.warnings).toEqual([expect.stringContaining('cannot be written (ENOTDIR)')]);
});
