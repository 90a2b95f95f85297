/** Compares the outcome of a test that passed with its earlier good runs. */
import { type EventLog, wasPending } from '../../docker/protocol/events.ts';
import { type ComparisonBasis, diagnosePass } from '../diagnosis/diagnose.ts';
import type { GoodRun, TimedStep } from '../diagnosis/pass-findings.ts';
import type { TestOutcome } from './verdicts.ts';

const MAX_WARNINGS = 3;

export function changesOfPass(
  outcome: TestOutcome,
  past: ComparisonBasis,
): Pick<TestOutcome, 'changes' | 'changed' | 'warned'> {
  const run = goodRunOf(outcome);
  const { warnings = [], changes = [] } = run ? diagnosePass(run, past) : {};
  const more = warnings.length > MAX_WARNINGS ? [`and ${warnings.length - MAX_WARNINGS} more`] : [];
  const changed = [...warnings.slice(0, MAX_WARNINGS), ...more].join('; ');
  return {
    changes: [...changes, ...(outcome.changes ?? [])],
    changed: changed || undefined,
    warned: changed ? true : undefined,
  };
}

/** What there is to learn from a test that passed. Nothing if it was not recorded. */
export function goodRunOf({ log, seconds, phases, steps, snapshots = [] }: TestOutcome): GoodRun | undefined {
  if (!log) return undefined;
  const outermost = steps.filter(({ depth }) => depth === 0);
  const ofPhases = phases
    .filter(({ status }) => status === 'passed')
    .map(({ name, startSeconds, seconds }): TimedStep => {
      const last = outermost.findLast((step) => step.name === name) ?? { startSeconds, seconds };
      return {
        name,
        startMs: startSeconds * 1000,
        endMs: (last.startSeconds + last.seconds) * 1000,
        ms: seconds * 1000,
      };
    });
  const times = log.requests.map(({ startMs, endMs = startMs }) => endMs);
  const endMs = Math.max((seconds ?? 0) * 1000, ...times, ...ofPhases.map((step) => step.endMs));
  const whole = { name: '', startMs: 0, endMs, ms: (seconds ?? 0) * 1000 };
  return {
    log,
    steps: seconds === undefined ? [] : ofPhases.length > 0 ? ofPhases : [whole],
    endMs,
    pages: snapshots.flatMap(({ url, tree, atMs, failed }) =>
      tree === undefined || failed ? [] : { url, tree, isLoading: wasLoading(log, atMs) },
    ),
  };
}

/** Whether a script or an API call was under way that went on to end, and so may have added to the page. */
function wasLoading({ requests }: EventLog, atMs: number): boolean {
  return requests.some(
    (request) =>
      /^(?:script|xhr|fetch)$/.test(request.type) &&
      request.status === 200 &&
      request.endMs !== undefined &&
      wasPending(request, atMs),
  );
}
