/** The last step of judging: one verdict for each test, from those of the locations. Pure. */
import { cut, MAX_ERROR_BYTES } from '../../docker/protocol/redactor/redactor.ts';
import { Fault } from '../fault.ts';
import { labelledFault } from '../verdict/merge.ts';
import {
  type BlockedOutcome,
  blockedOutcome,
  hasFailed,
  hasPassed,
  type LocationVerdict,
  type Outage,
  type TestName,
  type TestOutcome,
  type Unmeasured,
  type Verdicts,
} from '../verdict/verdicts.ts';
import type { LocationResult, Policy } from './location.ts';

/** What the locations of one run found. */
export interface LocationResults {
  /** In the order of the task's list. Empty if it names none, and the one result then speaks for itself. */
  names: string[];
  policy: Policy;
  results: LocationResult[];
  /** The identities of the tests that were not moved, since that would have repeated what had begun. */
  withheld: string[];
  outages: Outage[];
}

/** A result, with its tests by identity. */
interface IndexedResult extends LocationResult {
  byTest: Map<string, TestOutcome | Fault>;
}

interface Decision {
  /** Absent if no location measured the test. */
  outcome?: TestOutcome;
  faults: [location: string, fault: Fault | undefined][];
  locations: LocationVerdict[];
}

const WITHHELD =
  'It was not moved to another location, since it or its serial group had begun and may have bought something. Set retries to allow that.';

export function vote(located: LocationResults): Verdicts {
  const { names, results, outages } = located;
  if (names.length === 0 && results[0]) return results[0].verdicts;

  const indexes = results.map(indexed);
  const all = results.flatMap(({ verdicts }): TestName[] => [...verdicts.tests, ...verdicts.unmeasured]);
  const decided = [...new Map(all.map((name) => [name.identity, name])).values()].map((name) =>
    resultOf(name, indexes, located),
  );
  const unmeasured = decided.filter((result) => 'fault' in result);
  const listed = results.some(({ whole, verdicts }) => whole && verdicts.listed);
  return {
    tests: decided.filter((result) => 'verdict' in result),
    unmeasured,
    listed,
    blocked: listed ? undefined : blockedOf(indexes, located),
    fault: listed ? unmeasured[0]?.fault : faultOf(results.map(({ location, verdicts }) => [location, verdicts.fault])),
    warnings: warningsOf(results),
    versions: results.find(({ verdicts }) => verdicts.versions.playwright)?.verdicts.versions ?? {},
    outages,
  };
}

function indexed(result: LocationResult): IndexedResult {
  const { tests, unmeasured } = result.verdicts;
  const byTest: IndexedResult['byTest'] = new Map(tests.map((test) => [test.identity, test]));
  for (const { identity, fault } of unmeasured) byTest.set(identity, fault);
  return { ...result, byTest };
}

function resultOf(
  name: TestName,
  indexes: readonly IndexedResult[],
  located: LocationResults,
): TestOutcome | Unmeasured {
  const { identity, title } = name;
  const { outcome, faults, locations } = decide(identity, indexes, located);
  if (outcome) return { ...outcome, identity, title };
  const { kind, message, remedy } = faultOf(faults) as Fault;
  const why = located.withheld.includes(identity) ? cut(`${WITHHELD} ${remedy}`, 499) : remedy;
  return { identity, title, fault: new Fault(kind, message, { remedy: why }), locations };
}

/** Each project gets a vote of its own, since its site may have failed at other locations than the next one's. */
function blockedOf(indexes: readonly IndexedResult[], located: LocationResults): BlockedOutcome | undefined {
  const { outcome } = decide(undefined, indexes, located);
  const folders = indexes.flatMap(({ verdicts }) => verdicts.blocked?.projects ?? []).map(({ folder }) => folder);
  const projects = [...new Set(folders)].map((folder) => ({
    folder,
    outcome: decide(folder, indexes, located).outcome,
  }));
  return outcome && { ...outcome, projects };
}

/** Without an identity, it decides for any test that no location listed. */
function decide(identity: string | undefined, indexes: readonly IndexedResult[], located: LocationResults): Decision {
  const votes: Vote[] = [];
  const faults: Decision['faults'] = [];
  const locations = located.names.flatMap((location): LocationVerdict[] => {
    const said = indexes
      .filter((result) => result.location === location)
      .flatMap((result) => saidOf(identity, result) ?? []);
    const outcome = said.find((answer): answer is TestOutcome => !(answer instanceof Fault));
    if (outcome) {
      votes.push({ location, outcome });
      const { verdict, seconds, error } = outcome;
      return [{ location, verdict, seconds, error }];
    }
    const fault = said.find((answer) => answer instanceof Fault);
    faults.push([location, fault]);
    const error = fault?.message ?? located.outages.find((outage) => outage.location === location)?.reason;
    return error === undefined ? [] : [{ location, verdict: 'fault', error }];
  });

  // Under failover a test has two votes only if it ran again for another's sake, as a setup test does.
  const counted = countVotes(votes, located.policy.mode === 'failover' ? 1 : located.policy.quorum);
  return { outcome: counted && { ...counted, locations }, faults, locations };
}

/** What kept a location from listing a project's tests holds for them all. */
function saidOf(identity: string | undefined, { byTest, verdicts }: IndexedResult): TestOutcome | Fault | undefined {
  const own = identity === undefined ? undefined : byTest.get(identity);
  const blocked = identity === undefined ? verdicts.blocked : blockedOutcome(verdicts, identity);
  return own ?? (verdicts.listed ? undefined : (blocked ?? verdicts.fault));
}

/** `busy` comes first, since a run that gave way to another must not overwrite what that one finds. */
function faultOf(byLocation: Decision['faults']): Fault | undefined {
  const faults = byLocation.flatMap(([label, fault]) => (fault ? { label, fault } : []));
  return labelledFault(faults.toSorted((a, b) => Number(b.fault.kind === 'busy') - Number(a.fault.kind === 'busy')));
}

/** A warning that only some of the locations gave says which. */
function warningsOf(results: readonly LocationResult[]): string[] {
  const where = (some: readonly LocationResult[]): string[] => [...new Set(some.map(({ location }) => location))];
  const ran = where(results.filter(({ observations }) => observations.jobs.length > 0));
  return [...new Set(results.flatMap(({ verdicts }) => verdicts.warnings))].map((warning) => {
    const gave = where(results.filter(({ verdicts }) => verdicts.warnings.includes(warning)));
    return gave.length >= ran.length ? warning : cut(`In ${listOf(gave)}: ${warning}`, MAX_ERROR_BYTES);
  });
}

/** What one location measured of one test. */
export interface Vote {
  location: string;
  outcome: TestOutcome;
}

/**
 * `votes` are in the order of the task's list, and the first on the winning side gives the figures. A quorum is never
 * more than those that voted: a failure that nobody else could check counts.
 */
export function countVotes(votes: readonly Vote[], quorum?: number): TestOutcome | undefined {
  const against = votes.filter(({ outcome }) => hasFailed(outcome));
  const inFavour = votes.filter(({ outcome }) => hasPassed(outcome));
  const voters = against.length + inFavour.length;
  // One that was not run has nothing to show.
  const failure = against.find(({ outcome }) => outcome.verdict === 'failed') ?? against[0];
  const [clean] = inFavour;
  if (!failure)
    return clean ? { ...clean.outcome, location: clean.location, ...warningAmong(inFavour) } : asSeenFrom(votes[0]);

  const [failedIn, passedIn] = [against, inFavour].map((side) => listOf(side.map(({ location }) => location)));
  const where = `Failed in ${failedIn}${clean ? `, but passed in ${passedIn}` : ''}`;
  if (!clean || against.length >= (quorum ?? Math.floor(voters / 2) + 1)) {
    const error = `${cut(failure.outcome.error ?? '', MAX_ERROR_BYTES - Buffer.byteLength(where) - 2)}\n${where}.`;
    return { ...failure.outcome, location: failure.location, error };
  }
  // The phases are those of a pass: a failed one would page as the outage that the vote has ruled out.
  const { error, screenshot, evidence } = failure.outcome;
  return {
    ...clean.outcome,
    ...warningAmong(inFavour),
    location: clean.location,
    verdict: 'partial',
    error: cut(`${where}: ${error}`, MAX_ERROR_BYTES),
    screenshot,
    evidence,
  };
}

/** The first warning of `What changed`, with where it was seen if that was not everywhere. */
function warningAmong(passes: readonly Vote[]): Pick<TestOutcome, 'changed' | 'changes' | 'warned'> {
  const warned = passes.filter(({ outcome }) => outcome.warned);
  if (!warned[0]) return {};
  const { changed, changes } = warned[0].outcome;
  const where = warned.length < passes.length ? `In ${listOf(warned.map(({ location }) => location))}: ` : '';
  return { warned: true, changed: where + changed, changes };
}

function asSeenFrom(seen: Vote | undefined): TestOutcome | undefined {
  return seen && { ...seen.outcome, location: seen.location };
}

/** As in `Madrid, Oslo and Lima`. */
function listOf(names: readonly string[]): string {
  return [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' and ');
}
