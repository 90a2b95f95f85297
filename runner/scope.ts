import type { Redactor } from '../docker/protocol/redactor/redactor.ts';
import type { Deadline } from './deadline.ts';

/** What every stage of one run shares: its clock, and its ways of saying things. */
export interface Scope {
  deadline: Deadline;
  redactor: Redactor;
  trace: Trace;
  /** Tells someone who is waiting of a long step that is not a test. */
  announce?: (line: string) => void;
}

/** Receives one line of the `-v` trace. Whoever supplies it adds the time and masks secrets. */
export type Trace = (line: string) => void;

/** Locations work side by side, so each line names its location. */
export function traceAt(location: string | undefined, trace: Trace): Trace {
  return location ? (line) => trace(`[${location}] ${line}`) : trace;
}
