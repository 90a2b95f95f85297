import fc from 'fast-check';
import { expect, test } from 'vitest';
import { manifestJson } from '../../../../plugin/outputs/evidence/manifest.ts';
import { markdownReport } from '../../../../plugin/outputs/evidence/markdown.ts';
import { htmlPage } from '../../../../plugin/outputs/evidence/page.tsx';
import type { ShownRun } from '../../../../plugin/report/shown-run.ts';
import { Fault } from '../../../../runner/fault.ts';
import type { Step, TestOutcome } from '../../../../runner/verdict/verdicts.ts';
import { anyText, holds } from '../../../support/property.ts';

/** A run in which every text is `text`. */
function shown(text: string, changes: Partial<TestOutcome> = {}): ShownRun {
  const step: Step = { name: text, depth: 0, status: 'failed', startSeconds: 1, seconds: 2, unfinished: false };
  const metric = { name: text, type: 'generic_data_string', data: text, marker: 'pw:metric:m' } as const;
  const outcome = { title: text, verdict: 'failed', error: text, cause: 'script', seconds: 4, attempts: 1 };
  return {
    taskId: 'id',
    generated: new Date(0),
    workerMode: 'local',
    browser: 'chromium',
    tests: [
      {
        test: { ...outcome, phases: [step], steps: [step], ...changes } as TestOutcome,
        agent: { name: 'a1', alias: text, modules: [{ ...metric, description: text, unit: text }] },
      },
    ],
    unmeasured: [{ title: text, agent: { name: 'a2', alias: text } }],
    warnings: [text],
    fault: new Fault('script', text, { remedy: text }),
    versions: { playwright: text },
  };
}

test('no text changes the markup of the page', () => {
  const tagsOf = (text: string) =>
    htmlPage(shown(text), { links: true })
      .replace(/<div title="[^"]*"/g, '<div')
      .match(/<[^>]*>/g);
  holds(
    fc.property(anyText, (text) => {
      expect(tagsOf(`x${text}x\nx`)).toEqual(tagsOf('x\nx'));
    }),
  );
});

test('a bar lies where its step did: from 1 s to 3 s of 4', () => {
  expect(htmlPage(shown('x'), { links: false })).toContain('margin-left:25.00%;width:50.00%');
});

test.each([
  [{ name: 'Page LCP', data: 0.02298, unit: 's' }, '<dd>23 ms</dd>'],
  [{ name: 'Page LCP', data: 2.5, unit: 's', status: 'CRITICAL' }, '<div class="down"'],
  [{ name: 'Requests', data: 16859, unit: 'requests' }, '<dd>16,859</dd>'],
  [{ name: 'order', data: 20260802.125 }, '<dd>20260802.125</dd>'],
] as const)('the metric %j shows as %s', (metric, markup) => {
  const run = shown('x');
  run.tests[0]?.agent.modules.push({ type: 'generic_data', marker: 'pw:metric:m', ...metric });
  expect(htmlPage(run, { links: false })).toContain(markup);
});

test('the page lists the requests that failed in a run that passed', () => {
  const page = { failedRequests: { value: 1, offenders: ['500 GET /a'] } };
  expect(htmlPage(shown('x', { verdict: 'passed', page }), { links: false })).toMatch(/Failed requests.*500 GET \/a/);
});

test('the page links to the evidence only where it lies beside it', () => {
  const run = shown('x', { evidence: [{ kind: 'trace', path: 'x/trace.zip' }] });
  expect(htmlPage(run, { links: true })).toContain('href="x/trace.zip">Trace</a>');
  expect(htmlPage(run, { links: false })).not.toContain('<a ');
});

test('in report.md, text can neither close its fence nor be markup', () => {
  const report = markdownReport(shown('```\n<b>[a](b)|'));
  expect(report).toContain('````text\n```\n<b>[a](b)|\n````');
  expect(report).toContain('| \\`\\`\\` &lt;b>\\[a\\](b)\\| | failed | 2 |');
});

test.each([
  ['passed', 'passed', true],
  ['flaky', 'passed', true],
  ['failed', 'failed', false],
  ['not-run', 'failed', false],
  ['skipped', 'skipped', false],
] as const)('in the manifest, a test that is %s has the status %s', (verdict, status, passed) => {
  expect(JSON.parse(manifestJson(shown('x', { verdict }))).tests[0]).toMatchObject({
    status,
    passed,
    duration_ms: 4000,
  });
});
