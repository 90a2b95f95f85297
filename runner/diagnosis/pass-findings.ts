/** What is amiss in a run that passed: requests of the site's own that newly fail, and steps that are far slower. */

import { sum } from '../../docker/common/lists.ts';
import { type EventLog, isBad, type LoggedRequest } from '../../docker/protocol/events.ts';
import type { GoodRuns } from './baseline.ts';
import { answerFact, type Fact, realRequests, slowFact, stepFigure, timeFigure } from './facts.ts';
import { seconds } from './finding.ts';
import type { PageState } from './outline.ts';
import { badAnswer, timeTaken } from './request-findings.ts';
import { Site } from './site.ts';

/** A run that passed. Every text has been masked. */
export interface GoodRun {
  log: EventLog;
  /** Its phases, or the whole test if it has none. Empty if its times cannot be trusted. */
  steps: TimedStep[];
  endMs: number;
  /** Empty unless the run was pictured. */
  pages: PageState[];
}

export interface TimedStep {
  /** Empty for the whole test. */
  name: string;
  startMs: number;
  endMs: number;
  /** Less than the span if steps of one name lie apart. */
  ms: number;
}

/** Something that the run had and should not have had. */
export interface Anomaly {
  fact: Fact;
  text: string;
}

/** Fewer times than this say too little of how much a step varies. */
const LEAST_TIMES = 3;
const LEAST_DELAY_MS = 1000;
/** Where no server is seen to be late, a busy worker may be to blame. */
const LEAST_UNEXPLAINED_DELAY_MS = 3000;
const LEAST_REQUEST_DELAY_MS = 400;

export function failingRequests({ log }: GoodRun): Anomaly[] {
  const site = new Site(log);
  return realRequests(log)
    .filter((request) => isBad(request) && site.owns(request.url))
    .map((request) => ({ fact: answerFact(request), text: badAnswer(request, site).text }));
}

export function slowSteps(run: GoodRun, good: GoodRuns): Anomaly[] {
  const timed = run.steps.flatMap((step) => {
    const times = good.figures(stepFigure(step.name));
    const usualMs = good.median(stepFigure(step.name)) ?? 0;
    const highMs = times[Math.floor(times.length * 0.9)] ?? 0;
    return times.length >= LEAST_TIMES ? { ...step, usualMs, highMs } : [];
  });
  return timed.flatMap((step) => {
    const { name, ms, usualMs, highMs } = step;
    const delayMs = ms - usualMs;
    if (delayMs < Math.max(LEAST_DELAY_MS, usualMs, 2 * (highMs - usualMs))) return [];

    const during = realRequests(run.log).filter((request) => overlapMs(spanOf(request), step) > 0);
    const waits = during.flatMap((request) => lateSpan(request, good) ?? []);
    const isServerLate = coveredMs(waits, step) >= delayMs / 2;
    // A busy worker slows every step, so one must stand out from the others.
    const others = timed.filter((other) => other !== step);
    const pace = Math.max(
      1,
      sum(others.map((other) => other.ms)) / Math.max(1, sum(others.map((other) => other.usualMs))),
    );
    const standsOut = others.length > 0 && ms / pace - highMs >= Math.max(LEAST_UNEXPLAINED_DELAY_MS, 3 * usualMs);
    if (!isServerLate && !standsOut) return [];

    const took = `${name ? `Step "${name}"` : 'The test'} took ${seconds(ms)} (usually ${seconds(usualMs)})`;
    const culprit = slowest(during, step, good, isServerLate ? 0 : delayMs / 2);
    return { fact: slowFact(name), text: culprit ? `${took}: ${timeTaken(culprit, new Site(run.log), good)}` : took };
  });
}

type Span = Pick<TimedStep, 'startMs' | 'endMs'>;

/** The part of the wait for an answer that was longer than ever before. The network stack times it, and not the page. */
function lateSpan(request: LoggedRequest, good: GoodRuns): Span | undefined {
  const { timing, answeredMs, startMs } = request;
  if (answeredMs === undefined || isMeantToWait(request, good)) return undefined;
  const longestMs = good.figures(timeFigure(request)).at(-1) ?? 0;
  const waitedMs = timing?.firstByte ?? answeredMs - startMs;
  const isLate = waitedMs - longestMs >= Math.max(LEAST_REQUEST_DELAY_MS, longestMs);
  return isLate ? { startMs: answeredMs - (waitedMs - longestMs), endMs: answeredMs } : undefined;
}

/** The request that ended in the step and cost it the most time over its usual, if that is more than `leastMs`. */
function slowest(requests: LoggedRequest[], step: Span, good: GoodRuns, leastMs: number): LoggedRequest | undefined {
  const costMs = (request: LoggedRequest): number =>
    overlapMs(spanOf(request), step) - (good.median(timeFigure(request)) ?? 0);
  return requests
    .filter((request) => !isMeantToWait(request, good) && !request.cancelled && costMs(request) > leastMs)
    .sort((a, b) => costMs(b) - costMs(a))[0];
}

function isMeantToWait(request: LoggedRequest, good: GoodRuns): boolean {
  const staysOpen = request.type === 'websocket' || request.type === 'eventsource';
  return staysOpen || good.tolerates([answerFact(request)[0], 'waiting']);
}

function spanOf({ startMs, endMs, answeredMs }: LoggedRequest): Span {
  return { startMs, endMs: endMs ?? answeredMs ?? startMs };
}

function overlapMs(a: Span, b: Span): number {
  return Math.max(0, Math.min(a.endMs, b.endMs) - Math.max(a.startMs, b.startMs));
}

/** For how much of the step at least one of the spans lasted. */
function coveredMs(spans: Span[], step: Span): number {
  let [totalMs, fromMs] = [0, step.startMs];
  for (const span of spans.toSorted((a, b) => a.startMs - b.startMs)) {
    totalMs += overlapMs(span, { startMs: fromMs, endMs: step.endMs });
    fromMs = Math.max(fromMs, span.endMs);
  }
  return totalMs;
}
