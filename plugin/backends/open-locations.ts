import type { Location, Locations } from '../../runner/locations/location.ts';
import { type Scope, traceAt } from '../../runner/scope.ts';
import { type Worker, workersOf } from '../task/locations.ts';
import type { Task } from '../task/task.ts';
import { type BackendOptions, openBackend } from './open-backend.ts';

/** A backend for each of a task's locations or, if it names none, for its one worker. None is connected yet. */
export async function openLocations(task: Task, options: BackendOptions, scope: Scope): Promise<Locations> {
  const { settings } = task;
  const open = async (worker: Worker): Promise<Location> => {
    const { name } = worker;
    const [deadline, trace] = [scope.deadline.branch(), traceAt(name, scope.trace)];
    return { name, deadline, backend: await openBackend(task, worker, options, { ...scope, deadline, trace }) };
  };
  const list = await Promise.all((options.host ? [{ name: '' }] : workersOf(settings)).map(open));
  return {
    list,
    policy: { mode: settings.location_mode, quorum: settings.locations_down || undefined },
    [Symbol.asyncDispose]: async () =>
      void (await Promise.all(list.map(({ backend }) => backend[Symbol.asyncDispose]()))),
  };
}
