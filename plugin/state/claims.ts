import { md5 } from '../agents/identity.ts';
import type { RecordFormat, StateStore } from './store.ts';

/** For one agent: each task that reports to it, by the md5 of its name, and until when that counts. */
type Claims = Record<string, number>;

const CLAIMS: RecordFormat<Claims> = {
  folder: 'agents',
  version: 1,
  matches: (data): data is Claims =>
    typeof data === 'object' && data !== null && Object.values(data).every((until) => typeof until === 'number'),
};

/** Records that `task` reports to these agents, and returns those that another task on this server reports to too. */
export async function claimAgents(
  state: StateStore,
  task: string,
  agentNames: readonly string[],
  nowMs: number,
  forMs: number,
): Promise<Set<string>> {
  const mine = md5(task);
  const shared = new Set<string>();
  for (const name of agentNames) {
    const others = Object.entries((await state.read(CLAIMS, name)) ?? {}).filter(
      ([key, untilMs]) => key !== mine && untilMs > nowMs,
    );
    if (others.length > 0) shared.add(name);
    await state.write(CLAIMS, name, { ...Object.fromEntries(others), [mine]: nowMs + forMs });
  }
  return shared;
}
