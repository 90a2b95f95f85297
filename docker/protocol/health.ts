/**
 * What the job found out about its own container, during one attempt or outside any. These are facts: whether one of
 * them explains a failure is for the runner to say. A healthy container's report has only `freeMb`.
 */
export interface HealthReport {
  limit?: ReachedLimit;
  stall?: Stall;
  /** The least room that the job's folders had. */
  freeMb?: number;
  /** A host that the attempt needed, and to which the container has no way. Empty if it has none to anywhere. */
  noRoute?: string;
  /** The resolver's address, if it answered for no name. */
  deadResolver?: string;
  /** How the task's proxy failed. */
  proxy?: { message: string; remedy: string };
  /** Why `control_url` failed. */
  control?: string;
}

export type Limit = 'memory' | 'processes';

/** A limit of the container that was reached, and the largest share of it that each side was seen to hold. */
export interface ReachedLimit {
  kind: Limit;
  browserShare: number;
  /** Playwright's own processes, the test's code in them, and all that the test started but a browser. */
  testShare: number;
  /** The kernel ended a process while the container was within its limit, so the whole worker was short of memory. */
  ofWorker?: boolean;
  /** It was reached before the attempt began, since the one before it ended. */
  earlier?: boolean;
}

/** For `lostMs` of `ofMs`, the container got next to no CPU although it wanted some. */
export interface Stall {
  kind: 'paused' | 'throttled' | 'starved';
  lostMs: number;
  ofMs: number;
}

/** A later report replaces an earlier one. `jobHealth` covers the time since the last attempt ended. */
export type HealthFrame =
  { type: 'health'; id: string; attempt: number; report: HealthReport } | { type: 'jobHealth'; report: HealthReport };
