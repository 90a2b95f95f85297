import { journalsOf } from '../../runner/harvest/observations.ts';
import { hasPassed } from '../../runner/verdict/verdicts.ts';
import { terminalStyle } from '../outputs/terminal/style.ts';
import { print } from '../print.ts';
import { gateFindings, testsOf } from './gate.ts';
import type { ManualRun } from './manual-run.ts';
import { type OutputFlags, runAndShow } from './run-and-show.ts';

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
