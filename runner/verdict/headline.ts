/** The text of a failure. Its first line is for the person whom it wakes: the step, the cause, and then the symptom. */
import { emptyLog } from '../../docker/protocol/events.ts';
import type { Failure } from '../../docker/protocol/failure.ts';
import type { ReportedResult } from '../../docker/protocol/frames.ts';
import { cut, MAX_ERROR_BYTES, type Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { type ComparisonBasis, type Diagnosis, diagnoseFailure } from '../diagnosis/diagnose.ts';
import { type FailedAttempt, seconds } from '../diagnosis/finding.ts';
import { errorText, placeOf } from './error-text.ts';
import type { TestOutcome } from './verdicts.ts';

export type Explanation = Pick<TestOutcome, 'error' | 'cause' | 'changes' | 'changed' | 'culprit' | 'suggestion'>;

/** A failed attempt. All but its `result` has been masked. */
export interface HeadlineInput extends Partial<Pick<FailedAttempt, 'log' | 'snapshot'>> {
  result: ReportedResult;
  /** The names of the steps that lead to the one in which it failed. */
  steps: readonly string[];
}

const MAX_CLAUSES_BYTES = 1500;
const MAX_CULPRIT_BYTES = 199;
const MAX_BODY_BYTES = 400;

export function explainFailure(attempt: HeadlineInput, past: ComparisonBasis, redactor: Redactor): Explanation {
  const { result, log = emptyLog(), snapshot } = attempt;
  const reported = result.failure ?? { cause: 'script' };
  const failure = { ...reported, element: reported.element && redactor.line(reported.element) };
  const diagnosis = diagnoseFailure({ failure, timedOut: result.status === 'timedOut', log, snapshot }, past);
  const { cause, causes, context, changes } = diagnosis;
  const [first] = causes;
  const locator = causes.find((finding) => finding.locator)?.locator;
  const place = result.errors.find(({ location }) => location)?.location;
  return {
    error: failureText(attempt, diagnosis, redactor),
    cause,
    changes,
    changed: [...causes.map(({ text }) => text), ...context].join('; ') || undefined,
    culprit: first && { key: first.key, text: cut(first.text, MAX_CULPRIT_BYTES) },
    suggestion: locator && place ? { locator, file: redactor.line(place.file), line: place.line } : undefined,
  };
}

function failureText({ result, steps }: HeadlineInput, diagnosis: Diagnosis, redactor: Redactor): string {
  const { errors, failedIn, status } = result;
  const { failure, causes, context, lastAnswer } = diagnosis;
  const known = errors.length > 0 ? errors : [{ message: `The test ended as ${status}, with no error.` }];
  const where = failedIn
    ? `In ${redactor.line(failedIn, 1000)}: `
    : steps.length > 0
      ? `Step "${steps.join(' > ')}" failed: `
      : '';
  const clauses = causes.length > 0 ? causes.map(({ text }) => text) : [lastAnswer ?? ownRequest(failure) ?? []].flat();
  const symptom = causes[0]?.isSymptom ? '' : symptomOf(failure);
  const said = redactor.line([...clauses, symptom].filter(Boolean).join('; '), MAX_CLAUSES_BYTES);

  const playwrights = errorText(known, redactor).split('\n');
  // Where we have no better words, Playwright's own first line ends the headline.
  const headline =
    symptom === undefined
      ? [said, playwrights.shift()].filter(Boolean).join('; ')
      : said + placeOf(known.find(({ location }) => location)?.location, redactor);
  const [{ body } = {}] = causes;
  const locator = causes.find((finding) => finding.locator)?.locator;
  const lines = [
    where +
      (context.length > 0
        ? `${headline.replace(/\.$/, '')}. Since the last pass, ${context.join(', and ')}.`
        : headline),
    body ? `The answer began: ${cut(body, MAX_BODY_BYTES)}` : [],
    locator ? `If the new name is right, use ${locator}.` : [],
    playwrights,
  ];
  return cut(lines.flat().join('\n'), MAX_ERROR_BYTES);
}

/** What the error itself says of its request, for an attempt of which no request was logged, as in `globalSetup`. */
function ownRequest({ request, cause, waitedMs }: Failure): string | undefined {
  if (!request?.url.startsWith('http')) return undefined;
  const { method = '', url, status } = request;
  const ending = cause === 'timeout' ? `did not answer${within(waitedMs)}` : 'could not be loaded';
  return `${method} ${url} ${status === undefined ? ending : `answered ${status}`}`.trim();
}

/** Empty if the site's answer says it all, and undefined if only Playwright's message can. */
function symptomOf(failure: Failure): string | undefined {
  const { cause, element, state, cover, compared, label, request, waitedMs, awaitsLoad } = failure;
  if (awaitsLoad && cause === 'timeout') return `the page had not finished loading${within(waitedMs)}`;
  if (request?.url.startsWith('http')) {
    return cause === 'timeout' || (cause === 'assertion' && request.status !== undefined) ? '' : undefined;
  }
  if (cause !== 'locator' && cause !== 'assertion') return undefined;
  const labelled = (text: string): string => (label ? `${label}: ${text}` : text);
  if (element && state === 'covered') return `${cover ?? 'another element'} is in the way of ${element}`;
  if (element && state === 'missing' && waitedMs !== undefined)
    return labelled(`no ${element} appeared${within(waitedMs)}`);
  if (element && state === 'awaited') return `the test was still waiting for ${element}${within(waitedMs, 'after')}`;
  if (element && state && state !== 'missing') return `${element} was still ${state}${within(waitedMs, 'after')}`;
  return (
    compared && labelled(`${element ? `${element}: ` : ''}expected ${compared.expected}, received ${compared.received}`)
  );
}

function within(ms: number | undefined, word = 'in'): string {
  return ms ? ` ${word} ${seconds(ms)}` : '';
}
