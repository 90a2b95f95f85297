/**
 * Finds the variables that a project reads and the task does not set. Needs Node to look on the prototype of
 * `process.env` for a name that the environment lacks. Each of Playwright's processes notes them in one file.
 */
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Location, UnsetVariable } from '../../protocol/failure.ts';
import { JOB } from '../../protocol/job-spec.ts';
import { jobDir } from '../job-dir.ts';
import { expectsUnset, interpolates, sourceOf } from '../test-source.ts';
import { callingFile, isProjectFile } from './callers.ts';
import { onCall } from './calls.ts';
import { noteAtEnd } from './test-body.ts';
import { onWorkerEvent } from './worker-events.ts';

const MAX_READS = 100;
const NAME = /^\w{1,100}$/;

/** The calls that hand a test's own text to the site. */
const SENDS_TEXT =
  /^(?:fill|type|keyboardType|keyboardInsertText|goto|fetch|setExtraHTTPHeaders|newContext|newRequest)$/;

const file = (): string => join(jobDir(), JOB.out, 'unset-variables.txt');

/** As `NAME FILE`: those of this process, and those since the running test began. */
const reads = { all: new Set<string>(), ofTest: new Set<string>() };

/** Call it before any of the project's code is loaded. It costs a variable that is set nothing. */
export function watchUnsetVariables(): void {
  const get = (target: object, name: string | symbol, receiver: unknown): unknown => {
    if (typeof name === 'string' && !(name in target) && NAME.test(name)) noteRead(name, callingFile(get));
    return Reflect.get(target, name, receiver);
  };
  Object.setPrototypeOf(process.env, new Proxy({}, { get }));
}

function noteRead(name: string, reader: string): void {
  const read = `${name} ${reader}`;
  if (!isProjectFile(reader) || reads.all.size >= MAX_READS) return;
  reads.ofTest.add(read);
  try {
    if (!reads.all.has(read)) appendFileSync(file(), `${read}\n`);
    reads.all.add(read);
  } catch {
    // A full disk must not fail the test from here.
  }
}

/** In a worker: notes of each failed test whether it used the word "undefined", as an unset variable in a text gives. */
export function watchForUndefined(): void {
  let sent = false;
  onWorkerEvent('testBegin', () => {
    reads.ofTest.clear();
    sent = false;
  });
  onCall(({ method, params }, proceed) => {
    if (!sent && reads.all.size > 0 && SENDS_TEXT.test(method)) sent = hasUndefined(params);
    return proceed();
  });
  noteAtEnd((error) => {
    if (error === undefined) return {};
    const needed = [...reads.ofTest].map(parsed).filter(({ name, source }) => !expectsUnset(source, name));
    const inText = needed.some(({ name, source }) => interpolates(source, name));
    return sent || inText ? { usedUndefined: needed.map(({ name }) => name) } : {};
  });
}

function hasUndefined(value: unknown): boolean {
  if (typeof value === 'string') return /\bundefined\b/.test(value);
  return typeof value === 'object' && !ArrayBuffer.isView(value) && Object.values(value ?? {}).some(hasUndefined);
}

/** The unset variables that the job's files have read so far, as they bear on an error at `location`. */
export function unsetVariables(location: Location | undefined): UnsetVariable[] {
  const own = location ? sourceOf(location.file) : '';
  // A read from a copy of the environment shows only in the source.
  const copied = [...own.matchAll(/(?<!process\.)\benv\.([A-Z]\w+)/g)].map(([, name = '']) => ({ name, source: own }));
  const found = [...sourceOf(file()).split('\n', MAX_READS).filter(Boolean).map(parsed), ...copied];
  const unset = new Map(
    found.flatMap(({ name, source }) => (NAME.test(name) && !(name in process.env) ? [[name, source]] : [])),
  );
  const words = new Set(own.split('\n')[(location?.line ?? 0) - 1]?.match(/\w+/g));
  return [...unset].slice(0, MAX_READS).map(([name, source]) => ({
    name,
    optional: expectsUnset(source, name) || undefined,
    onLine: words.has(name) || undefined,
    forBaseUrl:
      new RegExp(`baseURL.*\\b${name}\\b`).test(source) || (/URL/.test(name) && /baseURL/.test(source)) || undefined,
  }));
}

function parsed(read: string): { name: string; source: string } {
  const [name = ''] = read.split(' ', 1);
  return { name, source: sourceOf(read.slice(name.length + 1)) };
}
