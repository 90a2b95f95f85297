import type { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { observedIn } from '../../../runner/locations/location.ts';
import type { LocationRunOptions } from '../../../runner/locations/run-at-locations.ts';
import { type LocationResults, vote } from '../../../runner/locations/vote.ts';
import type { Plan } from '../../../runner/plan/plan.ts';
import { atCommit } from '../../../runner/verdict/at-commit.ts';
import type { Verdicts } from '../../../runner/verdict/verdicts.ts';
import type { StateStore } from '../../state/store.ts';
import type { Task } from '../../task/task.ts';
import { withOwnAgents } from '../default-title.ts';
import { recallPasses } from './passes.ts';
import { recall } from './task-memory.ts';
import { recallUsedCodes, rememberUsedCodes } from './used-codes.ts';

/** What a task's earlier runs mean for the measuring of this one. */
export interface Past {
  lessons: Pick<LocationRunOptions, 'hasPassedBefore' | 'outages' | 'usedCodes'>;
  /** The run's verdicts, which are added to the past. Its outages are stored with its agents, by the report. */
  settle(located: LocationResults): Promise<Verdicts>;
}

export async function recallPast(state: StateStore, task: Task, plan: Plan, redactor: Redactor): Promise<Past> {
  const [passes, memory, usedCodes] = await Promise.all([
    recallPasses(state, task, plan),
    recall(state, task.name),
    recallUsedCodes(state),
  ]);
  return {
    lessons: { hasPassedBefore: passes.hasPassedBefore, outages: memory?.outages, usedCodes },
    settle: async (located) => {
      const verdicts = atCommit(vote(located), plan, redactor);
      await Promise.all([rememberUsedCodes(state, observedIn(located.results)), passes.add(verdicts)]);
      return withOwnAgents(verdicts, { task, state, redactor });
    },
  };
}
