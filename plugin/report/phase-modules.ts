import { nameKey } from '../../runner/verdict/phases.ts';
import { hasPassed, type Phase, type TestOutcome } from '../../runner/verdict/verdicts.ts';
import type { Module } from './agent.ts';

export const MAX_PHASES = 200;

/** The number of the first phase in `extra_data`. The vendor does not document it. */
const FIRST_PHASE_NUMBER = 0;

/** The modules of a test's phases, and of the remembered ones that a failure kept it from reaching. */
export function phaseModules(test: TestOutcome, remembered: readonly string[], errorHistory: boolean): Module[] {
  const ran = test.phases.filter(({ status }) => status !== 'skipped');
  const phases: (Phase | string)[] = [...ran, ...unreachedPhases(test, remembered), ...detours(test, remembered)];
  return phases.slice(0, MAX_PHASES).flatMap((phase, index) => {
    const reached = typeof phase !== 'string';
    const name = reached ? phase.name : phase;
    const error = reached ? phase.error : hasPassed(test) ? undefined : notRunReason(test);
    const marker = (kind: string): string => `wux:phase_${kind}:${FIRST_PHASE_NUMBER + index}:${test.title}`;

    // An unreached phase is not known to be down, so it must not page as the failed one does.
    const status = reached || !error ? undefined : 'WARNING';
    const modules: Module[] = [
      {
        name: `Phase ${name} status`,
        type: 'generic_proc',
        data: error ? 0 : 1,
        description: error ?? (reached ? 'OK' : 'The test passed without visiting this page.'),
        status,
        marker: marker('status'),
      },
    ];
    if (reached && test.seconds !== undefined)
      modules.push({
        name: `Phase ${name} time`,
        type: 'generic_data',
        data: phase.seconds,
        unit: 's',
        marker: marker('time'),
      });
    if (errorHistory)
      modules.push({
        name: `Phase ${name} error`,
        type: 'generic_data_string',
        data: error ?? 'OK',
        marker: marker('error'),
      });
    return modules;
  });
}

/** A pass shows the whole transaction and replaces what was remembered. A failure shows only a part, and adds to it. */
export function phasesToRemember(test: TestOutcome, remembered: readonly string[]): string[] {
  const ran = test.phases.filter(({ status }) => status !== 'skipped').map(({ name }) => name);
  if (hasPassed(test)) return ran.slice(0, MAX_PHASES);
  const known = new Set(remembered.map(nameKey));
  const ahead = unreachedPhases(test, remembered);
  const behind = remembered.filter((name) => !ahead.includes(name));
  return [...behind, ...ran.filter((name) => !known.has(nameKey(name))), ...ahead].slice(0, MAX_PHASES);
}

/** The remembered phases after the furthest one that this run came to. Earlier ones that it lacks were optional. */
export function unreachedPhases(test: TestOutcome, remembered: readonly string[]): string[] {
  if (test.verdict !== 'failed' && test.verdict !== 'not-run') return [];
  const seen = new Set(test.phases.map(({ name }) => nameKey(name)));
  return remembered.slice(remembered.findLastIndex((name) => seen.has(nameKey(name))) + 1);
}

/** The pages that a test which passes no longer visits, such as an error page. Left alone, one would stay critical. */
function detours(test: TestOutcome, remembered: readonly string[]): string[] {
  const seen = new Set(test.phases.map(({ name }) => nameKey(name)));
  return hasPassed(test) ? remembered.filter((name) => name.startsWith('/') && !seen.has(nameKey(name))) : [];
}

function notRunReason({ verdict, error, failedStep }: TestOutcome): string {
  if (verdict === 'not-run' && error) return error;
  return `Not run: ${failedStep ? `phase "${failedStep}"` : 'the test'} failed before it.`;
}
