import { join } from 'node:path';
import { recordingHints } from '../../runner/analysis/recording-hints.ts';
import { withWarnings } from '../../runner/verdict/judge.ts';
import type { Run } from '../measure.ts';
import { Evidence } from '../outputs/evidence/evidence.ts';
import { claimOutput, writePage } from '../outputs/evidence/export.ts';
import { PAGE_FILE } from '../outputs/evidence/page.tsx';
import { progress } from '../outputs/terminal/progress.ts';
import { type RunFiles, showRun } from '../outputs/terminal/show-run.ts';
import { terminalStyle } from '../outputs/terminal/style.ts';
import { shownRun } from '../report/shown-run.ts';
import { type ManualRun, measureByHand } from './manual-run.ts';

/** The flags that say what a run leaves behind. */
export interface OutputFlags {
  output: string;
  report?: string;
  keep?: boolean;
}

/** One run for people: its progress as it goes, then its results and where its files are. */
export async function runAndShow(manualRun: ManualRun, flags: OutputFlags): Promise<Run> {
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
