/** Writes the files that plugin/view/formats/timeline-file.ts describes. */
import { randomUUID } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, codeOrMessage } from '../../../runner/fault.ts';
import type { Report } from '../../report/agent.ts';
import { conforms, listOf, NUMBER, objectWith, TEXT } from '../../schema.ts';
import { STORE_FOLDER } from '../../view/formats/kept-runs.ts';
import { overdueAt, type RunRecord } from '../../view/formats/run-record.ts';
import { KEPT_MONTHS, monthOf, TIMELINE_FOLDER, type TimelineFile, withRun } from '../../view/formats/timeline-file.ts';
import { hasStore, openStoreFolder } from './run-store.ts';

const mapOf = (values: object): object => ({ type: 'object', additionalProperties: values });

const SCHEMA = objectWith({
  v: { const: 1 },
  stretches: listOf(objectWith({ result: TEXT, from: NUMBER, last: NUMBER, until: NUMBER, runs: NUMBER })),
  days: mapOf(mapOf(NUMBER)),
});

/** Adds each agent's run to its timeline under the debug root `root`. Returns the warnings of any trouble with that. */
export function keepTimelines(report: Pick<Report, 'agents' | 'gaveWay'>, root: string): string[] {
  const runs = report.agents.flatMap(({ name, record }) => (record ? [{ name, record }] : []));
  const at = runs[0]?.record.at;
  // A run that gave way to another says nothing of the time that the other measures.
  if (at === undefined || report.gaveWay || !hasStore(root)) return [];
  try {
    using folder = openStoreFolder(root, TIMELINE_FOLDER + monthOf(at));
    const damaged = runs.flatMap(({ name, record }) => add(join(folder.path, `${name}.json`), record) ?? []);
    removeOldMonths(root, at);
    const warning = `A transaction's timeline in ${folder.shown} was damaged, and starts anew. The old file ends in .damaged.`;
    return damaged.length > 0 ? [warning] : [];
  } catch (thrown) {
    const [place, reason] = [join(root, STORE_FOLDER), codeOrMessage(thrown)];
    return [
      `This run could not be added to the timelines in ${place} (${reason}), so reports lose it once Pandora purges it. Check the permissions and the free space.`,
    ];
  }
}

/** Returns the path if its file was damaged. */
function add(path: string, record: RunRecord): string | undefined {
  const found = read(path);
  const isDamaged = found !== undefined && !conforms<TimelineFile>(SCHEMA, found);
  if (isDamaged) renameSync(path, `${path}.damaged`);
  const file = withRun(isDamaged ? undefined : (found as TimelineFile), { ...record, until: overdueAt(record, 0) });
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    // Flushed, so that a power cut cannot put an empty file in the place of a month.
    writeFileSync(draft, JSON.stringify(file), { flush: true });
    chmodSync(draft, 0o640);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  return isDamaged ? path : undefined;
}

function read(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch (thrown) {
    if (thrown instanceof SyntaxError) return null;
    if (codeOf(thrown) !== 'ENOENT') throw thrown;
    return undefined;
  }
}

/** The newest folders stay whatever their age, so that a clock that jumps ahead cannot cost them. */
function removeOldMonths(root: string, at: number): void {
  const date = new Date(at);
  const oldest = TIMELINE_FOLDER + monthOf(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - KEPT_MONTHS));
  const months = readdirSync(join(root, STORE_FOLDER))
    .filter((name) => name.startsWith(TIMELINE_FOLDER))
    .sort();
  for (const name of months.slice(0, -KEPT_MONTHS - 1).filter((name) => name < oldest)) {
    using folder = openStoreFolder(root, name);
    for (const file of readdirSync(folder.path)) rmSync(join(folder.path, file), { force: true });
    rmdirSync(folder.shown);
  }
}
