import { expect, test } from 'vitest';
import type { Agent } from '../../../plugin/report/agent.ts';
import { analyse, NO_ANALYSIS } from '../../../plugin/report/analysis.ts';
import { withFullReport } from '../../../plugin/report/full-report.ts';
import { StateStore } from '../../../plugin/state/store.ts';
import { Deadline } from '../../../runner/deadline.ts';
import { Fault } from '../../../runner/fault.ts';
import type { TestOutcome, Verdicts } from '../../../runner/verdict/verdicts.ts';
import { spec, times } from '../../runner/analysis/audit/suite.ts';
import { tempDir, writeTree } from '../../support/files.ts';
import { taskOn } from '../../support/task-on.ts';

const AGENTS: Agent[] = ['first', 'second'].map((name) => ({ name, alias: name, modules: [] }));
const PASSED = { title: 't', verdict: 'passed', steps: [], annotations: [], attachments: [], output: '' };
const MEASURED: Verdicts = {
  tests: [PASSED as unknown as TestOutcome],
  unmeasured: [],
  listed: true,
  warnings: [],
  versions: {},
};
const FAULTED: Verdicts = {
  ...MEASURED,
  tests: [],
  fault: new Fault('engine', 'No engine.', { remedy: 'Start it.' }),
};
const PROJECT = {
  'package.json': '{ "dependencies": { "react": "15.0.0-hunter2", "@playwright/test": "1.60.0" } }',
  'tests/pages/all.ts': 'export class A {} export class B {} export class C {}',
  ...times(10, (n) => [`tests/${n}.spec.ts`, spec('new A();', "import { A } from './pages/all';")]),
};

async function enriched(run: Verdicts, path: string, settings: object, totalMs = 60_000) {
  const { task, plan, scope } = await taskOn(path, settings);
  const timed = { ...scope, deadline: new Deadline({ totalMs }) };
  const analysis = run.fault ? NO_ANALYSIS : await analyse(plan.files, task.settings, new StateStore(tempDir()), timed);
  const agents = withFullReport(AGENTS, { verdicts: run, analysis, redactor: scope.redactor }, task.settings);
  const markers = Object.fromEntries(agents.map(({ name, modules }) => [name, modules.map(({ marker }) => marker)]));
  const report = agents.flatMap(({ modules }) => modules).find(({ name }) => name === 'Full report')?.data;
  return { markers, report, warnings: analysis.warnings };
}

const pasted = (source: string): string => `${writeTree({ test: source })}/test`;

test("a project's full report ends with its detection and its audit, masked", async () => {
  const settings = { full_report: 1, detect: 1, audit: 1, secrets: 'A=hunter2' };
  const { report, warnings } = await enriched(MEASURED, writeTree(PROJECT), settings);
  expect(report).toMatch(/PASSED {2}t\n\nDetection:\n {2}Framework +React.*15\.0\.0-\*\*\*.*\nA8 CI: FAIL/s);
  expect(warnings).toEqual([]);
});

test("the audit's modules go on the report's agent without a full report", async () => {
  const { markers } = await enriched(MEASURED, writeTree(PROJECT), { audit: 1, detect: 1, report_agent: 'reports' });
  expect(markers).toEqual({ first: [], second: [], reports: [1, 2, 3, 4, 5, 6, 7, 8].map((n) => `pw:audit:A${n}`) });
});

test('with no time left the passes are skipped with a warning, and the report stands', async () => {
  const { markers, warnings } = await enriched(
    MEASURED,
    writeTree(PROJECT),
    { full_report: 1, detect: 1, audit: 1 },
    0,
  );
  expect(markers).toEqual({ first: ['pw:full_report'], second: [] });
  expect(warnings.map((warning) => warning.split('.')[0])).toEqual([
    'Detection was skipped',
    'The architecture audit was skipped',
  ]);
});

test("a pasted test's full report ends with its hints, whatever the audit setting", async () => {
  const { report, markers } = await enriched(MEASURED, pasted('\npage.waitForTimeout(5);'), { full_report: 1 }, 0);
  expect(report).toMatch(/\n\nHints:\n {2}Line 2: page\.waitForTimeout\(5\) sleeps[^\n]*$/);
  expect(markers).toEqual({ first: ['pw:full_report'], second: [] });
});

test("on a fault a report agent of its own is told, and a test's agent gets nothing more", async () => {
  const own = await enriched(FAULTED, pasted('x'), { full_report: 1, report_agent: 'reports' });
  expect(own.markers).toEqual({ first: [], second: [], reports: ['pw:full_report'] });
  expect(own.report).toContain('FAULT: No engine. Start it.');
  expect((await enriched(FAULTED, pasted('x'), { full_report: 1 })).markers).toEqual({ first: [], second: [] });
});
