import type { EventLog } from '../../docker/protocol/events.ts';
import type { Failure, FailureCause } from '../../docker/protocol/failure.ts';
import type { GoodRuns } from './baseline.ts';
import type { PageState } from './outline.ts';
import type { Site } from './site.ts';

/** The kinds of evidence, the most telling first. */
export const RANKS = [
  /** The request that the failing call made or waited for, or the document that the page showed. */
  'direct',
  'failed',
  /** An answer that is no error, and yet not the usual one. */
  'different',
  'pending',
  'slow',
  'renamed',
  'third-party code',
  'uncaught',
  'third-party',
  'style',
  'shrunk',
  'issuer',
  'console',
  /** What the page says. */
  'message',
  'heading',
  /** It is listed among the changes, and is never given as the cause. */
  'minor',
  'context',
] as const;

export type Rank = (typeof RANKS)[number];

/** One way in which a run is not as it should be. */
export interface Finding {
  rank: Rank;
  /** A clause, such as `POST /api/cart answered 500`. */
  text: string;
  /** Equal for one cause, whichever test met it. */
  key: string;
  /** What `Failure cause` becomes if this is the cause. Absent if it stays as it is. */
  cause?: FailureCause;
  /** The start of a bad answer. */
  body?: string;
  /** It says what the symptom would, so that needs no mention. */
  isSymptom?: boolean;
  /** One that finds a renamed element. */
  locator?: string;
}

/** A failed attempt, and what it is compared with. Every text has been masked. */
export interface FailedAttempt {
  failure: Failure;
  /** The time of the whole test ran out, or that of the run. */
  timedOut: boolean;
  log: EventLog;
  /** When its first error arose, and the page that it was on. */
  atMs: number;
  page?: number;
  /** That page's accessibility tree. */
  snapshot?: PageState;
  site: Site;
  good: GoodRuns;
}

export function seconds(ms: number): string {
  return `${ms < 95 ? Math.max(1, Math.round(ms / 10)) / 100 : Math.round(ms / 100) / 10} s`;
}
