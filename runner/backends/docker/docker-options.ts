import type { Confinement } from './confinement.ts';

/** What decides a task's containers. A kept one is replaced when any of it changes. */
export interface DockerOptions extends Confinement {
  task: string;
  override: boolean;
  /** The most containers at once. With 0, the queue goes by the engine's size and what each run uses. */
  maxConcurrent: number;
  /** Somebody is waiting for the result, so the run goes to the front of the queue. */
  urgent?: boolean;
}
