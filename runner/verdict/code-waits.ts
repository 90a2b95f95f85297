import type { EventLog } from '../../docker/protocol/events.ts';
import type { ReportedResult, ReportedStep } from '../../docker/protocol/frames.ts';
import { CODE_WAIT_STEP, SET_UP_CODE_WAIT_STEP, USED_CODE_ANNOTATION } from '../../docker/protocol/one-time-codes.ts';
import { retimedLog } from '../log/read-log.ts';

export function isCodeWait({ title }: ReportedStep): boolean {
  return title === CODE_WAIT_STEP || title === SET_UP_CODE_WAIT_STEP;
}

/** How much of an attempt's first `untilMs` went on waiting for one-time codes. Waits that overlap count once. */
export function codeWaitMs(steps: readonly ReportedStep[], untilMs: number): number {
  let [totalMs, countedToMs] = [0, 0];
  for (const { startMs, duration } of steps.filter(isCodeWait)) {
    const endMs = duration < 0 ? untilMs : Math.min(untilMs, startMs + duration);
    totalMs += Math.max(0, endMs - Math.max(startMs, countedToMs));
    countedToMs = Math.max(countedToMs, endMs);
  }
  return totalMs;
}

/** The attempt as if its clock had stood still during each wait, which is no time of the site's. */
export function withoutCodeWaits<Attempt extends { steps: ReportedStep[]; result: ReportedResult; log?: EventLog }>(
  attempt: Attempt,
): Attempt {
  const { steps, result } = attempt;
  const waits = steps.filter(isCodeWait);
  // A wait in an `afterEach` has a timeout of its own, and yet counts.
  const counted = waits.filter(({ title, startMs }) => title === CODE_WAIT_STEP || startMs > result.bodyEndMs);
  const lastEndMs = Math.max(result.bodyEndMs, ...waits.map(({ startMs, duration }) => startMs + duration));
  const shifted = (ms: number): number => ms - codeWaitMs(waits, ms);
  return {
    ...attempt,
    log: attempt.log && waits.length > 0 ? retimedLog(attempt.log, shifted) : attempt.log,
    steps: steps
      .filter((step) => !isCodeWait(step))
      .map(({ startMs, duration, ...step }) => ({
        ...step,
        startMs: shifted(startMs),
        duration: duration < 0 ? duration : shifted(startMs + duration) - shifted(startMs),
      })),
    result: {
      ...result,
      duration: Math.max(0, result.duration - codeWaitMs(counted, lastEndMs)),
      bodyEndMs: shifted(result.bodyEndMs),
      annotations: result.annotations.filter(({ type }) => type !== USED_CODE_ANNOTATION),
    },
  };
}
