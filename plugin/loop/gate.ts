import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { sumOf } from '../../docker/common/lists.ts';
import { Fault } from '../../runner/fault.ts';
import type { Journal, JournalTest } from '../../runner/harvest/journal.ts';

/**
 * What keeps a run from the gate, besides a failure or a fault: whatever did not run. `mayBeSkipped` excuses the skips
 * that another check answers for.
 */
export function gateFindings(journals: readonly Journal[], mayBeSkipped: boolean): string[] {
  const skipped = mayBeSkipped ? [] : testsOf(journals).filter(wasSkipped);
  const unreported = sumOf(journals, ({ total, tests }) => total - tests.size);
  const ranNothing = testsOf(journals).every(wasSkipped);
  return [
    ...skipped.map((test) => `"${test.planned.titles.join(' > ')}" was skipped.`),
    ...(ranNothing && skipped.length === 0 ? ['No test ran.'] : []),
    ...(unreported > 0 ? [`${unreported} tests are past the limit of a run, so their results are not known.`] : []),
    ...(journals.some(({ errors }) => errors.length > 0) ? ['Playwright reported an error outside the tests.'] : []),
  ];
}

export function testsOf(journals: readonly Journal[]): JournalTest[] {
  return journals.flatMap((journal) => [...journal.tests.values()]);
}

export function wasSkipped(test: JournalTest): boolean {
  return test.expectedStatus === 'skipped';
}

/** Runs the user's own deploy command in a shell, on their terminal. It ends when they or `stop` end it. */
export async function deploy(command: string, stop: AbortSignal): Promise<void> {
  const child = spawn(command, { shell: true, stdio: 'inherit' });
  stop.addEventListener('abort', () => child.kill('SIGTERM'), { once: true });
  const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
  if (code === 0 && !stop.aborted) return;
  const how = stop.aborted || signal ? `was stopped by ${stop.reason ?? signal}` : `ended with exit code ${code}`;
  throw new Fault('task', `The deploy ${how}, so no test ran.`, { remedy: 'Mend the deploy, and run the gate again.' });
}
