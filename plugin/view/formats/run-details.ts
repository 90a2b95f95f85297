/** What a kept run knows beyond its `RunRecord`, as JSON. Every text has been redacted, and is plain. */
import type { EventLog } from '../../../docker/protocol/events.ts';
import type { RecordedPhase } from './run-record.ts';

export const RUN_DETAILS_VERSION = 1;

export interface RunDetails {
  v: typeof RUN_DETAILS_VERSION;
  /** Every step in order, for a test that nests them. The record has only the outermost. */
  steps?: DetailedStep[];
  log?: KeptLog;
  /** How the run differs from the last good ones, the most telling first. */
  changes?: string[];
  /** The `at` of the run that the last good picture comes from. */
  lastGoodAt?: number;
  /** When the trace was recorded, if that was in an earlier run of the incident. */
  traceAt?: number;
}

export interface DetailedStep extends RecordedPhase {
  /** Absent for a step that is inside no other. */
  depth?: number;
}

export type KeptLog = Pick<EventLog, 'requests' | 'errors' | 'dialogs' | 'omitted' | 'failure'>;
