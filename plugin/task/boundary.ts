import type { Task } from './task.ts';

/** The folder above which nothing may be read for a task's project. Only one that the wizard named has such a folder. */
export function boundaryOf({ settings, roots }: Task): string | undefined {
  return settings.project ? roots.projects : undefined;
}
