/** A worker's way to the task's secrets. The code that hides them is large, so it is loaded only for a task that has some. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as Library from '../programs/concealer.ts';
import type { EventLog } from '../protocol/events.ts';
import { JOB } from '../protocol/job-spec.ts';
import { withoutTokens } from './tokens.ts';

/** In a job's folder: an empty file, named by its hash, for each picture whose secrets were covered. */
const COVERED = join(JOB.out, 'covered');

let secrets: string[] = [];
let loaded: Library.Concealer | undefined;

/** Called before any test code can change the variables. */
export function noteSecrets(names: readonly string[] = []): void {
  secrets = names.flatMap((name) => process.env[name] || []);
}

/** Undefined for a task with no secret. */
export function concealer(): Library.Concealer | undefined {
  if (secrets.length > 0)
    loaded ??= new (require(join(__dirname, 'concealer.cjs')) as typeof Library).Concealer(secrets);
  return loaded;
}

/** What a site or a page wrote, in a part of an event log. Its addresses have no query, and the runner masks the rest. */
export function withoutSecrets(changes: Partial<EventLog>): Partial<EventLog> {
  const mask = (text: string): string => withoutTokens(concealer()?.redactor.masked(text) ?? text);
  const { requests, errors, dialogs } = changes;
  return {
    ...changes,
    requests: requests?.map((request) => (request.body ? { ...request, body: mask(request.body) } : request)),
    errors: errors?.map((error) => ({ ...error, text: mask(error.text) })),
    dialogs: dialogs?.map((dialog) => ({ ...dialog, message: mask(dialog.message) })),
  };
}

export function markCovered(dir: string, picture: Buffer): void {
  mkdirSync(join(dir, COVERED), { recursive: true });
  writeFileSync(markOf(dir, picture), '');
}

/** False for a picture that the test took itself, or that Playwright took past our hook. */
export function wasCovered(dir: string, path: string): boolean {
  try {
    return /\/test-(?:failed|finished)-\d+\.png$/.test(path) && existsSync(markOf(dir, readFileSync(path)));
  } catch {
    return false;
  }
}

function markOf(dir: string, picture: Buffer): string {
  return join(dir, COVERED, createHash('sha256').update(picture).digest('hex'));
}
