import type { Scope } from '../../runner/scope.ts';
import { openLocations } from '../backends/open-locations.ts';
import { type MeasureOptions, measure, type Run } from '../measure.ts';
import { noMemory } from '../memory/memory.ts';
import { StateStore } from '../state/store.ts';
import type { Task } from '../task/task.ts';

/** A run that somebody makes by hand, which leaves no history and tells Pandora nothing. */
export interface ManualRun extends Required<Pick<MeasureOptions, 'flags' | 'backend'>> {
  task: Task;
  scope: Scope;
}

export function measureByHand({ task, scope, ...run }: ManualRun, options: MeasureOptions = {}): Promise<Run> {
  return measure(task, noMemory(task), { ...run, ...options }, scope);
}

/** Removes the containers that were kept between the runs of a task. */
export async function releaseKept({ task, scope, backend }: ManualRun): Promise<void> {
  await using locations = await openLocations(task, { ...backend, state: new StateStore() }, scope);
  await Promise.allSettled(locations.list.map(({ backend }) => backend.connect().then(() => backend.release())));
}
