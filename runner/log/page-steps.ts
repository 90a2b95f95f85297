import { currentPage, type EventLog } from '../../docker/protocol/events.ts';
import type { ReportedResult, ReportedStep } from '../../docker/protocol/frames.ts';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { isCodeWait } from '../verdict/code-waits.ts';
import { MAX_NAME_BYTES } from '../verdict/phases.ts';
import { type KnownPage, learnNames, pageName } from './page-name.ts';
import { type PageVisit, visitsIn } from './page-visits.ts';

/** Playwright rounds a step's start and its duration apart. An error that is later than this arose in a hook. */
const ROUNDING_MS = 5;

type End = Pick<ReportedResult, 'status' | 'errors' | 'bodyEndMs'>;

/**
 * An attempt with no top-level step of its own gets one for each page that it visited, and `pages`, which is what to
 * know in the next run.
 */
export function withPageSteps<Attempt extends { steps: ReportedStep[]; log?: EventLog; result: End }>(
  attempt: Attempt,
  knownPages: readonly KnownPage[],
  redactor: Redactor,
): Attempt & { pages?: KnownPage[] } {
  const { steps, log, result } = attempt;
  if (!log?.wantsPageSteps || steps.some((step) => step.depth === 0 && !isCodeWait(step))) return attempt;
  const visited = pageSteps(log, result).map((step) => ({ ...step, title: redactor.name(step.title, MAX_NAME_BYTES) }));
  const titles = visited.map(({ title }) => title);
  const { phases, known } = learnNames(titles, knownPages, result.status === 'passed');
  const named = visited.map((step) => ({ ...step, title: phases.get(step.title) ?? step.title }));
  return { ...attempt, steps: [...steps, ...named].sort((a, b) => a.startMs - b.startMs), pages: known };
}

/** A step for each address that an attempt visited. Each error goes to the page that the test was on when it arose. */
function pageSteps(log: EventLog, { status, errors, bodyEndMs }: End): ReportedStep[] {
  const named = visitsIn(log).flatMap((visit) => {
    const title = visit.startMs <= bodyEndMs && pageName(visit.url);
    return title ? { ...visit, title } : [];
  });
  // A page that never came counts only as the one for which a failed test was waiting.
  const awaited = (visit: PageVisit): boolean =>
    status !== 'passed' &&
    visit === named.findLast(({ page }) => page === (log.failure?.page ?? page)) &&
    (visit.cancelledMs ?? Number.POSITIVE_INFINITY) > bodyEndMs;
  const visits = named.filter((visit) => visit.arrived || awaited(visit));

  // An error that the runner put first has the time of the one that it introduces.
  const prefaces = errors.filter(({ kind }) => kind === 'preface').length;
  const blamed = errors.map((_, index) => {
    const atMs = log.errorsAtMs?.[Math.max(0, index - prefaces)] ?? bodyEndMs;
    const begun = atMs < bodyEndMs + ROUNDING_MS ? visits.filter(({ startMs }) => startMs <= atMs) : [];
    const current = currentPage(log, atMs, status === 'timedOut');
    return begun.findLast(({ page }) => page === current) ?? begun.at(-1);
  });
  return visits.map((visit, index) => {
    const error = errors[blamed.indexOf(visit)];
    const [startMs, endMs] = [visit.startMs, visits[index + 1]?.startMs];
    // As with a real step that the timeout overtook, its error is then the whole test's.
    const unfinished = error && endMs === undefined && status === 'timedOut';
    return { title: visit.title, depth: 0, startMs, duration: unfinished ? -1 : (endMs ?? bodyEndMs) - startMs, error };
  });
}
