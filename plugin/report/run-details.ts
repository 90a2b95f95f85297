import { type EventLog, isBad, type LoggedRequest } from '../../docker/protocol/events.ts';
import type { TestOutcome } from '../../runner/verdict/verdicts.ts';
import { type DetailedStep, type KeptLog, RUN_DETAILS_VERSION, type RunDetails } from '../view/formats/run-details.ts';
import { recordedPhase } from './findings.ts';

const MAX_STEPS = 200;

/** About 200 KB as JSON. */
const MAX_REQUESTS = 500;

/** What a run's page shows of a test besides its record. */
export function detailsOf({ steps, seconds, log, changes }: TestOutcome): RunDetails {
  const detailed = steps.map(
    (step): DetailedStep => ({ ...recordedPhase(step, seconds !== undefined), depth: step.depth || undefined }),
  );
  return {
    v: RUN_DETAILS_VERSION,
    steps: detailed.length <= MAX_STEPS && detailed.some(({ depth }) => depth) ? detailed : undefined,
    log: log && keptLog(log),
    changes,
  };
}

/** Of too many requests, those that went well and were quick are left out. */
function keptLog({ requests, errors, dialogs, omitted, failure }: EventLog): KeptLog {
  const weight = (request: LoggedRequest): number =>
    isBad(request) || request.type === 'document' ? 2e9 : (request.endMs ?? 1e9) - request.startMs;
  const kept = new Set(requests.toSorted((a, b) => weight(b) - weight(a)).slice(0, MAX_REQUESTS));
  return {
    requests: requests.filter((request) => kept.has(request)),
    errors,
    dialogs,
    omitted: { ...omitted, requests: omitted.requests + requests.length - kept.size },
    failure,
  };
}
