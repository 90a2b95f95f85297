/** Playwright's errors as bounded facts. */
import { readdirSync } from 'node:fs';
import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestError } from '@playwright/test/reporter';
import { clip } from '../protocol/clip.ts';
import type { Failure, Location, ReportedError } from '../protocol/failure.ts';
import { detailsOf, readable } from './internals/call-log.ts';
import { errorKindOf, isAboutSession, isRelativeAddress, wantedBrowser } from './internals/error-kinds.ts';
import { failureCause } from './internals/messages.ts';
import { unsetVariables } from './internals/unset-variables.ts';

const ERROR_LENGTH = 16_000;
const SCANNED_LENGTH = 200_000;

/** Taken once: test code may change the working directory. */
export const START_DIR = process.cwd();

/** Leaves out the stack and the source excerpt: lines near a failure hold passwords as often as not. */
export function reportedError(error: TestError): ReportedError {
  const text = textOf(error);
  const reported: ReportedError = {
    message: clip(readable(text), ERROR_LENGTH),
    // An error from inside the page has a place in no file.
    location: error.location?.file.startsWith('/') ? reportedLocation(error.location) : undefined,
    kind: errorKindOf(text),
  };
  if (reported.kind === 'browser-missing') return { ...reported, browser: browserOf(text) };
  if (reported.kind === 'missing-file') return { ...reported, lacksSession: isAboutSession(text) || undefined };
  return { ...reported, needsBaseUrl: isRelativeAddress(text) || undefined };
}

/** An attempt's first error also says which variables were unset. */
export function reportedErrors(errors: readonly TestError[]): ReportedError[] {
  return errors.map((error, index) => ({
    ...reportedError(error),
    unset: index === 0 ? unsetVariables(error.location) : undefined,
  }));
}

export function reportedLocation({ file, line }: Location): Location {
  return { file: relative(START_DIR, file), line };
}

/** After "Test timeout exceeded" comes the call that was interrupted, which says what the test was waiting for. */
export function failureOf(errors: readonly TestError[], timedOut: boolean, timeoutMs: number): Failure {
  const messages = errors.slice(0, 2).map(textOf);
  const details = detailsOf((timedOut ? messages[1] : undefined) ?? messages[0] ?? '');
  const cause = failureCause(
    messages.map((message) => ({ message })),
    timedOut,
  );
  return { ...details, cause, waitedMs: timedOut ? timeoutMs : details.waitedMs };
}

function textOf({ message, value, cause }: TestError): string {
  // Node's fetch says only "fetch failed", and leaves the reason to the cause.
  const causedBy = cause?.message ? `\nCaused by: ${cause.message}` : '';
  const text = clip(message || value || '', SCANNED_LENGTH) + causedBy;
  return stripVTControlCharacters(text).replaceAll(`${START_DIR}/`, '');
}

function browserOf(text: string): ReportedError['browser'] {
  const wanted = wantedBrowser(text);
  if (!wanted) return undefined;
  const { folder, ...browser } = wanted;
  try {
    return { ...browser, installed: readdirSync(folder).slice(0, 50) };
  } catch {
    return { ...browser, installed: [] };
  }
}
