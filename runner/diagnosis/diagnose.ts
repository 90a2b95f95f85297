/** Says why an attempt failed, and what is amiss in one that passed, by comparing it with the test's good runs. Pure. */
import { type EventLog, wasPending } from '../../docker/protocol/events.ts';
import type { Failure, FailureCause } from '../../docker/protocol/failure.ts';
import { ACCEPTED_AFTER, type Baseline, type Edition, GoodRuns } from './baseline.ts';
import { contextFindings, editFindings } from './context-findings.ts';
import { type FailedAttempt, type Finding, RANKS, type Rank } from './finding.ts';
import { elementsOf, matches, type PageState } from './outline.ts';
import { scriptFindings, treeFindings } from './page-findings.ts';
import { failingRequests, type GoodRun, slowSteps } from './pass-findings.ts';
import { keyRequestsOf, requestFindings, shrunk } from './request-findings.ts';
import { Site } from './site.ts';

/** What a run is compared with. */
export interface ComparisonBasis {
  baseline?: Baseline;
  /** The text of the test that is running now. */
  edition?: Edition;
}

export interface Diagnosis {
  /** With what the event log adds to Playwright's account. */
  failure: Failure;
  cause: FailureCause;
  /** What the first line gives as the cause: what broke, what the page says of it, or both. Empty with no evidence. */
  causes: Finding[];
  /** What has changed and may have nothing to do with it. */
  context: string[];
  /** All that was found, the most telling first. */
  changes: string[];
  /** What the site last answered, as in `/cart answered 200`. */
  lastAnswer?: string;
}

const MAX_CHANGES = 12;

/** Evidence that is weaker than this gives way to what the page itself says has gone wrong. */
const WEAK: readonly Rank[] = ['style', 'shrunk', 'issuer', 'console'];

export function diagnoseFailure(
  reported: Pick<FailedAttempt, 'failure' | 'timedOut' | 'log' | 'snapshot'>,
  { baseline, edition }: ComparisonBasis,
): Diagnosis {
  const { log } = reported;
  const [site, good] = [new Site(log), new GoodRuns(baseline)];
  const { atMs = 0, page } = log.failure ?? {};
  const failure = reported.timedOut
    ? withAwaitedCall(reported.failure, log, atMs, reported.snapshot)
    : reported.failure;
  const attempt: FailedAttempt = { ...reported, failure, atMs, page, site, good };
  const keyRequests = keyRequestsOf(attempt);
  const findings = [
    ...requestFindings(attempt, keyRequests),
    ...scriptFindings(attempt, keyRequests.shown?.startMs ?? 0),
    ...treeFindings(attempt, keyRequests.shown !== undefined && shrunk(keyRequests.shown, attempt) !== undefined),
    ...contextFindings(log, site, good),
    ...editFindings(baseline, edition),
  ].sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank));

  const causes = causesAmong(findings);
  const answered = keyRequests.last?.status && !keyRequests.last.location ? keyRequests.last : undefined;
  return {
    failure,
    cause: failure.cause === 'crash' ? 'crash' : (causes[0]?.cause ?? failure.cause),
    causes,
    context: textsOf(findings.filter(({ rank }) => rank === 'context')).slice(0, 3),
    changes: textsOf(findings).slice(0, MAX_CHANGES),
    lastAnswer: answered && `${site.name(answered)} answered ${answered.status}`,
  };
}

/** `warnings` are the anomalies that the good run before this one had too, and that are not yet the new normal. */
export function diagnosePass(
  run: GoodRun,
  { baseline, edition }: ComparisonBasis,
): { warnings: string[]; changes: string[] } {
  const good = new GoodRuns(baseline);
  const isSameTest = baseline?.fingerprint === edition?.fingerprint;
  const anomalies = [...failingRequests(run), ...(isSameTest ? slowSteps(run, good) : [])].filter(
    ({ fact }) => !good.isNoise(fact) && good.streak(fact) < ACCEPTED_AFTER,
  );
  const context = [...contextFindings(run.log, new Site(run.log), good), ...editFindings(baseline, edition)];
  return {
    warnings: textsOf(anomalies.filter(({ fact }) => good.streak(fact) > 0)),
    changes: textsOf([...anomalies, ...context]).slice(0, MAX_CHANGES),
  };
}

function causesAmong(findings: readonly Finding[]): Finding[] {
  const broke = findings.find(({ rank }) => RANKS.indexOf(rank) < RANKS.indexOf('message'));
  const said = findings.find(({ rank }) => rank === 'message' || rank === 'heading');
  // An error page says nothing that its status does not, and a renamed heading is what the page says.
  if (broke?.rank === 'direct' || (broke?.rank === 'renamed' && said?.rank === 'heading')) return [broke];
  const ordered = broke && WEAK.includes(broke.rank) && said?.rank === 'message' ? [said, broke] : [broke, said];
  return ordered.filter((finding) => finding !== undefined);
}

/** When time runs out, Playwright may name another call than the one that kept the test waiting, or none. */
function withAwaitedCall(failure: Failure, { calls }: EventLog, atMs: number, snapshot?: PageState): Failure {
  const call = calls.findLast(
    (logged) => wasPending(logged, atMs) && (logged.element || /^(?:goto|reload)$/.test(logged.method)),
  );
  if (!call || failure.element || failure.request || failure.cause !== 'timeout') return failure;
  const { element, expectation = '', startMs } = call;
  if (!element) return { ...failure, awaitsLoad: true };
  const isNamed = /^(?!element )\w+ "/.test(element) && !/^not\.|hidden|detached/.test(expectation);
  const isMissing = isNamed && snapshot && !elementsOf(snapshot.tree).some((shown) => matches(element, shown));
  return { ...failure, cause: 'locator', element, state: isMissing ? 'missing' : 'awaited', waitedMs: atMs - startMs };
}

function textsOf(findings: readonly { text: string }[]): string[] {
  return [...new Set(findings.map(({ text }) => text))];
}
