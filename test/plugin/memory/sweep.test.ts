import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sweep } from '../../../plugin/memory/sweep.ts';
import { StateStore } from '../../../plugin/state/store.ts';
import { writeTree } from '../../support/files.ts';

const DAY_MS = 86_400_000;
const record = (data: unknown) => JSON.stringify({ version: 1, data });
const MEMORY = record({ beganAtMs: 0, endedAtMs: 0, agents: [], listed: true });

test('what a task that no longer runs has left is swept, once a day, but never a key', async () => {
  const old = {
    'memory/gone.json': MEMORY,
    'memory/live.json.1.tmp': '',
    'streaks/live.json': record([]),
    'owners/of-gone.json': record('gone'),
    'owners/of-live.json': record('live'),
    'host-keys/worker.json': '',
  };
  const state = new StateStore(writeTree({ ...old, 'memory/live.json': MEMORY }));
  for (const path of Object.keys(old)) utimesSync(join(state.dir, path), 0, (Date.now() - 399.9 * DAY_MS) / 1000);
  const left = () =>
    readdirSync(state.dir, { recursive: true })
      .filter((path) => /json/.test(String(path)))
      .sort();

  await sweep(state, Date.now());
  await sweep(state, Date.now() + DAY_MS / 2);
  expect(left()).toHaveLength(7);
  await sweep(state, Date.now() + 2 * DAY_MS);
  expect(left()).toEqual(['host-keys/worker.json', 'memory/live.json', 'owners/of-live.json', 'sweep/last.json']);
});
