/** Playwright's errors as bounded facts. */
import { readdirSync } from 'node:fs';
import { relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestError } from '@playwright/test/reporter';
import { clip } from '../protocol/clip.ts';
import type { Failure, Location, ReportedError } from '../protocol/failure.ts';
import { detailsOf, readable } from './internals/call-log.ts';
import { errorKindOf, isRelativeAddress, wantedBrowser } from './internals/error-kinds.ts';
import { failureCause } from './internals/messages.ts';
import { unsetVariables } from './unset-variables.ts';

const ERROR_LENGTH = 16_000;
const MAX_VARIABLES = 5;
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
  const unset = error.location ? blamedVariables(text, reported, error.location) : {};
  return { ...reported, needsBaseUrl: isRelativeAddress(text) || undefined, ...unset };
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

/** A variable that is merely unset proves nothing: the error must point to it. */
function blamedVariables(text: string, { kind }: ReportedError, location: Location): Partial<ReportedError> {
  const [first = ''] = text.split('\n');
  const askedNowhere = /\/\/undefined\b/.test(first);
  const isPlain = !kind && failureCause([{ message: text }], false) === 'script';
  if (kind !== 'argument' && !askedNowhere && !isPlain) return {};

  const unset = unsetVariables(location);
  const names = (some: typeof unset): string[] => some.slice(0, MAX_VARIABLES).map(({ name }) => name);
  const gotNothing = /undefined|invalid URL/i.test(isPlain ? first : text);
  const shown = unset.filter(({ name, here }) => (here && gotNothing) || first.split(/\W+/).includes(name));
  if (shown.length > 0) return { kind: 'mistake', unset: names(shown) };
  // The value may have come by way of a constant, or from the site.
  const mayBe = unset.length > 0 && !isPlain && text.includes('undefined');
  return mayBe ? { kind: 'argument', unset: names(unset) } : {};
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
