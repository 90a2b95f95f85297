/** Version 1 of the plugin spread a task's memory over five records, each under the md5 of the task's name. */
import type { SchemaObject } from 'ajv';
import type { Streak } from '../report/run-record.ts';
import { listOf, NUMBER, objectWith, TEXT } from '../schema.ts';
import type { StateStore } from '../state/store.ts';
import { AGENT_SCHEMA, OUTAGES_SCHEMA, STREAK_SCHEMA, TASK_MEMORY, type TaskMemory } from './task-memory.ts';

export const OLD_FOLDERS = ['tasks', 'streaks', 'passes', 'alerts', 'repository-agents'] as const;

/** The memory of the task under `key`, whichever release stored it. */
export async function readTaskMemory(state: StateStore, key: string): Promise<TaskMemory | undefined> {
  return (await state.read(TASK_MEMORY, key)) ?? migrate(state, key);
}

async function migrate(state: StateStore, key: string): Promise<TaskMemory | undefined> {
  const read = <T>(folder: (typeof OLD_FOLDERS)[number], schema: SchemaObject): Promise<T | undefined> =>
    state.read<T>({ folder, version: 1, schema }, key);
  const [task, streaks, passes, alerts, hasRepositoryAgent] = await Promise.all([
    read<Pick<TaskMemory, 'name' | 'endedAtMs' | 'agents' | 'outages'>>(
      'tasks',
      objectWith({ endedAtMs: NUMBER, agents: listOf(AGENT_SCHEMA) }, { outages: OUTAGES_SCHEMA }),
    ),
    read<[string, Streak][]>('streaks', listOf({ type: 'array', items: [TEXT, STREAK_SCHEMA] })),
    read<object>('passes', { type: 'object' }),
    read<TaskMemory['alerts']>('alerts', { type: 'object' }),
    read<true>('repository-agents', { const: true }),
  ]);
  if (!task && !alerts && !hasRepositoryAgent) return undefined;

  const streakOf = new Map(streaks);
  const endedAtMs = task?.endedAtMs ?? Date.now();
  // The old fingerprint took in the settings, so it cannot be compared with today's.
  const agents = (task?.agents ?? []).map((agent) => ({
    ...agent,
    streak: streakOf.get(agent.name),
    passedAs: passes && agent.lastNames && (true as const),
  }));
  return { ...task, beganAtMs: endedAtMs, endedAtMs, agents, listed: task !== undefined, alerts, hasRepositoryAgent };
}
