// A timeline file as the third release wrote it. Never edit the fixture.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keepTimelines } from '../../plugin/outputs/evidence/timelines.ts';
import { incidentsIn, timelineOf } from '../../plugin/view/browser/model/timeline.ts';
import { STORE_FOLDER } from '../../plugin/view/formats/kept-runs.ts';
import type { RunRecord } from '../../plugin/view/formats/run-record.ts';
import { type TimelineFile, timesIn } from '../../plugin/view/formats/timeline-file.ts';
import { tempDir } from '../support/files.ts';

test('a timeline is carried on, and still has its incident and its times', () => {
  const root = join(tempDir(), 'playwright');
  const record = { at: 1798914730000, verdict: 'passed', ms: 10, interval: 60 } as RunRecord;
  const keep = () => keepTimelines({ agents: [{ name: 'a1', alias: '', modules: [], record }] }, root);
  const path = join(root, STORE_FOLDER, 'timeline-2027-01', 'a1.json');
  keep();
  cpSync(join(import.meta.dirname, '../fixtures/released/third/timeline.json'), path);
  expect(keep()).toEqual([]);

  const { stretches, days }: TimelineFile = JSON.parse(readFileSync(path, 'utf8'));
  const timeline = timelineOf(stretches, { downtimes: [], pauses: [] }, { from: 1798914000000, to: record.at + 1 });
  expect(incidentsIn(timeline)).toMatchObject([
    { runs: 4, spent: { down: 247_300 }, error: expect.stringContaining('outage') },
  ]);
  expect(stretches.map(({ runs }) => runs)).toEqual([3, 4, 3]);
  expect(timesIn(Object.values(days)).map(([ms]) => Math.round(ms))).toEqual([8, 9, 10, 20, 47]);
});
