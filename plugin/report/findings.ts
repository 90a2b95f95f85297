import type { PageReport } from '../../docker/protocol/page-report.ts';
import { cut } from '../../docker/protocol/redactor/redactor.ts';
import type { Fault } from '../../runner/fault.ts';
import type { LocationVerdict, Phase, TestOutcome } from '../../runner/verdict/verdicts.ts';
import type { RecordedPhase, RunRecord } from '../view/formats/run-record.ts';
import type { Module } from './agent.ts';
import { unreachedPhases } from './phase-modules.ts';

/** The part of a run record that one test's outcome decides. An undefined value is left out of the JSON. */
export type Findings = Pick<LocationVerdict, 'verdict'> &
  Pick<
    RunRecord,
    | 'ms'
    | 'cause'
    | 'culprit'
    | 'changed'
    | 'error'
    | 'step'
    | 'remedy'
    | 'attempts'
    | 'phases'
    | 'page'
    | 'metrics'
    | 'clues'
    | 'screenshot'
    | 'from'
    | 'locations'
  >;

const MAX_GIST_BYTES = 300;

/** `metrics` are the modules that the test itself named. */
export function testFindings(test: TestOutcome, knownPhases: readonly string[], metrics: readonly Module[]): Findings {
  const unreached = unreachedPhases(test, knownPhases).map((name): RecordedPhase => ({ name, status: 'unreached' }));
  const readings = Object.entries(test.page ?? {});
  return {
    verdict: test.verdict,
    ms: test.seconds === undefined ? undefined : toMs(test.seconds),
    cause: test.cause === 'none' ? undefined : test.cause,
    culprit: test.verdict === 'failed' ? test.culprit : undefined,
    changed: test.warned && test.changed,
    error: test.error,
    step: test.failedStep ?? (test.phases.some(({ status }) => status === 'failed') ? '' : undefined),
    attempts: test.attempts,
    phases: [...test.phases.map((phase) => recordedPhase(phase, test.seconds !== undefined)), ...unreached],
    page: objectOf(readings.map(([measure, { value }]) => [measure, Number(value.toFixed(measure === 'cls' ? 4 : 1))])),
    metrics: objectOf(metrics.map(({ name, data }) => [name, data])),
    clues: cluesIn(test.page),
    screenshot: test.screenshot ? true : undefined,
    from: test.location,
    locations: recordedLocations(test.locations),
  };
}

export function faultFindings({ kind, message, remedy }: Fault, byLocation?: readonly LocationVerdict[]): Findings {
  return {
    verdict: 'fault',
    cause: kind,
    error: message,
    remedy,
    attempts: 0,
    phases: [],
    locations: recordedLocations(byLocation),
  };
}

function recordedLocations(byLocation: readonly LocationVerdict[] = []): Findings['locations'] {
  const recorded = byLocation.map(({ location, verdict, seconds, error }) => ({
    name: location,
    verdict,
    ms: seconds === undefined ? undefined : toMs(seconds),
    error: error && cut(error.split('\n')[0] ?? '', MAX_GIST_BYTES),
  }));
  return recorded.length > 0 ? recorded : undefined;
}

export function recordedPhase({ name, status, startSeconds, seconds }: Phase, timed: boolean): RecordedPhase {
  const times = timed && status !== 'skipped' && { start: toMs(startSeconds), ms: toMs(seconds) };
  return { name, status: status === 'passed' ? undefined : status, ...times };
}

function cluesIn(page: PageReport = {}): Findings['clues'] {
  return objectOf(
    (['failedRequests', 'consoleErrors'] as const).flatMap((measure) => {
      const offenders = page[measure]?.offenders;
      return offenders?.length ? [[measure, offenders]] : [];
    }),
  );
}

function objectOf<Value>(entries: [string, Value][]): Record<string, Value> | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function toMs(seconds: number): number {
  return Math.round(seconds * 1000);
}
