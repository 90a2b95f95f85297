/** Writes and prunes the folders that plugin/view/formats/kept-runs.ts describes. */
import { chmodSync, existsSync, lchownSync, lstatSync, readdirSync, rmdirSync, statSync, unlinkSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { tryOr } from '../../../docker/common/fallbacks.ts';
import { sumOf } from '../../../docker/common/lists.ts';
import { hasFailed, hasPassed, type TestOutcome } from '../../../runner/verdict/verdicts.ts';
import { md5 } from '../../report/identity.ts';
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
import type { RunDetails } from '../../view/formats/run-details.ts';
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

type StoredRun = KeptRun & { path: string };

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
  const newestFirst = runsIn(folder).sort((a, b) => b.at - a.at);
  try {
    for (const run of runs.filter(({ test }) => hasFailed(test) || hasPassed(test))) {
      const { agent, record, test } = run;
      using draft = new Draft(folder);
      const pass = hasFailed(test) ? undefined : passKind(test);
      const earlier = newestFirst.filter((other) => other.agent === agent);
      const borrowed = pass ? undefined : addFailure(draft, run, files, earlier);
      if (pass?.startsWith('pictured')) addStepPictures(draft, test);
      if (test.screenshot && !existsSync(join(draft.path, KEPT_FILES.screenshot)))
        draft.write(KEPT_FILES.screenshot, bytesIn(test.screenshot));
      draft.write(KEPT_FILES.details, JSON.stringify({ ...detailsOf(test), ...borrowed }));
      draft.write(KEPT_RECORD_FILE, JSON.stringify(record));
      draft.publishAs(keptRunFolder({ agent, since: record.since, at: record.at, pass }), RUN_FOLDER_MODE);
    }
  } finally {
    prune(folder, nowMs);
  }
}

function passKind(test: TestOutcome): KeptRun['pass'] {
  if (test.verdict !== 'passed' || test.warned) return 'warned';
  return test.snapshots?.some(({ picture }) => picture) ? picturedAt(test) : 'passed';
}

function picturedAt({ location }: TestOutcome): KeptRun['pass'] {
  return `pictured-${hash(location)}`;
}

/** A picture's name has its place in the order, its step and its address, so that no index has to be read. */
function addStepPictures(draft: Draft, { snapshots = [] }: TestOutcome): void {
  for (const [index, { step, url, picture }] of snapshots.entries()) {
    const name = `step-${String(index).padStart(2, '0')}-${hash(step)}-${hash(url)}`;
    if (picture) draft.write(name + (picture.startsWith('data:image/png') ? '.png' : '.jpg'), bytesIn(picture));
  }
}

/** A failure's own files, and those that it takes from earlier runs so as to be whole when they have gone. */
function addFailure(
  draft: Draft,
  { record, test }: TransactionRun,
  files: string,
  earlier: readonly StoredRun[],
): Pick<RunDetails, 'lastGoodAt' | 'traceAt'> {
  // Of several pages the last is the one that failed.
  const own = new Map(test.evidence?.map(({ kind, path }) => [kind, join(files, path)]));
  for (const [kind, path] of own) draft.copy(path, KEPT_FILES[kind]);

  const previous = own.has('trace') ? undefined : earlier.find(({ pass, since }) => !pass && since === record.since);
  if (previous) draft.copy(join(previous.path, KEPT_FILES.trace), KEPT_FILES.trace);
  const trace = previous && lstatSync(join(draft.path, KEPT_FILES.trace), { throwIfNoEntry: false });

  const pictured = earlier.filter(({ pass }) => pass?.startsWith('pictured'));
  const good = pictured.find(({ pass }) => pass === picturedAt(test)) ?? pictured[0];
  const picture = good && test.screenshot && counterpart(namesIn(good.path), test);
  if (picture) draft.copy(join(good.path, picture), KEPT_FILES['last-good'].replace('.jpg', extname(picture)));
  return { lastGoodAt: picture ? good.at : undefined, traceAt: trace && Math.round(trace.mtimeMs) };
}

/** Which of a good run's pictures shows what the failed test should have seen. */
function counterpart(names: readonly string[], { failedStep, phases, snapshots }: TestOutcome): string | undefined {
  const pictures = names.filter((name) => /^step-[\w-]+\.(?:jpg|png)$/.test(name)).sort();
  const isOf = (step: string | undefined) => (name: string) => name.includes(`-${hash(step)}-`);
  const ofStep = pictures.filter(isOf(failedStep));
  const address = `-${hash(snapshots?.find(({ failed }) => failed)?.url)}.`;
  // A good run has no step for an error page that the site sent the test to. It has the page that came instead.
  const lastPassed = pictures.findLastIndex(isOf(phases.findLast(({ status }) => status === 'passed')?.name));
  return (
    ofStep.findLast((name) => name.includes(address)) ?? ofStep.at(-1) ?? pictures[lastPassed + 1] ?? pictures.at(-1)
  );
}

function hash(text = ''): string {
  return md5(text).slice(0, 8);
}

function bytesIn(dataUri: string): Buffer {
  return Buffer.from(dataUri.slice(dataUri.indexOf(',') + 1), 'base64');
}

export function prune(folder: string, nowMs: number): void {
  removeAbandonedDrafts(folder);
  const runs = runsIn(folder);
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

function runsIn(folder: string): StoredRun[] {
  const runs = namesIn(folder).flatMap((name) => parseKeptRunFolder(name) ?? []);
  return runs.map((run) => ({ ...run, path: join(folder, keptRunFolder(run)) }));
}

function namesIn(folder: string): string[] {
  return tryOr(() => readdirSync(folder), []);
}

function sizeOf(run: string): number {
  return sumOf(namesIn(run), (name) => lstatSync(join(run, name), { throwIfNoEntry: false })?.size ?? 0);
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
