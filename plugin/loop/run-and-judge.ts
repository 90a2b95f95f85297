import { join } from 'node:path';
import { recordingHints } from '../../runner/analysis/recording-hints.ts';
import { journalsOf } from '../../runner/harvest/observations.ts';
import { withWarnings } from '../../runner/verdict/judge.ts';
import { hasPassed } from '../../runner/verdict/verdicts.ts';
import type { Run } from '../measure.ts';
import { Evidence } from '../outputs/evidence/evidence.ts';
import { claimOutput, writePage } from '../outputs/evidence/export.ts';
import { PAGE_FILE } from '../outputs/evidence/page.tsx';
import { progress } from '../outputs/terminal/progress.ts';
import { type RunFiles, showRun } from '../outputs/terminal/show-run.ts';
import { terminalStyle } from '../outputs/terminal/style.ts';
import { print } from '../print.ts';
import { shownRun } from '../report/shown-run.ts';
import { gateFindings, testsOf } from './gate.ts';
import { type ManualRun, measureByHand } from './manual-run.ts';

/** The flags that say what a run leaves behind. */
export interface OutputFlags {
  output: string;
  report?: string;
  keep?: boolean;
}

/** One run for people: its progress as it goes, then its results and where its files are. */
async function runAndShow(manualRun: ManualRun, flags: OutputFlags): Promise<Run> {
  const [{ task, scope }, style] = [manualRun, terminalStyle()];
  const folder = claimOutput(flags.output);
  const request = { keepPassed: flags.keep === true, htmlReport: true };
  using evidence = new Evidence(task, scope.redactor, {
    exported: { folder: { path: folder, shown: folder }, request },
  });
  const run = await measureByHand(manualRun, { evidence, observers: [progress(scope.redactor, style)] });

  const { reports } = evidence;
  const hints = run.plan.files?.kind === 'file' ? recordingHints(run.plan.files.text) : [];
  const shown = shownRun(withWarnings(run.verdicts, hints, scope.redactor), task, scope.redactor);
  const pages: RunFiles['pages'] = (reports ?? []).map((path) => ["Playwright's report", join(folder, path)]);
  if (reports && !flags.report) pages.push(['Report', join(folder, PAGE_FILE)]);
  try {
    if (flags.report) pages.push(['Report', writePage(shown, flags.report)]);
  } finally {
    showRun(shown, { folder: reports && folder, pages }, style);
  }
  return run;
}

/** `--gate` and `--personas`: checks that a run must pass besides its tests. */
export interface RunChecks {
  gate?: boolean;
  personas?: boolean;
}

/** Runs and shows a task, and says whether it passed its tests and those checks. */
export async function runAndJudge(manualRun: ManualRun, flags: OutputFlags & RunChecks): Promise<boolean> {
  await using measured = await runAndShow(manualRun, flags);
  const { plan, observations, verdicts: run } = measured;
  // The verdicts merge tests of one title, which could hide a skip. The journals have every test.
  const journals = journalsOf(observations);

  const findings = flags.gate && !run.fault ? gateFindings(journals, flags.personas === true) : [];
  if (flags.personas && plan.files && !run.fault) {
    const { personaFindings } = await import('./personas.ts');
    findings.push(...personaFindings(testsOf(journals), plan.files, manualRun.task.env));
  }
  const style = terminalStyle();
  if (findings.length > 0)
    print(`\n${findings.map((text) => `${style.bad('✗')} ${manualRun.scope.redactor.line(text)}\n`).join('')}`);

  const noneFailed = !run.fault && run.tests.every((test) => hasPassed(test) || test.verdict === 'skipped');
  const passed = noneFailed && findings.length === 0;
  if (flags.gate) print(`\n${passed ? style.good('The gate is passed.') : style.bad('The gate is not passed.')}\n`);
  return passed;
}
