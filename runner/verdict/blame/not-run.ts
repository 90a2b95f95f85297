/** The tests that never ran, or could not, because the site had failed before them. They are down too. */
import type { ReportedError } from '../../../docker/protocol/failure.ts';
import { GLOBAL_SETUP } from '../../../docker/protocol/frames.ts';
import type { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { Fault } from '../../fault.ts';
import type { JournalAttempt, JournalTest } from '../../harvest/journal.ts';
import type { Execution } from '../../harvest/observations.ts';
import { errorText } from '../error-text.ts';
import { type Judgement, type JudgeOptions, judgeTest } from '../judge-test.ts';
import { idleOutcome } from '../outcome.ts';
import type { TestName, TestOutcome } from '../verdicts.ts';
import { blankResult } from './endings.ts';
import { isLoadError } from './job-faults.ts';

export interface JudgedTest {
  test: JournalTest;
  name: TestName;
  judgement: Judgement;
}

/** What holds for every test of a job whose `globalSetup` or whose loading did not end well. `names` are those tests. */
export function blockedFromStart(execution: Execution, names: TestName[], options: JudgeOptions): Judgement {
  const { setup } = execution.journal;
  const hasPassed =
    names.length > 0 ? names.some((test) => options.hasPassedBefore?.(test)) : !!options.hasLoadedBefore;
  const judged = (attempts: JournalAttempt[], what: string): Judgement => {
    const [test, name] = [
      { ...setup, attempts },
      { identity: GLOBAL_SETUP, title: GLOBAL_SETUP },
    ];
    const judgement = judgeTest(test, name, execution, { ...options, hasPassedBefore: () => hasPassed });
    if (judgement instanceof Fault) return new Fault(judgement.kind, `In ${what}: ${judgement.message}`, judgement);
    if (judgement?.verdict !== 'failed') return undefined;
    return {
      ...idleOutcome(test, name, 'not-run', `Not run: ${what} failed: ${judgement.error}`),
      cause: judgement.cause,
    };
  };
  // If a file has loaded before, its failure counts against the site, since code at its top may call the site.
  return (
    judged(setup.attempts, GLOBAL_SETUP) ??
    (hasPassed ? judged(failedLoading(execution), 'loading the tests') : undefined)
  );
}

/** The loading of the config and the test files as an attempt, if it threw or never ended. */
function failedLoading({ journal }: Execution): JournalAttempt[] {
  const { errors, failure, health, node, playwright, setup, tests, firstFrameAtMs } = journal;
  if (node === undefined || tests.size > 0 || setup.attempts.some(({ result }) => result?.status !== 'passed'))
    return [];
  const attempt = { beganAtMs: firstFrameAtMs, steps: [], events: [], health };
  const thrown = errors.filter(({ kind }) => kind !== 'no-tests');
  if (playwright === undefined && thrown.length === 0) return [attempt];
  return thrown.length > 0 && thrown.every(isLoadError)
    ? [{ ...attempt, result: { ...blankResult(0), errors: thrown, failure } }]
    : [];
}

/** A test's judgement in the light of those before it, which may have kept it from running. */
export function afterEarlierTests(
  { test, name, judgement }: JudgedTest,
  before: JudgedTest[],
  { journal }: Execution,
  redactor: Redactor,
): Judgement {
  const failures = before.filter(({ judgement }) => judgement instanceof Fault || judgement?.verdict === 'failed');
  const sameFile = failures.findLast((failure) => failure.test.planned.file === test.planned.file);
  const blocker = (sameFile ?? failures.at(-1))?.judgement;
  const notRun = (reason: string, cause: TestOutcome['cause']): TestOutcome => ({
    ...idleOutcome(test, name, 'not-run', `Not run: ${reason}`),
    cause,
  });

  if (judgement) {
    const missing = missingFile(test);
    const writer = missing && writerOf(missing, failures, !(judgement instanceof Fault))?.judgement;
    if (!writer) return judgement;
    if (writer instanceof Fault) return judgement instanceof Fault ? judgement : writer;
    const error = errorText([missing], redactor);
    return notRun(`"${writer.title}" failed before it, and a file that it reads is missing.\n${error}`, writer.cause);
  }

  const timedOut = journal.errors.some(({ kind }) => kind === 'global-timeout');
  const passedOver = test.attempts.at(-1)?.result?.status === 'skipped';
  const finished = journal.end?.reason === 'finished' && journal.recorded;
  if (!passedOver && !(finished && (timedOut || test.attempts.length === 0))) return undefined;
  if (blocker instanceof Fault) return blocker;
  if (blocker) return notRun(`"${blocker.title}" failed before it.`, blocker.cause);
  const someRan = before.some(({ judgement }) => judgement && !(judgement instanceof Fault) && judgement.attempts > 0);
  return timedOut && someRan ? notRun("the tests before it used up the config's globalTimeout.", 'timeout') : undefined;
}

/** The error of a test that lacked a file in every attempt. */
function missingFile({ attempts }: JournalTest): ReportedError | undefined {
  const errors = attempts.map(({ result }) => result?.errors[0]);
  return errors.every((error) => error?.kind === 'missing-file') ? errors[0] : undefined;
}

/** The failed test that would have written the file, as a login does the one from which later tests take their session. */
function writerOf(missing: ReportedError, failures: JudgedTest[], isBelieved: boolean): JudgedTest | undefined {
  const writing = (matches: (name: string) => boolean): JudgedTest | undefined =>
    failures.findLast(({ test }) => test.planned.writes?.some(matches));
  return (
    writing((name) => name !== '' && missing.message.includes(name)) ??
    writing((name) => name === '') ??
    // A helper may save the session. If the test has had one before, some earlier test does.
    (missing.lacksSession && isBelieved ? failures.findLast(({ test }) => !missingFile(test)) : undefined)
  );
}
