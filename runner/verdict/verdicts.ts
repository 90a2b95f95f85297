import type { EventLog } from '../../docker/protocol/events.ts';
import type { ArtifactKind, Snapshot } from '../../docker/protocol/evidence.ts';
import type { FailureCause } from '../../docker/protocol/failure.ts';
import type { Annotation } from '../../docker/protocol/frames.ts';
import type { PageReport } from '../../docker/protocol/page-report.ts';
import type { Fault } from '../fault.ts';
import type { KnownPage } from '../log/page-name.ts';

/** What a run found. Every text in it has been redacted, except `TestName.identity`. */
export interface Verdicts {
  tests: TestOutcome[];
  /** The tests that a fault kept from being measured, as far as Playwright had listed them. */
  unmeasured: Unmeasured[];
  /** Whether `tests` and `unmeasured` together are all the tests that there are. */
  listed: boolean;
  /** The run's first fault. */
  fault?: Fault;
  /** What holds for any test that is not listed, since the site failed before Playwright could list it. */
  blocked?: BlockedOutcome;
  warnings: string[];
  /** Set for tests that came from git. */
  commit?: string;
  versions: { node?: string; playwright?: string };
  /** Set for a task that names locations. */
  outages?: Outage[];
}

export interface BlockedOutcome extends TestOutcome {
  /** In a run of several projects: how the paths in each one's titles begin, and what holds for its tests, if anything. */
  projects?: { folder: string; outcome?: TestOutcome }[];
}

/** A location that could not measure. */
export interface Outage {
  location: string;
  reason: string;
  /** For how many more runs it is tried last. */
  runsLeft: number;
}

/** What one location made of a test. With a `fault` it has no vote. */
export interface LocationVerdict extends Pick<TestOutcome, 'seconds' | 'error'> {
  location: string;
  verdict: TestOutcome['verdict'] | 'fault';
}

export interface TestName {
  /** The full title exactly as written, which may hold a secret: hash it, never show it. */
  identity: string;
  title: string;
  /** Playwright's tags, each with its `@`. */
  tags?: string[];
}

export interface Unmeasured extends TestName {
  fault: Fault;
  locations?: LocationVerdict[];
}

export interface TestOutcome extends TestName {
  /** Playwright's id for the test. */
  id: string;
  /** `flaky` passed on a retry, `partial` failed in too few locations to count, and an earlier failure prevented `not-run`. */
  verdict: 'passed' | 'flaky' | 'partial' | 'failed' | 'not-run' | 'skipped';
  /** Why it failed, was skipped or did not run; for a flaky test, its first error. */
  error?: string;
  cause: FailureCause;
  /** The cause that `error` names, if there is evidence of one. Tests that fail for one cause have one `key`. */
  culprit?: { key: string; text: string };
  /** For an element that was renamed: a locator that finds it, and where the old one is used. */
  suggestion?: { locator: string; file: string; line: number };
  /** How the run differs from the test's good runs, the most telling first. */
  changes?: string[];
  /** The sentence of `What changed`: the cause of a failure, or what a pass warns of. */
  changed?: string;
  /** It passed, and `changed` is a warning. */
  warned?: true;
  /** The phase in which `error` arose. Absent if that was outside any, whatever errors the test caught in its phases. */
  failedStep?: string;
  /** For `Runner status`: what the monitor could not do as it should. */
  warning?: string;
  /** Absent when it did not run, or when its times cannot be trusted. Those of its phases then cannot either. */
  seconds?: number;
  attempts: number;
  /** How many retries it was allowed. */
  retries: number;
  /** The top-level steps, one for each name. */
  phases: Phase[];
  /** Every step, nested ones too, in the order in which they began. */
  steps: Step[];
  annotations: Annotation[];
  /** The page metrics of the last attempt, if it used a browser and they were asked for. */
  page?: PageReport;
  /** The event log of the last attempt, on the clock of `steps`. Absent if nothing was recorded. */
  log?: EventLog;
  /** The pages of the last attempt, if it failed or was pictured. */
  snapshots?: Snapshot[];
  /** For a test whose phases are its pages: what the next run should know of their names. */
  knownPages?: KnownPage[];
  attachments: { name: string; contentType: string }[];
  output: string;
  /** A data URI, from the last attempt that failed. */
  screenshot?: string;
  /** The files kept of the last attempt that failed, or else of the one that passed. */
  evidence?: EvidenceFile[];
  /** For a task that names locations: the one that its times and phases come from, and each that took part or was out. */
  location?: string;
  locations?: LocationVerdict[];
}

export interface EvidenceFile {
  kind: ArtifactKind;
  /** Relative to the run's evidence folder. */
  path: string;
}

export interface Phase {
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  /** Since the test began. */
  startSeconds: number;
  seconds: number;
  error?: string;
}

export interface Step extends Phase {
  depth: number;
  /** It was still open when its test ended. */
  unfinished: boolean;
  /** It is one try of an `expect.toPass`. */
  retried?: boolean;
}

export function hasPassed({ verdict }: Pick<LocationVerdict, 'verdict'>): boolean {
  return verdict === 'passed' || verdict === 'flaky' || verdict === 'partial';
}

export function hasFailed({ verdict }: Pick<LocationVerdict, 'verdict'>): boolean {
  return verdict === 'failed' || verdict === 'not-run';
}

/** What holds for an unlisted test of this full title, if the site kept its own project from being listed. */
export function blockedOutcome({ blocked }: Pick<Verdicts, 'blocked'>, title: string): TestOutcome | undefined {
  // The name of one of Playwright's projects may come before the file.
  const starts = title.split(' > ', 2);
  const around = blocked?.projects?.filter(({ folder }) => starts.some((start) => start.startsWith(folder))) ?? [];
  const depth = Math.max(...around.map(({ folder }) => folder.length));
  const own = around.filter(({ folder }) => folder.length === depth);
  return own.length === 0 ? blocked : own.find(({ outcome }) => outcome)?.outcome;
}
