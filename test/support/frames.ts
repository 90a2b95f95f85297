/** Frames in bulk, for tests of what comes after the judge. The judge's own are recorded: see recording.ts. */
import { failureOf, reportedError } from '../../docker/playwright/reported-error.ts';
import type { Frame, PlannedTest, ReportedResult, ReportedStep } from '../../docker/protocol/frames.ts';
import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { Journal } from '../../runner/harvest/journal.ts';
import type { Execution } from '../../runner/harvest/observations.ts';
import { judgeJob } from '../../runner/verdict/judge-job.ts';
import type { JudgeOptions } from '../../runner/verdict/judge-test.ts';
import type { Verdicts } from '../../runner/verdict/verdicts.ts';

export const FINISHED: Frame = { type: 'end', reason: 'finished', output: '' };

/** The start of a job with these tests. A test's id is its title. */
export function plan(titles: readonly string[], planned: Partial<PlannedTest> = {}): Frame[] {
  const base = { project: '', file: 'task.spec.ts', annotations: [], timeoutMs: 30_000, retries: 0 };
  const tests = titles.map((id): PlannedTest => ({ ...base, id, titles: [id], expectedStatus: 'passed', ...planned }));
  return [
    { type: 'hello', node: 'v24.0.0' },
    { type: 'plan', playwright: '1.66.1', tests, total: tests.length },
  ];
}

/** A whole attempt. It failed if it has errors, unless `result` gives a status. */
export function attempt(
  id: string,
  result: Partial<ReportedResult> = {},
  steps: Partial<ReportedStep>[] = [],
): Frame[] {
  const base = { duration: 1000, bodyEndMs: 1000, workerIndex: 0, errors: [], annotations: [], attachments: [] };
  const status = result.errors?.length ? 'failed' : 'passed';
  return [
    ...begun(id, steps),
    { type: 'result', id, expectedStatus: 'passed', result: { ...base, output: '', status, ...result } },
  ];
}

/** An attempt that has not ended. */
export function begun(id: string, steps: Partial<ReportedStep>[] = []): Frame[] {
  const base = { title: 'step', depth: 0, startMs: 0, duration: 100 };
  return [
    { type: 'begin', id },
    ...steps.map((step, index): Frame => ({ type: 'step', id, index, step: { ...base, ...step } })),
  ];
}

export function failing(message: string): Pick<ReportedResult, 'errors' | 'failure'> {
  return { errors: [reportedError({ message })], failure: failureOf([{ message }], false, 0) };
}

/** Judges a run of 60 s. A number among the frames moves the clock to that many milliseconds. */
export function harvested(
  frames: readonly (Frame | Frame[] | number)[],
  {
    redactor = new Redactor(),
    hasPassedBefore,
    hasLoadedBefore,
    knownPages,
    ...ending
  }: Partial<Execution & JudgeOptions> = {},
): Verdicts {
  const journal = new Journal();
  let nowMs = 0;
  for (const frame of frames.flat()) {
    if (typeof frame === 'number') nowMs = frame;
    else journal.add(frame, nowMs);
  }
  const runtime = { place: 'image x', memoryLimitMb: 2048 };
  const execution = { runtime, journal, stray: '', endedAtMs: nowMs, totalMs: 60_000, queuedMs: 0, ...ending };
  return judgeJob(execution, ({ titles }) => titles, { redactor, hasLoadedBefore, hasPassedBefore, knownPages });
}

/** Each test's verdict by its title, and the kind of the run's fault. */
export function verdicts({ tests, unmeasured, fault }: Verdicts): Record<string, string | undefined> {
  return {
    ...Object.fromEntries(tests.map(({ title, verdict }) => [title, verdict])),
    ...Object.fromEntries(unmeasured.map(({ title }) => [title, 'unmeasured'])),
    fault: fault?.kind,
  };
}
