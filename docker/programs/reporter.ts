/** The companion of Playwright's JSON report: it says, as they happen, the things that a killed run would lose. */

import { join } from 'node:path';
import type { FullConfig, Reporter, Suite, TestCase, TestError, TestResult, TestStep } from '@playwright/test/reporter';
import { recordingWarnings } from '../evidence/recording.ts';
import { emit } from '../playwright/channel.ts';
import { GlobalSetup } from '../playwright/global-setup.ts';
import { placeIn } from '../playwright/internals/callers.ts';
import { exhaustedHeap } from '../playwright/internals/error-kinds.ts';
import { selectionHeld } from '../playwright/internals/selection.ts';
import { onWorkerFrame, type WorkerFrame } from '../playwright/internals/worker-frames.ts';
import { jobDir, jobOptions } from '../playwright/job-dir.ts';
import { LiveAttempt } from '../playwright/live-attempt.ts';
import { giveUp, relayRequests } from '../playwright/permit-requests.ts';
import { plannedTest } from '../playwright/reported.ts';
import { failureOf, reportedError } from '../playwright/reported-error.ts';
import { clipStart } from '../protocol/clip.ts';
import { MAX_TESTS } from '../protocol/frames.ts';
import type * as SharedTests from './shared-tests.ts';

/** The full report shows less than this of all tests together. */
const RUN_OUTPUT_LENGTH = 2_000_000;
const SERVER_OUTPUT_LENGTH = 1500;
const MAX_ERRORS = 20;

export default class CompanionReporter implements Reporter {
  /** Those that are running, by their test's id. */
  readonly #attempts = new Map<string | undefined, LiveAttempt>();
  #planned = new Set<TestCase>();
  #outputLeft = RUN_OUTPUT_LENGTH;
  #errors = 0;
  #stopRelaying?: () => void;
  readonly #stopHearingWorkers = onWorkerFrame((frame) => this.#hear(frame));
  #hearsWorkers = false;
  /** The end of what a `webServer` has written to stderr. */
  #serverOutput = '';
  readonly #setup = new GlobalSetup();

  /** Code at the top of a test file, or in `globalSetup`, may give up on its site by exiting. */
  readonly #onExit = (code: number): void => {
    const place = code === 0 ? undefined : placeIn(new Error().stack);
    if (place) this.onError({ message: `process.exit(${code}) was called`, location: { ...place, column: 0 } });
  };

  constructor() {
    process.on('exit', this.#onExit);
  }

  /** Keeps Playwright from adding a terminal reporter of its own. */
  printsToStdio(): boolean {
    return true;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    process.off('exit', this.#onExit);
    const all = suite.allTests();
    const { only, askFirst } = jobOptions();
    if (only && !selectionHeld(config, all, only)) giveUp('This Playwright cannot be told to run only some tests.');
    if (askFirst) this.#stopRelaying = relayRequests(jobDir());
    this.#planned = new Set(all.slice(0, MAX_TESTS));
    const shared =
      config.projects.length > 1 ? (require(join(__dirname, 'shared-tests.cjs')) as typeof SharedTests) : undefined;
    const isShared = shared?.sharedTestFinder(config);
    const tests = [...this.#planned].map((test) => ({ ...plannedTest(test), inSeveralProjects: isShared?.(test) }));
    emit({ type: 'plan', playwright: config.version, tests, total: all.length });
    for (const message of recordingWarnings(jobOptions().evidence)) emit({ type: 'warning', message });
  }

  onTestBegin(test: TestCase, result: TestResult): void {
    if (!this.#planned.has(test)) return;
    this.#attempts.set(test.id, new LiveAttempt(test, result, this.#outputLeft));
  }

  onStepBegin(test: TestCase, _result: TestResult, step: TestStep): void {
    this.#attempts.get(test.id)?.stepChanged(step);
  }

  onStepEnd(test: TestCase, _result: TestResult, step: TestStep): void {
    this.#attempts.get(test.id)?.stepChanged(step);
  }

  onStdOut(chunk: string | Buffer, test?: TestCase, result?: TestResult): void {
    // Output that bypasses the worker's cap, such as a child process's, would pile up in the result.
    if (result && !this.#attempts.get(test?.id)?.printed(chunk)) result.stdout.pop();
  }

  onStdErr(chunk: string | Buffer, test?: TestCase, result?: TestResult): void {
    if (!result) {
      this.#serverOutput = clipStart(this.#serverOutput + chunk, SERVER_OUTPUT_LENGTH);
      return;
    }
    const attempt = this.#attempts.get(test?.id);
    if (exhaustedHeap(chunk)) attempt?.heapExhausted();
    if (!attempt?.printed(chunk)) result.stderr.pop();
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    // A worker that cannot reach us cannot say so either.
    if (result.workerIndex >= 0 && !this.#hearsWorkers) emit({ type: 'hook', hook: 'workerEvents', held: false });
    this.#outputLeft -= this.#attempts.get(test.id)?.end().output.length ?? 0;
    this.#attempts.delete(test.id);
  }

  onEnd(): void {
    this.#stopRelaying?.();
    this.#stopHearingWorkers();
  }

  onError(error: TestError): void {
    if (this.#setup.threw(error) || this.#errors++ >= MAX_ERRORS) return;
    const reported = reportedError(error);
    if (reported.kind === 'web-server') reported.message += `\n${this.#serverOutput}`;
    emit({ type: 'error', error: reported, failure: failureOf([error], false, 0) });
  }

  #hear(frame: WorkerFrame): void {
    this.#hearsWorkers ||= frame.type === 'hook' && frame.hook === 'workerEvents';
    if (frame.type === 'events' || frame.type === 'snapshot' || frame.type === 'hook') emit(frame);
    if (frame.type === 'notes') this.#attempts.get(frame.id)?.noted(frame.notes);
    if (frame.type === 'due') this.#attempts.get(frame.id)?.watchdog.expect(frame);
    if (frame.type === 'stray' && this.#errors++ < MAX_ERRORS) {
      const error = { message: frame.message, location: frame.location && { ...frame.location, column: 0 } };
      emit({ type: 'stray', id: frame.id, error: reportedError(error), failure: failureOf([error], false, 0) });
    }
  }
}
