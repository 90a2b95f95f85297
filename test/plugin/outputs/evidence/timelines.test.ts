import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keepTimelines } from '../../../../plugin/outputs/evidence/timelines.ts';
import { STORE_FOLDER } from '../../../../plugin/view/formats/kept-runs.ts';
import type { RunRecord } from '../../../../plugin/view/formats/run-record.ts';
import { tempDir } from '../../../support/files.ts';

function store() {
  const root = join(tempDir(), 'playwright');
  const keep = (time: string, verdict = 'passed') => {
    const record = { at: Date.parse(time), verdict, ms: 1000, interval: 300 } as RunRecord;
    return keepTimelines({ agents: [{ name: 'a1', alias: '', modules: [], record }] }, root);
  };
  return { keep, folder: join(root, STORE_FOLDER), file: join(root, STORE_FOLDER, 'timeline-2027-01', 'a1.json') };
}

test('runs with one result join, until one is overdue', () => {
  const { keep, file } = store();
  const runs = [['00:00'], ['00:05'], ['00:30'], ['00:35', 'failed'], ['00:40', 'not-run']];
  expect(runs.flatMap(([time, verdict]) => keep(`2027-01-01T${time}Z`, verdict))).toEqual([]);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({
    stretches: [
      { result: 'up', runs: 2 },
      { result: 'up', runs: 1 },
      { result: 'down', runs: 2 },
    ],
    days: { 20819: { 349: 3 } },
  });
});

test('13 whole months stay, also when the clock jumps ahead', () => {
  const { keep, folder } = store();
  for (let month = 0; month < 16; month++) keep(new Date(Date.UTC(2026, month, 9)).toISOString());
  expect([readdirSync(folder).length, readdirSync(folder).sort()[0]]).toEqual([14, 'timeline-2026-03']);
  keep('2099-01-01');
  expect(readdirSync(folder)).toHaveLength(14);
});

test('a damaged file is set aside with a warning, and a store that cannot be written warns too', () => {
  const { keep, file, folder } = store();
  keep('2027-01-01');
  writeFileSync(file, '{"v":1,"stre');
  expect(keep('2027-01-02')).toEqual([expect.stringContaining('was damaged')]);
  expect([readFileSync(`${file}.damaged`, 'utf8'), keep('2027-01-03')]).toEqual(['{"v":1,"stre', []]);
  writeFileSync(join(folder, 'timeline-2027-02'), '');
  expect(keep('2027-02-01')).toEqual([expect.stringContaining('could not be added')]);
});
