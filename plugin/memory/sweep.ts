import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { RecordFormat, StateStore } from '../state/store.ts';
import { BASELINES } from './baselines.ts';
import { OLD_FOLDERS, readTaskMemory } from './migrate.ts';
import { CLAIMS, OWNER } from './ownership.ts';
import { TASK_MEMORY } from './task-memory.ts';

const DAY_MS = 86_400_000;

/** Longer than the 13 months for which figures are kept, so that a task that is run once a year is still known. */
const KEPT_MS = 400 * DAY_MS;

/** The folders whose records are written anew for as long as they matter. Keys and pinned host keys are never swept. */
const FOLDERS = [
  TASK_MEMORY.folder,
  BASELINES.folder,
  CLAIMS.folder,
  'audits',
  'pulls',
  'hand-overs',
  'undelivered',
  ...OLD_FOLDERS,
];

const LAST_SWEEP: RecordFormat<number> = { folder: 'sweep', version: 1, schema: { type: 'number' } };

/** Once a day, removes what is remembered of tasks that no longer run, since a deleted task cannot remove its own. */
export async function sweep(state: StateStore, nowMs: number): Promise<void> {
  const lastMs = (await state.read(LAST_SWEEP, 'last')) ?? 0;
  if (Math.abs(nowMs - lastMs) < DAY_MS) return;
  await state.write(LAST_SWEEP, 'last', nowMs);

  for (const folder of [...FOLDERS, OWNER.folder]) {
    for (const name of await readdir(join(state.dir, folder)).catch(() => [])) {
      const path = join(state.dir, folder, name);
      const ageMs = nowMs - ((await stat(path).catch(() => undefined))?.mtimeMs ?? nowMs);
      // A killed run may have left a draft.
      if (ageMs < (name.endsWith('.tmp') ? DAY_MS : KEPT_MS)) continue;
      const owner = folder === OWNER.folder && (await state.read(OWNER, name.replace(/\.json$/, '')));
      if (!owner || !(await readTaskMemory(state, owner))) await rm(path, { force: true }).catch(() => {});
    }
  }
}
