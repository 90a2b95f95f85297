import { readSync, writeSync } from 'node:fs';
import type { Frame } from '../protocol/frames.ts';

/** The descriptor on which Playwright's main process talks to the job's program. Its workers do not inherit it. */
export const EVENTS_FD = 3;

/** Where the launcher waits for its arguments. Not stdin, which turns non-blocking once any module touches it. */
export const ARGS_FD = 4;

/** The launcher's exit code when there is no Playwright to launch, as a shell's for a missing command. */
export const NO_PLAYWRIGHT_EXIT_CODE = 127;

/** What the launcher sends instead of exiting: these processes are ready for another run. */
export interface Renewed {
  type: 'renewed';
  main: number;
  worker: number;
}

/** Waits for a line of JSON. The process ends when the job's program has. */
export function nextArguments(): string[] {
  let line = Buffer.alloc(0);
  const chunk = Buffer.alloc(65_536);
  while (!line.includes('\n')) {
    const bytes = readSync(ARGS_FD, chunk);
    if (bytes === 0) process.exit(0);
    line = Buffer.concat([line, chunk.subarray(0, bytes)]);
  }
  return JSON.parse(line.toString()) as string[];
}

/** Synchronous, so that what happened before a hang or a kill is already out. */
export function emit(frame: Frame | Renewed): void {
  const bytes = Buffer.from(`${JSON.stringify(frame)}\n`);
  for (let written = 0; written < bytes.length; ) written += writeSync(EVENTS_FD, bytes, written);
}
