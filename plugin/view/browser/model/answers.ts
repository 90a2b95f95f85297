/** What the PHP layer answers. Times are epoch milliseconds, and all text is plain. */
import type { KEPT_FILES } from '../../formats/kept-runs.ts';
import type { Period } from '../../formats/periods.ts';
import type { RunVerdict } from '../../formats/run-record.ts';
import type { Histogram, Stretch } from '../../formats/timeline-file.ts';

export interface Agent {
  id: number;
  name: string;
  alias: string;
  groupId: number;
  group: string;
  /** In seconds. */
  interval: number;
  disabled: boolean;
  modules: Module[];
  /** These two have what may touch the period that was asked for, or else the time since its last run. */
  downtimes: Downtime[];
  pauses: Pause[];
}

/** `start` and `stop` are times of day, as `HH:MM:SS`, or else cron expressions. Sunday is day 0 of the week. */
export type Downtime = { name: string } & (
  | ({ kind: 'once' } & Period)
  | ({ start: string; stop: string; zone: string } & (
      | { kind: 'weekly'; weekdays: number[] }
      | { kind: 'monthly'; days: [first: number, last: number] }
      | { kind: 'cron' }
    ))
);

/** A time in which the task did not run: someone had paused it, or had left its wizard before the end. */
export interface Pause {
  state: 'paused' | 'suspended';
  from: number;
  /** Null while it lasts. */
  to: number | null;
}

/** The list of all transactions has three modules of each, with no optional key, and a record without its details. */
export interface Module {
  id: number;
  /** The start of its marker, such as `wux:phase_time`. */
  kind: string;
  value: string;
  status: number;
  /** When it last got a value. */
  at: number;
  /** When its status last changed. */
  changed: number;
  /** A phase's number. */
  index?: number;
  name?: string;
  description?: string;
  unit?: string;
}

export const MODULE_STATUS = { normal: 0, critical: 1, warning: 2, unknown: 3 } as const;

export type Sample = [moduleId: number, at: number, value: number];

export type KeptFile = keyof typeof KEPT_FILES;

export interface Listing {
  now: number;
  agents: Agent[];
}

/** A transaction's past. An answer to a request with `after` has only the runs that were stored from then on. */
interface StoredHistory {
  agent: Agent;
  /** From before the oldest record. */
  samples: Sample[];
  stretches: Stretch[];
  /** The `after` of the next request. It is 0 if there are no records. */
  cursor: number;
}

type Optional = number | null;

/** Over more than two days, it has no head or sample of a run that is in `stretches`. */
export interface Summary extends StoredHistory {
  heads: [at: number, verdict: RunVerdict, ms: Optional, since: Optional, until: Optional, interval: Optional][];
  /** Of the days that lie mostly in the period. */
  histograms: Histogram[];
}

export interface Details extends StoredHistory {
  now: number;
  records: string[];
  /** One record for each hour of the week before a shorter range, by which to tell a trend. */
  earlier: string[];
  kept: { record: string; files: KeptFile[] }[];
  mayManage: boolean;
  /** False for a user who may only read reports. */
  mayOpenAgent: boolean;
  /** Null if the user may not manage it, or it is not known. */
  task: Task | null;
}

export interface Task {
  id: number;
  name: string;
  state: 'idle' | 'queued' | 'running' | 'stopped';
}
