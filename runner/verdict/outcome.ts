import { PICTURE_URI } from '../../docker/protocol/evidence.ts';
import {
  type Annotation,
  MAX_SCREENSHOT_BYTES,
  type ReportedResult,
  type ReportedStep,
} from '../../docker/protocol/frames.ts';
import { MAX_ERROR_BYTES, type Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { ComparisonBasis } from '../diagnosis/diagnose.ts';
import type { EndedAttempt, JournalTest } from '../harvest/journal.ts';
import { pageReportOf } from '../log/page-metrics.ts';
import type { KnownPage } from '../log/page-name.ts';
import { redactedLog } from '../log/read-log.ts';
import { untimedWarning } from './blame/attempt-faults.ts';
import { missingAwaitWarning } from './blame/mistakes.ts';
import { changesOfPass } from './changes.ts';
import { errorText } from './error-text.ts';
import { explainFailure } from './headline.ts';
import { type AttemptEnd, failedSteps, nameKey, phasesOf, stepName, stepsOf, toSeconds } from './phases.ts';
import type { EvidenceFile, TestName, TestOutcome } from './verdicts.ts';

/** With the files that were stored of it. */
export type KeptAttempt = EndedAttempt & { evidence?: EvidenceFile[]; pages?: KnownPage[] };

/** An error takes less than this to get from a step to the end of the test's body. */
const UNWINDING_MS = 250;

/** The outcome of a test from the attempts that ran, of which `last` decides. */
export function ranOutcome(
  test: JournalTest,
  name: TestName,
  earlier: KeptAttempt[],
  last: KeptAttempt,
  past: ComparisonBasis,
  redactor: Redactor,
): TestOutcome {
  const { result } = last;
  const passed = result.status === 'passed';
  const failures = [...earlier, last].filter((attempt) => attempt.result.status !== 'passed');
  const blamed = passed ? failures[0] : last;
  const path = blamed ? failedSteps(withLostError(blamed), blamed.result).map((step) => stepName(step, redactor)) : [];
  const steps = stepsOf(passed ? withoutLosers(last) : withLostError(last), endOf(result, redactor), redactor);
  // An attempt that was cut off, or whose worker died, brings none, but the thresholds that it declares still hold.
  const annotations = result.annotations.length > 0 ? result.annotations : test.planned.annotations;
  const log = last.log && redactedLog(last.log, redactor);
  const blamedLog = blamed === last ? log : blamed?.log && redactedLog(blamed.log, redactor);
  const { url = '', tree } = blamed?.snapshots?.find(({ failed }) => failed) ?? {};
  const snapshot = tree === undefined ? undefined : { url, tree };
  const explanation =
    blamed && explainFailure({ result: blamed.result, steps: path, log: blamedLog, snapshot }, past, redactor);
  const phases = phasesOf(steps, passed);
  const outcome: TestOutcome = {
    ...idleOutcome(test, name, passed ? (blamed ? 'flaky' : 'passed') : 'failed'),
    ...explanation,
    ...(passed && { cause: 'none' }),
    // A test whose worker died has a duration of 0.
    seconds: toSeconds(result.duration > 0 || passed ? result.duration : result.bodyEndMs),
    // A phase keeps the letter case of its first step.
    failedStep: path[0] && (phases.find((phase) => nameKey(phase.name) === nameKey(path[0] ?? ''))?.name ?? path[0]),
    attempts: earlier.length + 1,
    phases,
    steps,
    annotations: annotations.map((annotation) => cleanAnnotation(annotation, redactor)),
    page: log?.wantsMetrics ? pageReportOf(log) : undefined,
    log,
    knownPages: last.pages,
    snapshots: last.snapshots,
    attachments: result.attachments.map((file) => ({
      name: redactor.line(file.name),
      contentType: redactor.line(file.contentType),
    })),
    output: redactor.text(result.output),
    screenshot: failures.map((attempt) => attempt.screenshot).findLast(isImageUri),
    evidence: (failures.findLast((attempt) => attempt.evidence) ?? last).evidence,
  };
  if (!passed) return outcome;
  const stalled = untimedWarning(last, name.title);
  const pass = stalled
    ? untimed(outcome, stalled)
    : { ...outcome, warning: missingAwaitWarning(result, name.title, redactor) };
  return { ...pass, ...changesOfPass(pass, past) };
}

function untimed(outcome: TestOutcome, warning: string): TestOutcome {
  const page =
    outcome.page && Object.fromEntries(Object.entries(outcome.page).filter(([measure]) => !measure.endsWith('Ms')));
  return { ...outcome, seconds: undefined, page, warning };
}

/** The outcome of a test that has nothing to show but a reason. */
export function idleOutcome(
  { planned }: JournalTest,
  name: TestName,
  verdict: TestOutcome['verdict'],
  error?: string,
): TestOutcome {
  const { id, retries } = planned;
  return {
    ...name,
    id,
    verdict,
    error,
    cause: 'none',
    attempts: 0,
    retries,
    phases: [],
    steps: [],
    annotations: [],
    attachments: [],
    output: '',
  };
}

export function skipReason(test: JournalTest, redactor: Redactor): string {
  const annotations = [...test.planned.annotations, ...(test.attempts.at(-1)?.result?.annotations ?? [])];
  const skip = annotations.findLast(({ type }) => type === 'skip' || type === 'fixme');
  const how = `Skipped by test.${skip?.type ?? 'skip'}`;
  return skip?.description ? `${how}: ${redactor.line(skip.description, 1000)}` : `${how}, with no reason given.`;
}

/** A step that outlived a body that passed had lost a race, or the worker would have failed the test for it. */
function withoutLosers({ steps, result: { bodyPassed, bodyEndMs } }: EndedAttempt): ReportedStep[] {
  const lost = ({ startMs, duration, error }: ReportedStep): boolean =>
    duration < 0 || (error !== undefined && startMs + duration > bodyEndMs);
  return bodyPassed ? steps.filter((step) => !lost(step)) : steps;
}

/** Playwright notes no error on a step that rejects with nothing, as `reject()` does. It is the one that ended the body. */
function withLostError({ steps, result: { errors, bodyEndMs } }: EndedAttempt): ReportedStep[] {
  const error = errors.find(({ kind }) => kind === 'falsy');
  const last = steps.findLast(({ depth }) => depth === 0);
  if (!error || !last || bodyEndMs - last.startMs - last.duration > UNWINDING_MS) return steps;
  return steps.map((step) => (step === last ? { error, ...step } : step));
}

function endOf({ status, errors, bodyEndMs }: ReportedResult, redactor: Redactor): AttemptEnd {
  return {
    bodyEndMs,
    error: status === 'passed' ? undefined : errorText(errors, redactor) || `The test ended as ${status}.`,
  };
}

function cleanAnnotation({ type, description }: Annotation, redactor: Redactor): Annotation {
  // Our own types stay whole: "pandora" is a stock password.
  const ours = /^pandora\.(?:metric|threshold)$/.test(type);
  // What comes before the `=` names a module.
  const [name = ''] = (ours && /^[^=]{1,300}(?==)/.exec(description ?? '')) || [];
  const kept = redactor.name(name) === name.trim() ? name : '';
  return {
    type: ours ? type : redactor.line(type),
    description: description && kept + redactor.text(description.slice(kept.length), MAX_ERROR_BYTES),
  };
}

function isImageUri(uri: string | undefined): boolean {
  return uri !== undefined && uri.length <= MAX_SCREENSHOT_BYTES && PICTURE_URI.test(uri);
}
