import { join } from 'node:path';
import { explain } from '../../../runner/fault.ts';
import { print, printError } from '../../print.ts';
import type { ShownRun } from '../../report/shown-run.ts';
import { resultTable, tally } from './result-table.ts';
import type { Style } from './style.ts';

/** Where a run left its files. */
export interface RunFiles {
  /** The folder that holds the tests' evidence, if it could be written. */
  folder?: string;
  pages: [label: string, path: string][];
}

/** Prints a run as Pandora would get it from a task with no history. */
export function showRun(shown: ShownRun, { folder, pages }: RunFiles, style: Style): void {
  for (const { test, agent } of shown.tests) {
    const files = folder ? (test.evidence ?? []).map((file) => ({ ...file, path: join(folder, file.path) })) : [];
    print(`\n${resultTable({ test, agent, files }, style)}\n`);
  }
  for (const { title } of shown.unmeasured) print(`\n${style.bad('NOT MEASURED')}  ${style.bold(title)}\n`);
  for (const warning of shown.warnings) print(`\n${style.warn('Warning:')} ${warning}\n`);
  if (pages.length > 0) print(`\n${pages.map(([label, path]) => `${style.bold(label)} ${path}\n`).join('')}`);
  if (shown.fault) printError(`\n${explain(shown.fault)}\n`);
  print(`\n${tally(shown, style)}\n`);
}
