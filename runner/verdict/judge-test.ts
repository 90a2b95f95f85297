import { GLOBAL_SETUP } from '../../docker/protocol/frames.ts';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { ComparisonBasis } from '../diagnosis/diagnose.ts';
import type { Fault } from '../fault.ts';
import type { JournalAttempt, JournalTest } from '../harvest/journal.ts';
import type { Execution } from '../harvest/observations.ts';
import type { KnownPage } from '../log/page-name.ts';
import { withPageSteps } from '../log/page-steps.ts';
import { readLog } from '../log/read-log.ts';
import { readSnapshots } from '../log/snapshots.ts';
import { attemptFault } from './blame/attempt-faults.ts';
import { resultOf } from './blame/endings.ts';
import { withoutCodeWaits } from './code-waits.ts';
import { idleOutcome, type KeptAttempt, ranOutcome, skipReason } from './outcome.ts';
import type { EvidenceFile, TestName, TestOutcome } from './verdicts.ts';

export interface JudgeOptions {
  redactor: Redactor;
  /** The files that were stored of each attempt. */
  files?: ReadonlyMap<JournalAttempt, EvidenceFile[]>;
  /** Whether this very test has passed as it is written now. */
  hasPassedBefore?(test: TestName): boolean;
  /** Whether any test has, so that the files are known to have loaded as they are written now. */
  hasLoadedBefore?: boolean;
  /** The names that earlier runs gave to the pages of a test that has no steps. */
  knownPages?(test: TestName): readonly KnownPage[] | undefined;
  /** What a test's run from this location is compared with. */
  pastOf?(test: TestName, location: string): ComparisonBasis;
  location?: string;
}

/** A test's outcome; or the fault that kept it from being measured; or `undefined` if it never got its turn. */
export type Judgement = TestOutcome | Fault | undefined;

export function judgeTest(test: JournalTest, name: TestName, execution: Execution, options: JudgeOptions): Judgement {
  const { redactor } = options;
  const ended = test.attempts.flatMap((attempt): KeptAttempt | [] => {
    const result = resultOf(attempt, test, execution);
    if (!result) return [];
    const logged = { ...attempt, result, log: readLog(attempt.events, result) };
    const stepped = withPageSteps(logged, options.knownPages?.(name) ?? [], redactor);
    const snapshots = readSnapshots(attempt.snapshots ?? [], stepped.steps, redactor);
    return { ...withoutCodeWaits(stepped), snapshots, evidence: options.files?.get(attempt) };
  });
  const ran = ended.filter(({ result }) => result.status !== 'skipped');
  const hasPassed = options.hasPassedBefore?.(name) === true;
  // No hook runs outside the workers. There an error's own request is all that can be known.
  const seesAnswers = execution.journal.hooks.requests === true || test.planned.id === GLOBAL_SETUP;
  const context = { ...execution.runtime, redactor, seesAnswers, hasPassed };
  const faults = ran.map((attempt) => attemptFault(attempt, context));
  const sound = ran.filter((_, index) => !faults[index]);
  const last = sound.at(-1);

  // A retry that skips itself, or that never gets its turn, does not undo the failure before it.
  if (last && (last.result.status !== 'passed' || last === ended.at(-1)))
    return ranOutcome(
      test,
      name,
      sound.slice(0, -1),
      last,
      options.pastOf?.(name, options.location ?? '') ?? {},
      redactor,
    );
  const fault = faults.findLast(Boolean);
  if (fault || test.expectedStatus !== 'skipped') return fault;
  return idleOutcome(test, name, 'skipped', skipReason(test, redactor));
}
