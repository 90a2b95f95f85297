import type { TestCase, TestResult, TestStep } from '@playwright/test/reporter';
import { clip } from '../protocol/clip.ts';
import type { Failure, Location, WorkerNotes } from '../protocol/failure.ts';
import type { ReportedResult } from '../protocol/frames.ts';
import { emit } from './channel.ts';
import { WorkerWatchdog } from './internals/blocked-workers.ts';
import { failedIn, isSetup, neverBegan, stageOf, TEARDOWN_TITLE } from './internals/setup-steps.ts';
import { depthOf, reportedAnnotations, reportedStep } from './reported.ts';
import { failureOf, reportedErrors, reportedLocation } from './reported-error.ts';

const OUTPUT_LENGTH = 200_000;
const MAX_PHASE_STEPS = 2000;
const MAX_NESTED_STEPS = 500;
const MAX_LATE_FAILURES = 200;
const MAX_ERRORS = 10;
const MAX_ATTACHMENTS = 100;

/** Emits one attempt at a test, from its beginning to its result. */
export class LiveAttempt {
  readonly watchdog = new WorkerWatchdog();
  readonly #test: TestCase;
  readonly #result: TestResult;
  readonly #outputLength: number;
  readonly #indexes = new Map<TestStep, number>();
  readonly #beganAtMs = performance.now();
  #phaseSteps = 0;
  #nestedSteps = 0;
  #lateFailures = 0;
  #output = '';
  #heapExhausted = false;
  #notes: WorkerNotes = {};

  constructor(test: TestCase, result: TestResult, outputLeft: number) {
    this.#test = test;
    this.#result = result;
    this.#outputLength = Math.max(1000, Math.min(OUTPUT_LENGTH, outputLeft));
    emit({ type: 'begin', id: test.id });
  }

  stepChanged(step: TestStep): void {
    const id = this.#test.id;
    if (isSetup(step)) emit({ type: 'where', id, ...stageOf(step) });
    if (step.category !== 'test.step') return;
    if (!this.#indexes.has(step) && this.#hasRoomFor(step)) this.#indexes.set(step, this.#indexes.size);
    const index = this.#indexes.get(step);
    if (index !== undefined) emit({ type: 'step', id, index, step: reportedStep(step, this.#result.startTime) });
  }

  /** Returns false once no more output is kept. */
  printed(chunk: string | Buffer): boolean {
    if (this.#output.length > this.#outputLength) return false;
    this.#output += chunk.toString();
    return true;
  }

  heapExhausted(): void {
    this.#heapExhausted = true;
  }

  noted(notes: WorkerNotes): void {
    Object.assign(this.#notes, notes);
  }

  end(): ReportedResult {
    this.watchdog.stop();
    const { bodyPassed, unawaited, missingAwait, usedUndefined } = this.#notes;
    const placed = (location?: Location): Location | undefined => location && reportedLocation(location);
    const { status, duration, workerIndex, errors, annotations, attachments, steps, startTime } = this.#result;
    const teardown = steps.find((step) => step.category === 'hook' && step.title === TEARDOWN_TITLE);
    const reported = reportedErrors(errors.slice(0, MAX_ERRORS));
    if (this.#heapExhausted && reported[0]?.kind === 'worker-exit') reported[0].kind = 'heap';
    const hasFailed = status !== 'passed' && status !== 'skipped';
    const result: ReportedResult = {
      status,
      duration,
      workerIndex,
      errors: reported,
      failure: hasFailed ? this.#failure() : undefined,
      bodyPassed,
      usedUndefined,
      unawaited: unawaited && { what: unawaited.what, location: placed(unawaited.location) },
      missingAwait: placed(missingAwait),
      ignoredTimeoutMs: this.watchdog.ignoredTimeoutMs,
      // Results have had annotations of their own only since Playwright 1.52.
      annotations: reportedAnnotations(annotations ?? this.#test.annotations),
      attachments: attachments
        .slice(-MAX_ATTACHMENTS)
        .map(({ name, contentType, path }) => ({ name: clip(name, 500), contentType: clip(contentType, 100), path })),
      output: clip(this.#output, this.#outputLength),
      bodyEndMs: teardown
        ? teardown.startTime.getTime() - startTime.getTime()
        : Math.round(performance.now() - this.#beganAtMs),
      failedIn: failedIn(steps, errors[0]?.message),
      neverBegan: neverBegan(steps, errors[0]?.message),
      stepsCut: this.#phaseSteps > MAX_PHASE_STEPS,
    };
    emit({ type: 'result', id: this.#test.id, expectedStatus: this.#test.expectedStatus, result });
    return result;
  }

  #failure(): Failure {
    const { status, errors, duration } = this.#result;
    // An interruption ends a wait as a timeout does, but brings no error of its own before that of the waiting call.
    if (status === 'interrupted') return failureOf([{}, ...errors], true, duration);
    return failureOf(errors, status === 'timedOut', this.#test.timeout);
  }

  #hasRoomFor(step: TestStep): boolean {
    // A phase left out as it began is still sent if it fails, or earlier steps of its name would show it green.
    if (step.duration >= 0)
      return depthOf(step) === 0 && step.error !== undefined && ++this.#lateFailures <= MAX_LATE_FAILURES;
    if (depthOf(step) > 0) return ++this.#nestedSteps <= MAX_NESTED_STEPS;
    return ++this.#phaseSteps <= MAX_PHASE_STEPS;
  }
}
