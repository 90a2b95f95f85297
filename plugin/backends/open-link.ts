import type { EngineLink } from '../../runner/backends/docker/connection.ts';
import type { Scope } from '../../runner/scope.ts';
import type { StateStore } from '../state/store.ts';
import type { Worker } from '../task/locations.ts';
import type { Task } from '../task/task.ts';

/** A worker, and what the task gives to log in there. It is plain data, so another process can be handed it. */
export interface WorkerAccess extends Pick<Task, 'settings' | 'roots'> {
  worker: Worker;
}

/** The way to the engine of a remote worker. A local one needs none. */
export async function openLink(
  { settings, roots, worker: { name, ssh } }: WorkerAccess,
  state: StateStore,
  { deadline, trace }: Pick<Scope, 'deadline' | 'trace'>,
): Promise<EngineLink | undefined> {
  if (!ssh) return undefined;
  const [{ sshTarget }, { openSshLink }] = await Promise.all([
    import('../task/ssh-target.ts'),
    import('../../runner/backends/docker/ssh/open-link.ts'),
  ]);
  return openSshLink(await sshTarget({ name, ssh }, settings, roots.keys, state), { signal: deadline.signal, trace });
}
