import type { TestOutcome } from '../../runner/verdict/verdicts.ts';
import { type DetailedStep, RUN_DETAILS_VERSION, type RunDetails } from '../view/formats/run-details.ts';
import { recordedPhase } from './findings.ts';

const MAX_STEPS = 200;

/** What a run's page shows of a test besides its record. */
export function detailsOf({ steps, seconds, log }: TestOutcome): RunDetails {
  const detailed = steps.map(
    (step): DetailedStep => ({ ...recordedPhase(step, seconds !== undefined), depth: step.depth || undefined }),
  );
  return {
    v: RUN_DETAILS_VERSION,
    steps: detailed.length <= MAX_STEPS && detailed.some(({ depth }) => depth) ? detailed : undefined,
    log: log && {
      requests: log.requests,
      errors: log.errors,
      dialogs: log.dialogs,
      omitted: log.omitted,
      failure: log.failure,
    },
  };
}
