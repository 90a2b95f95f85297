import { groupBy, sumOf } from '../../docker/common/lists.ts';
import type { ReportedResult, ReportedStep } from '../../docker/protocol/frames.ts';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { errorText } from './error-text.ts';
import type { Phase, Step } from './verdicts.ts';

export const MAX_NAME_BYTES = 300;

/** How an attempt ended, as far as its steps care. */
export interface AttemptEnd {
  /** When the body ended or was given up on. */
  bodyEndMs: number;
  /** The attempt's error, if it failed. */
  error?: string;
}

export function stepsOf(reported: readonly ReportedStep[], end: AttemptEnd, redactor: Redactor): Step[] {
  const reached = end.error ? reported.filter((step) => wasReached(step, end.bodyEndMs)) : reported;
  return reached.map((step) => {
    const unfinished = end.error ? wasOvertaken(step, end.bodyEndMs) : step.duration < 0;
    const error = unfinished
      ? (end.error ?? 'The step had not ended when the test did. Is an await missing?')
      : step.error && errorText([step.error], redactor);
    return {
      name: stepName(step, redactor),
      depth: step.depth,
      status: error ? 'failed' : step.skipped ? 'skipped' : 'passed',
      startSeconds: toSeconds(step.startMs),
      seconds: toSeconds(unfinished ? end.bodyEndMs - step.startMs : step.duration),
      error,
      unfinished,
      retried: step.retried,
    };
  });
}

export function stepName({ title }: ReportedStep, redactor: Redactor): string {
  return redactor.name(title, MAX_NAME_BYTES) || '(unnamed)';
}

/**
 * The phase in which a failed attempt's first error arose, and the step inside that. It is the one that has that very
 * error, or else the one that was running at the end. A step whose error the test caught is not it.
 */
export function failedSteps(steps: readonly ReportedStep[], { errors, bodyEndMs }: ReportedResult): ReportedStep[] {
  const first = errors.find(({ kind }) => kind !== 'preface');
  const threwIt = ({ error, retried }: ReportedStep): boolean => {
    if (!error || !first) return false;
    // `toPass` throws an error of its own, which begins as that of its last try does.
    if (retried) return error.message.split('\n')[0] === first.message.split('\n')[0];
    return error.message === first.message && error.location?.line === first.location?.line;
  };
  const lastOf = (some: readonly ReportedStep[]): ReportedStep | undefined =>
    some.findLast(threwIt) ?? some.findLast((step) => wasOvertaken(step, bodyEndMs));

  const phase = lastOf(steps.filter((step) => step.depth === 0 && wasReached(step, bodyEndMs)));
  if (!phase) return [];
  const later = steps.slice(steps.indexOf(phase) + 1);
  const endMs = phase.duration < 0 ? bodyEndMs : phase.startMs + phase.duration;
  const inner = lastOf(later.filter(({ depth, startMs }) => depth === 1 && startMs <= endMs));
  return inner ? [phase, inner] : [phase];
}

/** A body that timed out keeps running during teardown. What it begins then was never really reached. */
function wasReached({ depth, startMs }: ReportedStep, bodyEndMs: number): boolean {
  return depth > 0 || startMs <= bodyEndMs;
}

/** Playwright gives a step that never ended a duration of -1 and no error, and one that ended too late no error either. */
function wasOvertaken({ depth, startMs, duration }: ReportedStep, bodyEndMs: number): boolean {
  return duration < 0 || (depth === 0 && startMs + duration > bodyEndMs);
}

/**
 * Top-level steps of one name are one phase, and their times add up. In a test that passed the last one decides, as
 * after a loop that tries until it works; otherwise the worst does. One that never ended always does. Of the tries in an
 * `expect.toPass`, only the last counts.
 */
export function phasesOf(steps: readonly Step[], testPassed: boolean): Phase[] {
  const byName = groupBy(steps, (step) => (step.depth === 0 ? nameKey(step.name) : undefined));
  return [...byName.values()].map(([first, ...others]) => {
    const ran = [first, ...others].filter((step) => step.status !== 'skipped');
    const lastTries = ran.filter((step) => !step.retried || step === ran.at(-1));
    const worst = lastTries.findLast((step) => (testPassed ? step.unfinished : step.status === 'failed'));
    const { status, error } = worst ?? ran.at(-1) ?? first;
    const seconds = toSeconds(sumOf(ran, (step) => step.seconds * 1000));
    return { name: first.name, status, startSeconds: first.startSeconds, seconds, error };
  });
}

/** Names that differ only in case are one, as they are to Pandora's database. */
export function nameKey(name: string): string {
  return name.toLowerCase();
}

export function toSeconds(ms: number): number {
  return Number.isFinite(ms) ? Math.max(0, Math.round(ms)) / 1000 : 0;
}
