/** The faults of a job as a whole. */
import type { ReportedError } from '../../../docker/protocol/failure.ts';
import { MAX_IDLE_MS } from '../../../docker/protocol/frames.ts';
import type { ReachedLimit } from '../../../docker/protocol/health.ts';
import type { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { outOfTime } from '../../deadline.ts';
import { Fault } from '../../fault.ts';
import type { Execution } from '../../harvest/observations.ts';
import { errorText } from '../error-text.ts';

/** What a fault's wording needs to know of the task. */
export type FaultContext = Execution['runtime'] & { redactor: Redactor };

/** The program sends a frame every second. */
const SILENCE_MS = 6000;

/** The exit codes of a container that got SIGKILL or SIGTERM, which says nothing about its image. */
const STOPPED = new Set<Execution['exitCode']>([137, 143]);

/** Whether the job ran into its deadline while it was demonstrably alive, so that an open test may be to blame. */
export function wasCutOff({ journal, fault, endedAtMs }: Execution): boolean {
  if (journal.end) return journal.end.reason === 'deadline';
  return fault?.kind === 'deadline' && journal.node !== undefined && endedAtMs - journal.lastFrameAtMs < SILENCE_MS;
}

/** Why the job did not run to its end, or undefined if it did. Being cut off is `incompleteFault`'s to word. */
export function brokenOffFault(execution: Execution, context: FaultContext): Fault | undefined {
  const { journal, fault, exitCode, stray } = execution;
  if (journal.end?.fault) {
    const { kind, message, remedy } = journal.end.fault;
    return new Fault(kind, message, { remedy });
  }
  if (wasCutOff(execution) || journal.end?.reason === 'finished') return undefined;
  if (fault?.kind === 'deadline') {
    if (journal.node === undefined && execution.queuedMs > 0) return busyFault(execution);
    const doing = journal.node === undefined ? 'had not started the test' : 'had stopped answering';
    return new Fault('engine', `${fault.message} Docker ${doing}.`, {
      remedy: 'Check that the worker is up and not overloaded.',
    });
  }
  if (fault) return fault;
  if (journal.health.limit) return limitFault(journal.health.limit, context);
  if (journal.node === undefined && !STOPPED.has(exitCode)) {
    return new Fault('image', `Node does not start in ${context.place}: ${stray.trim() || `exit code ${exitCode}`}`, {
      remedy: 'Use an image with Node on PATH, and @playwright/test with its browsers in /pandora/node_modules.',
    });
  }
  return new Fault(
    'engine',
    `The Docker container was stopped before its tests had finished${exitCode ? ` (exit code ${exitCode})` : ''}.`,
    {
      remedy:
        'Check whether Docker was stopped, the host ran out of memory, or a newer run of the task overrode this one.',
    },
  );
}

/** Why a job that nothing broke off has no result for `missing` of its tests, or has no tests. */
export function incompleteFault(execution: Execution, missing: number, context: FaultContext): Fault {
  const { journal, totalMs, queuedMs } = execution;
  const output = journal.end?.output.trim() ?? '';
  if (journal.health.limit) return limitFault(journal.health.limit, context);
  if (wasCutOff(execution)) {
    if (queuedMs > totalMs / 4 && !journal.end?.idle) return busyFault(execution);
    if (journal.playwright !== undefined && journal.end?.idle) {
      return new Fault(
        'script',
        `Playwright had begun no test for ${MAX_IDLE_MS / 1000} s, with ${missing} still to run.`,
        {
          remedy: 'Look for an endless loop or a long wait at file level, outside any test().',
        },
      );
    }
    if (journal.playwright !== undefined)
      return outOfTime(totalMs, ` before ${missing} of ${journal.tests.size} tests had finished`);
    return new Fault(
      'script',
      `The test file was still loading after ${Math.round((execution.endedAtMs - journal.firstFrameAtMs) / 1000)} s.`,
      {
        remedy: 'Look for an endless loop or a long wait at file level, outside any test().',
      },
    );
  }
  const errors = journal.errors.filter(({ kind }) => kind !== 'no-tests');
  const focused = errors.find(({ kind }) => kind === 'only');
  if (focused) {
    const error = errorText(
      [{ ...focused, message: 'A forgotten test.only would leave the other tests unmeasured' }],
      context.redactor,
    );
    return new Fault('script', `${error}.`, { remedy: 'Remove the .only.' });
  }
  if (errors[0]?.kind === 'web-server') {
    return new Fault('script', `The config's webServer did not come up: ${errorText(errors, context.redactor)}`, {
      remedy: 'Mend its command, and give the task the variables that it needs.',
    });
  }
  if (errors[0]?.kind === 'global-timeout') {
    return new Fault('script', "The config's globalTimeout ran out before any test had reached the site.", {
      remedy: 'Raise it or take it out, and check that the worker is not overloaded.',
    });
  }
  if (errors.length > 0) return loadFault(errorText(errors, context.redactor));
  if (journal.playwright !== undefined && journal.total === 0) {
    return new Fault('script', 'There is no test to run.', {
      remedy: "Give a file with at least one test('title', ...) that no filter excludes.",
    });
  }
  return new Fault(
    'script',
    `Playwright ended without a result for every test.${output ? ` Its last output:\n${output}` : ''}`,
    {
      remedy: 'Try the test with pandora_playwright test, and look for process.exit() outside a test.',
    },
  );
}

function busyFault({ queuedMs, totalMs }: Execution): Fault {
  const [waited, total] = [queuedMs, totalMs].map((ms) => Math.round(ms / 1000));
  return new Fault('busy', `Worker busy: ${waited} s of the run's ${total} s went on waiting for a place.`, {
    remedy: "Raise the task's timeout or max_concurrent, spread the tasks out, or add a worker.",
  });
}

/** Whether an error outside the tests came from their files' own code, and not from the config or Playwright's checks. */
export function isLoadError({ kind }: ReportedError): boolean {
  return kind !== 'only' && kind !== 'web-server' && kind !== 'global-timeout';
}

export function loadFault(error: string): Fault {
  return new Fault('script', `The test does not load: ${error}`, {
    remedy: 'Mend it, and try it with pandora_playwright test.',
  });
}

export function limitFault(
  { kind, ofWorker }: Pick<ReachedLimit, 'kind' | 'ofWorker'>,
  { memoryLimitMb }: FaultContext,
): Fault {
  if (ofWorker) {
    return new Fault('memory', 'The worker ran out of memory, and ended a process of the test.', {
      remedy: 'Lower max_concurrent, or give the worker more memory.',
    });
  }
  if (kind === 'memory') {
    return new Fault(
      'memory',
      `The browser or the test ${memoryLimitMb ? `went over the memory limit of ${memoryLimitMb} MB` : 'ran out of memory'}.`,
      {
        remedy: 'Raise memory_limit_mb, or look for a leak in the test or the page.',
      },
    );
  }
  return new Fault('memory', "The test went over the container's limit on processes and threads.", {
    remedy: 'Close the pages, browsers and child processes that it opens.',
  });
}
