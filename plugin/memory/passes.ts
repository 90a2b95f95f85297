/** A test that has passed is believed when it fails, for as long as it runs as it did then. */
import { fingerprintsOf } from '../../runner/plan/fingerprint.ts';
import type { Plan } from '../../runner/plan/plan.ts';
import type { TestName } from '../../runner/verdict/verdicts.ts';
import { listOf, NUMBER, objectWith, TEXT } from '../schema.ts';
import type { Task } from '../task/task.ts';

/** A test's text, and those of the task's settings whose change could make a sound test fail. */
export interface Conditions {
  fingerprint: string;
  /** The names of the task's variables and secrets. Their values may be secret, and are never stored. */
  variables: string[];
  image: string;
  memoryLimitMb: number;
  /** For all the tests together: the chosen files and projects, since others may never have loaded. */
  choice?: string;
}

export const CONDITIONS_SCHEMA = objectWith({
  fingerprint: TEXT,
  variables: listOf(TEXT),
  image: TEXT,
  memoryLimitMb: NUMBER,
});

/** Gives the conditions of one test in this run or, with no test, of them all. */
export function conditionsOf(
  { env, settings }: Pick<Task, 'env' | 'settings'>,
  plan: Pick<Plan, 'jobs'>,
): (test?: TestName) => Conditions {
  const fingerprintOf = fingerprintsOf(plan);
  const shared = { variables: Object.keys(env), image: settings.docker_image, memoryLimitMb: settings.memory_limit_mb };
  const choice = [settings.project_names, settings.project_files].flat().join() || undefined;
  return (test) => ({ fingerprint: fingerprintOf(test?.identity), ...shared, ...(!test && { choice }) });
}

/** Whether a test has the same text as it had `then`, and has lost nothing. More variables or memory change nothing. */
export function stillHolds(then: Conditions | true | undefined, now: Conditions): boolean {
  if (typeof then !== 'object') return then === true;
  return (
    then.fingerprint === now.fingerprint &&
    then.choice === now.choice &&
    then.image === now.image &&
    then.memoryLimitMb <= now.memoryLimitMb &&
    then.variables.every((name) => now.variables.includes(name))
  );
}
