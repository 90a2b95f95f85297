/** The one way in which a task's tests are run: for Pandora, for `test` and for `check`. */
import type { Redactor } from '../docker/protocol/redactor/redactor.ts';
import type { Observations, Observer } from '../runner/harvest/observations.ts';
import { type Locations, observedIn } from '../runner/locations/location.ts';
import { gaveWay } from '../runner/locations/outages.ts';
import { runAtLocations } from '../runner/locations/run-at-locations.ts';
import { vote } from '../runner/locations/vote.ts';
import type { Plan } from '../runner/plan/plan.ts';
import { planFor } from '../runner/plan/plan-for.ts';
import type { Scope } from '../runner/scope.ts';
import { checkoutOf } from '../runner/source/source.ts';
import { atCommit } from '../runner/verdict/at-commit.ts';
import { testName } from '../runner/verdict/judge-job.ts';
import type { TestName, Verdicts } from '../runner/verdict/verdicts.ts';
import type { BackendOptions } from './backends/open-backend.ts';
import { openLocations } from './backends/open-locations.ts';
import { baselineOf, learnBaselines, type StoredBaseline } from './memory/baselines.ts';
import type { Memory } from './memory/memory.ts';
import type { Claim } from './memory/ownership.ts';
import { type Conditions, conditionsOf, stillHolds } from './memory/passes.ts';
import { knownPagesOf } from './memory/task-memory.ts';
import { recallUsedCodes, rememberUsedCodes } from './memory/used-codes.ts';
import { Evidence, monitorEvidence } from './outputs/evidence/evidence.ts';
import type { Agent } from './report/agent.ts';
import { type Analysis, analyse, NO_ANALYSIS } from './report/analysis.ts';
import { recordingOptions } from './report/recording.ts';
import { faultsWithLabels } from './task/labels.ts';
import { planRequest, type RunFlags } from './task/plan-request.ts';
import type { Task } from './task/task.ts';

/** What a command adds to its task. */
export interface MeasureOptions {
  flags?: RunFlags;
  backend?: Omit<BackendOptions, 'state'>;
  /** Workers that the caller has opened and will close, in place of the task's own. */
  locations?: Pick<Locations, 'list' | 'policy'>;
  /** Where its files go, in place of the run store. The caller disposes of it. */
  evidence?: Evidence;
  observers?: readonly Observer[];
  /** Is told the agents of the tests so far, each time that Playwright has listed those of a job. */
  onListed?(agents: Agent[], isComplete: boolean): void;
  /** The run will be remembered, so it gets the run store, the snapshots and traces that are due, and the static passes. */
  isMonitoring?: boolean;
}

/** All that is known of a run once it is over. Disposing of it removes what was fetched for it. */
export interface Run extends AsyncDisposable {
  task: Task;
  redactor: Redactor;
  plan: Plan;
  /** Changes with the text of the tests. */
  fingerprint: string;
  /** What one test ran with or, with no test, what they all did. */
  conditions(test?: TestName): Conditions;
  observations: Observations;
  /** Its tests have the names that lead to their agents. */
  verdicts: Verdicts;
  /** One for each test of `verdicts`. If Playwright has never listed the tests, also those that their source shows. */
  claims: Claim[];
  analysis: Analysis;
  evidence: Evidence;
  /** The task's baselines with this run's passes added. Absent if there were none. */
  baselines?: StoredBaseline[];
  /** It measured nothing, because an earlier run of the task was still going. */
  gaveWay: boolean;
  beganAtMs: number;
  endedAtMs: number;
}

/** Never throws: what went wrong is a fault in the verdicts. */
export async function measure(task: Task, memory: Memory, options: MeasureOptions, scope: Scope): Promise<Run> {
  const { flags, observers = [], onListed, isMonitoring } = options;
  const evidence =
    options.evidence ?? (isMonitoring ? monitorEvidence(task, scope) : new Evidence(task, scope.redactor));
  const [{ state }, { redactor, deadline }] = [memory, scope];
  const beganAtMs = Math.round(Date.now() - (deadline.totalMs - (deadline.endsAtMs - performance.now())));
  const plan = await planFor(task.source, planRequest(task, { ...flags, evidence }), scope);
  const conditions = conditionsOf(task, plan);
  const { fingerprint } = conditions();
  const edition = { fingerprint, commit: checkoutOf(plan.files)?.commit };

  await using own = options.locations ? undefined : await openLocations(task, { ...options.backend, state }, scope);
  const located = await runAtLocations(plan, options.locations ?? (own as Locations), {
    redactor,
    files: evidence.files,
    observers: [evidence.observe, ...observers, ...(onListed ? [listing(plan, memory, redactor, onListed)] : [])],
    optionsAt: (location) => {
      const { traced, withoutSnapshots } = recordingOptions(memory.task?.agents ?? [], location, {
        beganAtMs,
        fingerprint,
      });
      return isMonitoring ? { withoutSnapshots, traced: evidence.isStored ? traced : [] } : {};
    },
    outages: memory.task?.outages,
    pastOf: (test, location) => ({ baseline: baselineOf(memory.baselines, test, location), edition }),
    usedCodes: await recallUsedCodes(state),
    knownPages: (test) => knownPagesOf(memory.of(test, redactor)),
    hasPassedBefore: (test) => stillHolds(memory.of(test, redactor)?.passedAs, conditions(test)),
    hasLoadedBefore: stillHolds(memory.task?.loadedAs, conditions()),
  });
  const observations = observedIn(located.results);
  // A site takes a one-time code once, whoever ran the test.
  await rememberUsedCodes(state, observations);

  const voted = atCommit(vote(located), plan, redactor);
  const claimed = await claimAgents(voted, plan, memory, redactor);
  const verdicts = await evidence.finish(task.fromConsole ? faultsWithLabels(claimed.verdicts) : claimed.verdicts);
  const measured = verdicts.tests.length > 0;
  return {
    task,
    redactor,
    plan,
    fingerprint,
    conditions,
    observations,
    verdicts,
    claims: claimed.claims,
    analysis: isMonitoring && measured ? await analyse(plan.files, task.settings, state, scope) : NO_ANALYSIS,
    baselines: learnBaselines(memory.baselines, located, voted, edition),
    gaveWay: !measured && located.results.some(gaveWay),
    beganAtMs,
    endedAtMs: Date.now(),
    evidence,
    async [Symbol.asyncDispose](): Promise<void> {
      if (!options.evidence) evidence[Symbol.dispose]();
      await plan[Symbol.asyncDispose]();
    },
  };
}

function listing(plan: Plan, memory: Memory, redactor: Redactor, tell: Required<MeasureOptions>['onListed']): Observer {
  const byJob = new Map<string, Agent[]>();
  return (frame, _journal, _location, job) => {
    if (frame.type !== 'plan' || !job) return;
    const names = frame.tests.map((test) => testName(job.titleParts(test), redactor));
    void memory.claim(names, redactor).then((claims) => {
      byJob.set(
        job.label,
        claims.map(({ agent: { name, alias } }) => ({ name, alias, isTransaction: true, modules: [] })),
      );
      tell([...byJob.values()].flat(), byJob.size === plan.jobs.length);
    });
  };
}

/** Gives the tests the names that lead to their agents. */
export async function claimAgents(
  verdicts: Verdicts,
  plan: Plan,
  memory: Memory,
  redactor: Redactor,
): Promise<Pick<Run, 'verdicts' | 'claims'>> {
  const tests = await memory.claim(verdicts.tests, redactor);
  const unmeasured = await memory.claim(verdicts.unmeasured, redactor);
  const mustGuess = !verdicts.listed && !(memory.task?.listed && memory.task.agents.length > 0);
  const written: TestName[] = mustGuess ? (await plan.staticTitles()).map((parts) => testName(parts, redactor)) : [];
  return {
    verdicts: { ...verdicts, tests: tests.map(({ test }) => test), unmeasured: unmeasured.map(({ test }) => test) },
    claims: [...tests, ...unmeasured, ...(await memory.claim(written, redactor))],
  };
}
