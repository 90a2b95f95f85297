import { checkoutOf } from '../runner/source/source.ts';
import type { Run } from './measure.ts';
import { type Memory, storeMemory } from './memory/memory.ts';
import type { TaskMemory } from './memory/task-memory.ts';
import { keepTimelines } from './outputs/evidence/timelines.ts';
import { type Report, withWarnings } from './report/agent.ts';
import type { Task } from './task/task.ts';

/**
 * Stores all that a run leaves for later ones and for the console, and returns its report with the warnings of any
 * trouble with that. Outside a task's active hours there is a report, but no run.
 */
export async function remember(
  task: Task,
  memory: Memory,
  { report, learnt }: { report: Report; learnt?: TaskMemory },
  run?: Run,
): Promise<Report> {
  // A commit whose tests could be listed is the one that runs while its git host is down.
  if (run?.verdicts.listed) await checkoutOf(run.plan.files)?.markGood();
  return withWarnings(report, [
    ...(run?.evidence.keep(report, run.verdicts) ?? []),
    ...keepTimelines(report, task.roots.debug),
    ...(await storeMemory(task, memory, { task: learnt, baselines: run?.baselines })),
  ]);
}
