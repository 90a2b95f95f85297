/** Writes and prunes the folders that plugin/view/formats/kept-runs.ts describes. */
import { chmodSync, existsSync, lchownSync, lstatSync, readdirSync, rmdirSync, statSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasFailed, hasPassed, type TestOutcome } from '../../../runner/verdict/verdicts.ts';
import { detailsOf } from '../../report/run-details.ts';
import {
  KEPT_DAYS,
  KEPT_FILES,
  KEPT_RECORD_FILE,
  type KeptRun,
  keptRunFolder,
  parseKeptRunFolder,
  STORE_FOLDER,
} from '../../view/formats/kept-runs.ts';
import type { RunRecord } from '../../view/formats/run-record.ts';
import { type HeldFolder, openDebugFolder } from './debug-folder.ts';
import { Draft, removeAbandonedDrafts } from './draft.ts';
import { retained } from './retention.ts';

/** One transaction's part of a run. */
export interface TransactionRun {
  agent: string;
  record: RunRecord;
  test: TestOutcome;
}

/** The console empties a run's folder to delete it, so its group may write there. */
const RUN_FOLDER_MODE = 0o770;

/** Whether this machine has a place for the store, which lies in a folder that Pandora's server makes. */
export function hasStore(root: string): boolean {
  return existsSync(dirname(root));
}

/** Opens a folder of the store, which only this user can write and the console can read. A task's is named by its md5. */
export function openStoreFolder(root: string, name: string): HeldFolder {
  return openDebugFolder(root, join(STORE_FOLDER, name));
}

/** Adds runs to a task's folder, and removes those that then have to go. `files` is the folder of their evidence. */
export function keepRuns(folder: string, runs: readonly TransactionRun[], files: string, nowMs: number): void {
  try {
    for (const run of runs) if (hasFailed(run.test) || hasPassed(run.test)) add(folder, run, files);
  } finally {
    prune(folder, nowMs);
  }
}

function add(folder: string, { agent, record, test }: TransactionRun, files: string): void {
  using draft = new Draft(folder);
  const pass = passKind(test);
  draft.write(KEPT_RECORD_FILE, JSON.stringify(record));
  // Of several pages the last is the one that failed.
  const recorded = new Map(pass ? [] : test.evidence?.map(({ kind, path }) => [kind, join(files, path)]));
  for (const [kind, path] of recorded) draft.copy(path, KEPT_FILES[kind]);
  if (test.screenshot && !recorded.has('screenshot')) draft.write(KEPT_FILES.screenshot, bytesIn(test.screenshot));
  draft.write(KEPT_FILES.details, JSON.stringify(detailsOf(test)));
  draft.publishAs(keptRunFolder({ agent, since: record.since, at: record.at, pass }), RUN_FOLDER_MODE);
}

function passKind(test: TestOutcome): KeptRun['pass'] {
  if (hasFailed(test)) return undefined;
  return test.verdict === 'passed' ? 'passed' : 'warned';
}

function bytesIn(dataUri: string): Buffer {
  return Buffer.from(dataUri.slice(dataUri.indexOf(',') + 1), 'base64');
}

export function prune(folder: string, nowMs: number): void {
  removeAbandonedDrafts(folder);
  const runs = runsIn(folder).map((run) => ({ ...run, path: join(folder, keptRunFolder(run)) }));
  const whole = runs.filter(({ path }) => existsSync(join(path, KEPT_RECORD_FILE)));
  const staying = new Set(retained(whole, ({ path }) => sizeOf(path), nowMs));
  for (const run of runs) {
    if (!staying.has(run)) remove(run.path);
    // Version 1.0.0 kept its incidents out of the console's reach.
    else if ((statSync(run.path).mode & 0o777) !== RUN_FOLDER_MODE) {
      lchownSync(run.path, -1, statSync(folder).gid);
      chmodSync(run.path, RUN_FOLDER_MODE);
    }
  }
}

/** Every run does this for every task, since a deleted task cannot remove its own runs. */
export function sweep(root: string, nowMs: number): void {
  for (const task of namesIn(join(root, STORE_FOLDER))) {
    if (!runsIn(join(root, STORE_FOLDER, task)).some(({ at }) => nowMs - at > KEPT_DAYS * 24 * 3_600_000)) continue;
    try {
      using folder = openStoreFolder(root, task);
      prune(folder.path, nowMs);
    } catch {
      // The folder's own task warns of it at its next run.
    }
  }
}

function runsIn(folder: string): KeptRun[] {
  return namesIn(folder).flatMap((name) => parseKeptRunFolder(name) ?? []);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function sizeOf(run: string): number {
  return namesIn(run).reduce(
    (sum, name) => sum + (lstatSync(join(run, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

/** Never recursive: the web user could swap a folder that it made in there for a link, and have root follow that. */
function remove(run: string): void {
  try {
    for (const name of readdirSync(run)) unlinkSync(join(run, name));
    rmdirSync(run);
  } catch {
    // Another run has removed it, or the next will.
  }
}
