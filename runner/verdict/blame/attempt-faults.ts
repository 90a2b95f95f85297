/** Whose failure an attempt's is. The first rule that holds makes it ours; with none, the site is down. */
import type { ReportedError } from '../../../docker/protocol/failure.ts';
import type { ReportedResult } from '../../../docker/protocol/frames.ts';
import type { HealthReport, ReachedLimit, Stall } from '../../../docker/protocol/health.ts';
import { Fault } from '../../fault.ts';
import type { EndedAttempt } from '../../harvest/journal.ts';
import { badAnswersIn } from '../../log/bad-answers.ts';
import { errorText } from '../error-text.ts';
import { type FaultContext, limitFault } from './job-faults.ts';
import { lfsPointerFault } from './lfs-pointers.ts';
import { type FailureFacts, mistakeFault } from './mistakes.ts';

/** What the rules know besides the attempt. */
export interface Context extends FaultContext {
  /** The hook that records the site's answers took hold. Without it, no rule may assume that they were good. */
  seesAnswers: boolean;
  /** The test has passed before as it is written now, so what looks like a mistake in it is blamed on the site. */
  hasPassed: boolean;
}

type FailedAttempt = Context & FailureFacts & { health: HealthReport };

type Rule = (failed: FailedAttempt) => Fault | false | undefined;

/** A download is deleted as it fails, so the disk may never have been seen quite full. */
const FULL_MB = { always: 1, inDownload: 100 };

const STALL_REMEDY = "Look at the worker's load and CPU limits, or lower max_concurrent.";

const RULES: Rule[] = [
  ({ first, ...context }) => first?.kind === 'heap' && limitFault({ kind: 'memory' }, context),

  ({ result, health: { limit }, hasPassed, ...context }) =>
    limit && !(hasPassed && wasReachedByPages(limit, result)) && limitFault(limit, context),

  ({ first, ...context }) => first?.kind === 'browser-missing' && missingBrowser(first.browser, context),

  ({ result, first, health: { freeMb = Number.POSITIVE_INFINITY }, error }) => {
    const { cause, download } = result.failure ?? {};
    const mayBeDisk = cause === 'script' || cause === 'crash';
    const isFull = first?.kind === 'no-space' || (mayBeDisk && freeMb < FULL_MB[download ? 'inDownload' : 'always']);
    const remedy = 'Free some space where the engine keeps its containers, or lessen what the test writes.';
    return isFull && new Fault('worker', `The worker's disk is full: ${error}`, { remedy });
  },

  lfsPointerFault,

  (failed) => !failed.hasPassed && mistakeFault(failed),

  ({ first, place, error }) =>
    (first?.kind === 'browser-start' || first?.kind === 'browser-context') &&
    new Fault(
      'browser',
      `The browser ${first.kind === 'browser-start' ? 'does not start' : 'cannot open a page'} in ${place}: ${error}`,
      { remedy: 'Run pandora_playwright check with this task to try the image and its browser.' },
    ),

  ({ result, error }) =>
    result.neverBegan &&
    new Fault('browser', `The browser had not opened a page when the test's time ran out: ${error}`, {
      remedy: 'Raise the test timeout, or lower max_concurrent if the worker is overloaded.',
    }),

  ({ health: { noRoute }, error }) =>
    noRoute !== undefined &&
    new Fault('network', `The test's container has no route ${noRoute ? `to ${noRoute}` : 'out'}: ${error}`, {
      remedy: "Check the worker's network, docker_network, and IPv6 if the site has no other address.",
    }),

  ({ health: { deadResolver }, error }) =>
    deadResolver !== undefined &&
    new Fault('network', `The worker's DNS resolver (${deadResolver}) answers for no name: ${error}`, {
      remedy: "Mend that resolver, or the DNS setting of the worker's engine.",
    }),

  ({ result, health: { stall, limit }, siteAnsweredWell, error }) => {
    // A page that fills the memory stalls its own container.
    const ranOutOfTime = result.failure?.waitedMs !== undefined && siteAnsweredWell && !limit;
    const isStalled = stall && took(stall, 1 / 2);
    return ranOutOfTime && isStalled && new Fault('worker', `${stallText(stall)}: ${error}`, { remedy: STALL_REMEDY });
  },

  ({ health: { control }, error }) =>
    control !== undefined &&
    new Fault('network', `control_url fails too (${control}), so the failure is the worker's: ${error}`, {
      remedy: "Check the worker's network and proxy. If control_url itself is down, choose another.",
    }),
];

/** The fault behind an attempt, if the site is not to blame for it. */
export function attemptFault(attempt: EndedAttempt, context: Context): Fault | undefined {
  const { result, health = {} } = attempt;
  // Even a pass says nothing of the site then, since the page that it saw may have been the proxy's.
  if (health.proxy) return new Fault('proxy', health.proxy.message, health.proxy);
  if (result.status === 'passed' || result.status === 'skipped') return undefined;
  const bad = badStatuses(attempt);
  const failed: FailedAttempt = {
    ...context,
    result,
    health,
    first: result.errors.find(({ kind }) => kind !== 'preface'),
    error: errorText(result.errors.slice(0, 1), context.redactor),
    siteAnsweredWell: context.seesAnswers && bad.length === 0,
    siteWorked: context.seesAnswers && bad.every((status) => status !== undefined && status < 500),
  };
  return RULES.map((rule) => rule(failed)).find(Boolean) || undefined;
}

/** Whether the site's pages, and not the test's own code, took the container to a limit. */
export function wasReachedByPages(limit: ReachedLimit, { errors, failure }: ReportedResult): boolean {
  if (limit.earlier || limit.testShare > 0.5) return false;
  // Memory can fill between two samples. The kernel then ends the largest process, which is a page or the test's own.
  const pageWasEnded = failure?.cause === 'crash' && !errors.some(({ kind }) => kind === 'worker-exit');
  return limit.browserShare > 0.5 || (pageWasEnded && !limit.ofWorker);
}

/** Why a pass has no times, if so. A stalled worker's would distort the site's graphs and cross its thresholds. */
export function untimedWarning({ health: { stall } = {} }: EndedAttempt, title: string): string | undefined {
  if (!stall || !took(stall, 1 / 4)) return undefined;
  return `${stallText(stall)}, so "${title}" has no times in this run. ${STALL_REMEDY}`;
}

function took({ lostMs, ofMs }: Stall, share: number): boolean {
  return lostMs >= Math.max(1000, ofMs * share);
}

function stallText({ kind, lostMs, ofMs }: Stall): string {
  const how = { paused: 'paused', throttled: 'throttled by a CPU limit', starved: 'starved of CPU by other work' };
  return `The test's container was ${how[kind]} for ${Math.round(lostMs / 1000)} s of ${Math.round(ofMs / 1000)} s`;
}

function missingBrowser(wanted: ReportedError['browser'], { place, matchingImage, redactor }: FaultContext): Fault {
  const { name, revision, installed = [] } = wanted ?? {};
  const others = installed.filter((folder) => folder.startsWith(`${name}-`) && folder !== `${name}-${revision}`);
  if (others.length > 0) {
    return new Fault(
      'image',
      `Playwright does not match the browsers in ${place}: it needs ${name}-${revision}, and finds ${redactor.line(others.join(', '))}.`,
      {
        remedy: matchingImage
          ? `The project's own is ${matchingImage}. Run on the worker: docker pull ${matchingImage}, and leave docker_image at its default.`
          : 'Use an image whose browsers were installed by the same version of Playwright that runs the test.',
      },
    );
  }
  const browser = name?.replace(/_.*/, '') ?? 'the browser';
  return new Fault('browser', `${name ? `The browser ${browser}` : 'The browser'} is not installed in ${place}.`, {
    remedy: `Choose another browser or image, or add it with: npx playwright install${name ? ` ${browser}` : ''}`,
  });
}

/** The status of each bad answer before the failure. A request that the site did not answer at all has none. */
function badStatuses({ result, log }: EndedAttempt): (number | undefined)[] {
  const own = result.failure?.request?.status ?? 0;
  const logged = log ? badAnswersIn(log).map(({ status = 0 }) => (status >= 400 ? status : undefined)) : [];
  return own >= 400 ? [own, ...logged] : logged;
}
