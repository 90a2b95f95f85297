import { explain } from '../../runner/fault.ts';
import type { RunResult, TestOutcome } from '../../runner/harvest/run-result.ts';
import type { Door } from '../../runner/text/door.ts';
import { agentsFor } from '../agents/agents-for.ts';
import { print, printError } from '../output.ts';
import type { Task } from '../task/task.ts';
import { resultTable, type ShownTest, tally } from './result-table.ts';
import type { Style } from './style.ts';

/** Prints a run as Pandora would get it from a task with no history. */
export function showRun(
  run: RunResult,
  task: Task,
  { door, style, filesOf }: { door: Door; style: Style; filesOf(test: TestOutcome): ShownTest['files'] },
): void {
  const { agents, warnings } = agentsFor(run, { settings: task.settings, door, known: [], concerns: () => [] });
  for (const [index, test] of run.tests.entries()) {
    const agent = agents[index];
    if (agent) print(`\n${resultTable({ test, agent, files: filesOf(test) }, style)}\n`);
  }
  for (const { title } of run.unmeasured) print(`\n${style.bad('NOT MEASURED')}  ${style.bold(title)}\n`);
  for (const warning of [...task.warnings, ...run.warnings, ...warnings])
    print(`\n${style.warn('Warning:')} ${door.text(warning)}\n`);
  if (run.fault) printError(`\n${explain(run.fault)}\n`);
  print(`\n${tally(run, style)}\n`);
}
