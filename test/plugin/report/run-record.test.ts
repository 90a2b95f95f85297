import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PAGE_MEASURES } from '../../../docker/protocol/page-report.ts';
import { MAX_ERROR_BYTES, Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import type { Findings } from '../../../plugin/report/findings.ts';
import { testFindings } from '../../../plugin/report/findings.ts';
import { type Streak, withRunRecord } from '../../../plugin/report/run-record.ts';
import { failedStep, readRecord } from '../../../plugin/view/browser/model/run.ts';
import { MAX_RECORD_BYTES, parseRunRecord, type RunVerdict } from '../../../plugin/view/formats/run-record.ts';
import { MAX_NAME_BYTES } from '../../../runner/verdict/phases.ts';
import { attempt, FINISHED, failing, harvested, plan } from '../../support/frames.ts';
import { anyText, holds } from '../../support/property.ts';

const AGENT = { name: 'a1', alias: 'A', modules: [] };
const STAMP = {
  at: 1_800_000_000_000,
  began: 1_799_999_990_000,
  task: 'f'.repeat(32),
  interval: 300,
  until: 1_800_000_660_000,
};

function sent(findings: Partial<Findings>, before?: Streak): string {
  const { agent } = withRunRecord(AGENT, { verdict: 'failed', attempts: 1, phases: [], ...findings }, STAMP, before);
  return String(agent.modules[0]?.data);
}

test.each([
  ['passed', 'since 0'],
  ['passed flaky passed', 'since 0'],
  ['passed passed failed not-run failed', 'since 2, passed at 1'],
  ['failed failed passed flaky', 'since 2, failed at 1'],
  ['passed failed fault skipped failed', 'since 1, passed at 0'],
  ['failed fault passed', 'since 2, failed at 0'],
  ['passed failed skipped skipped', 'since 2, failed at 1'],
  ['passed failed skipped fault', 'since 3, failed at 1'],
  ['fault passed fault', 'since 2, passed at 1'],
  ['fault fault', 'since 0'],
])('the runs %s end %s', (verdicts, expected) => {
  let last: ReturnType<typeof withRunRecord> | undefined;
  for (const [at, verdict] of (verdicts.split(' ') as RunVerdict[]).entries())
    last = withRunRecord(AGENT, { verdict, attempts: 1, phases: [] }, { ...STAMP, at }, last?.streak);
  const { since, other } = last?.agent.record ?? {};
  expect(`since ${since}${other ? `, ${other.verdict} at ${other.at}` : ''}`).toBe(expected);
});

test('a pass of three steps with every page metric takes under 1 KB, and its head comes first', () => {
  const json = sent(
    {
      verdict: 'passed',
      ms: 3_600_000,
      phases: ['Open the shop', 'Add a lamp to the cart', 'Pay by card'].map((name) => ({ name, start: 1e4, ms: 1e4 })),
      page: Object.fromEntries(PAGE_MEASURES.map((measure) => [measure, 12_345.6])),
    },
    { measured: { at: STAMP.began, since: STAMP.began, verdict: 'failed' } },
  );
  expect(json.length).toBeLessThan(1000);
  expect(json).toMatch(/^\{"v":1,"at":\d+,"verdict":"passed","ms":\d+,"since":\d+,"until":\d+,/);
});

test('any run fits, and keeps the gist of its error and the phase that failed', () => {
  const text = (bytes: number) => anyText.map((raw) => new Redactor().text(`"${raw}`.repeat(bytes / 4), bytes));
  const count = fc.integer({ min: 0, max: 300 });
  return holds(
    fc.property(text(MAX_ERROR_BYTES), text(MAX_NAME_BYTES), count, count, (error, name, phases, metrics) => {
      const failed = { name, status: 'failed', start: 1, ms: 1 } as const;
      const findings = {
        error,
        step: name,
        phases: [...Array.from({ length: phases }, () => ({ name, start: 1, ms: 1 })), failed],
        metrics: Object.fromEntries(Array.from({ length: metrics }, (_, index) => [`m${index}`, name])),
        clues: { consoleErrors: [name, name] },
      };
      const json = sent(findings);
      const record = parseRunRecord(json);
      expect(Buffer.byteLength(json)).toBeLessThanOrEqual(MAX_RECORD_BYTES);
      expect(record?.phases.at(-1)).toEqual(failed);
      expect(record?.error?.slice(0, 100)).toBe(error.slice(0, 100));
      if (!record?.cut) expect(record).toMatchObject(findings);
    }),
  );
});

test.each([
  ['in the first of two phases that failed', 'a', 'a'],
  ['outside any phase, after errors that it caught', undefined, undefined],
])('the page names the step that the error does when a test fails %s', (_, step, expected) => {
  const caught = ['a', 'b'].map((title) => ({ title, error: { message: title === step ? 'Gone' : 'Caught' } }));
  const [outcome] = harvested([plan(['t']), attempt('t', failing('Gone'), caught), FINISHED]).tests;
  const record = readRecord(sent(testFindings(outcome ?? expect.unreachable(), [], [])));
  expect([record && failedStep(record), /^Step "(\w)"/.exec(record?.error ?? '')?.[1]]).toEqual([expected, expected]);
});
