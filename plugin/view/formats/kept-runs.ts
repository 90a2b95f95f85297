/**
 * The run store. Each kept run of a transaction is a folder in `<debug root>/.incidents/<task md5>/`, named
 * `<agent name>-<since>-<at>`, followed for a pass by what it is kept as. A folder appears whole and never changes,
 * except that the console may empty it. The listing is the only index, and each JSON file has its own version.
 */
import type { RunRecord } from './run-record.ts';

/** It has this name since it first held only failures. */
export const STORE_FOLDER = '.incidents';

/** The run's `RunRecord`, which Pandora's database keeps for a shorter time. */
export const KEPT_RECORD_FILE = 'record.json';

/** Any of them may be missing. `details` is a `RunDetails`, and `last-good` may also be a `.png`. */
export const KEPT_FILES = {
  details: 'details.json',
  screenshot: 'screenshot.png',
  'last-good': 'last-good.jpg',
  'error-context': 'error-context.md',
  trace: 'trace.zip',
  video: 'video.webm',
} as const;

export const KEPT_DAYS = 30;
export const MAX_KEPT_INCIDENTS = 100;
export const MAX_KEPT_MB = 1024;

/** For all the passes that are kept of one transaction. With its baseline and timeline, it then stays under 2 MB. */
export const MAX_PASSES_BYTES = 1_600_000;

/** The failures of one incident share `agent` and `since`. */
export interface KeptRun extends Pick<RunRecord, 'since' | 'at'> {
  agent: string;
  /** Absent for a failure. A `pictured` pass has its steps' pictures, and ends in a hash of its location. */
  pass?: 'passed' | 'warned' | `pictured-${string}`;
}

export function keptRunFolder({ agent, since, at, pass }: KeptRun): string {
  return `${agent}-${since}-${at}${pass ? `-${pass}` : ''}`;
}

export function parseKeptRunFolder(name: string): KeptRun | undefined {
  const [, agent, since, at, pass] = /^(a[0-9a-f]{32})-(\d+)-(\d+)(?:-(passed|warned|pictured-\w+))?$/.exec(name) ?? [];
  return agent ? { agent, since: Number(since), at: Number(at), pass: pass as KeptRun['pass'] } : undefined;
}
