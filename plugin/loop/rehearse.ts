import type { Observations, Observer } from '../../runner/harvest/observations.ts';
import { observedIn } from '../../runner/locations/location.ts';
import { runAtLocations } from '../../runner/locations/run-at-locations.ts';
import { vote } from '../../runner/locations/vote.ts';
import type { Plan } from '../../runner/plan/plan.ts';
import { planFor } from '../../runner/plan/plan-for.ts';
import type { Scope } from '../../runner/scope.ts';
import { atCommit } from '../../runner/verdict/at-commit.ts';
import type { Verdicts } from '../../runner/verdict/verdicts.ts';
import type { BackendOptions } from '../backends/open-backend.ts';
import { openLocations } from '../backends/open-locations.ts';
import { type Evidence, noEvidence } from '../outputs/evidence/evidence.ts';
import { recallUsedCodes, rememberUsedCodes } from '../report/memory/used-codes.ts';
import { planRequest, type RunFlags } from '../task/plan-request.ts';
import type { Task } from '../task/task.ts';

/** A run for people, which leaves no history and tells Pandora nothing. */
export interface Rehearsal {
  task: Task;
  flags: RunFlags;
  backend: BackendOptions;
  scope: Scope;
}

export interface Rehearsed {
  plan: Plan;
  observations: Observations;
  verdicts: Verdicts;
}

export async function rehearse(
  { task, flags, scope, ...rehearsal }: Rehearsal,
  evidence: Evidence = noEvidence(),
  observers: Observer[] = [],
): Promise<Rehearsed> {
  const { state } = rehearsal.backend;
  const plan = await planFor(task.source, planRequest(task, { ...flags, evidence }), scope);
  await using locations = await openLocations(task, rehearsal.backend, scope);
  const located = await runAtLocations(plan, locations, {
    redactor: scope.redactor,
    files: evidence.files,
    usedCodes: await recallUsedCodes(state),
    observers: [evidence.observe, ...observers],
  });
  const observations = observedIn(located.results);
  await rememberUsedCodes(state, observations);
  const verdicts = evidence.keep(atCommit(vote(located), plan, scope.redactor));
  return { plan, observations, verdicts };
}

/** Removes the containers that were kept between a task's rehearsals. */
export async function releaseKept({ task, scope, ...rehearsal }: Rehearsal): Promise<void> {
  await using locations = await openLocations(task, rehearsal.backend, scope);
  await Promise.allSettled(locations.list.map(({ backend }) => backend.connect().then(() => backend.release())));
}
