import { join } from 'node:path';
import type { RunResult } from '../../runner/harvest/run-result.ts';
import { accountOf } from '../evidence/account.ts';
import { collect } from '../evidence/collect.ts';
import { claimOutput, writePage } from '../evidence/output-folder.ts';
import { PAGE_FILE } from '../evidence/page/page.ts';
import type { RunContext } from '../run/context.ts';
import type { Task } from '../task/task.ts';
import { progress } from '../terminal/progress.ts';
import { type Left, showRun } from '../terminal/show-run.ts';
import { terminalStyle } from '../terminal/style.ts';

/** The flags that say what a run leaves behind. */
export interface Keeping {
  output: string;
  report?: string;
  keep?: boolean;
}

/** One run for people: its progress as it goes, then its results and where its files are. */
export async function runAndShow(task: Task, context: RunContext, keeping: Keeping): Promise<RunResult> {
  const style = terminalStyle();
  const folder = claimOutput(keeping.output);
  const showProgress = progress(context.door, style);
  const observe: RunContext['observe'] = (frame, journal) => {
    showProgress(frame, journal);
    context.observe?.(frame, journal);
  };
  const { run, kept } = await collect(
    task,
    { ...context, observe },
    { folder: { path: folder, shown: folder }, keepPassed: keeping.keep === true, htmlReport: true },
  );

  const account = accountOf(run, task, context.door);
  const pages: Left['pages'] = (kept?.reports ?? []).map((path) => ["Playwright's report", join(folder, path)]);
  if (kept && !keeping.report) pages.push(['Report', join(folder, PAGE_FILE)]);
  try {
    if (keeping.report) pages.push(['Report', writePage(account, keeping.report)]);
  } finally {
    showRun(account, { folder: kept && folder, pages }, style);
  }
  return run;
}
