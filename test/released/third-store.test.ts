// Two runs against Gitea, as the third release kept them. Each picture's bytes have been replaced by its name.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keepRuns } from '../../plugin/outputs/evidence/run-store.ts';
import { requestsByStep } from '../../plugin/view/browser/model/requests.ts';
import { readRecord } from '../../plugin/view/browser/model/run.ts';
import { keptRunFolder, parseKeptRunFolder } from '../../plugin/view/formats/kept-runs.ts';
import { tempDir } from '../support/files.ts';

const FIXTURE = join(import.meta.dirname, '../fixtures/released/third/store');
const [pass = '', failure = ''] = readdirSync(FIXTURE).sort();

test("a kept failure's record and requests open", () => {
  const read = (file: string) => readFileSync(join(FIXTURE, failure, file), 'utf8');
  const { log, changes } = JSON.parse(read('details.json'));
  const groups = requestsByStep(readRecord(read('record.json')) ?? expect.unreachable(), log);
  expect(groups.map(({ name, requests }) => `${name} ${requests.length}`)).toEqual([
    'open 7',
    'log in 2',
    'find repository 11',
  ]);
  expect(changes[0]).toBe('GET /repo/search answered 502');
});

test("a kept pass stays, and gives a new failure its step's picture", () => {
  const folder = tempDir();
  cpSync(FIXTURE, folder, { recursive: true });
  const { agent, at: passedAt } = parseKeptRunFolder(pass) ?? expect.unreachable();
  const record = { at: passedAt + 3_600_000, since: passedAt + 3_600_000 };
  const outcome = { verdict: 'failed', failedStep: 'log in', screenshot: 'data:,', phases: [], steps: [] };
  keepRuns(folder, [{ agent, record, test: outcome } as never], folder, record.at);
  expect(readdirSync(folder)).toEqual(expect.arrayContaining([pass, failure]));
  expect(readFileSync(join(folder, keptRunFolder({ agent, ...record }), 'last-good.jpg'), 'utf8')).toBe('step-01');
});
