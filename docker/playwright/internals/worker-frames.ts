/**
 * How a worker's frames reach the reporter. Needs a worker to be a child of Playwright's main process, with Node's IPC
 * channel between them. That channel keeps our frames in order with Playwright's own events, and needs no disk.
 */
import { ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import type { EventsFrame } from '../../protocol/events.ts';
import type { SnapshotFrame } from '../../protocol/evidence.ts';
import type { Location, WorkerNotes } from '../../protocol/failure.ts';
import type { Hook, HookFrame } from '../../protocol/hooks.ts';

/** A test can send these too. It can then fool only itself, since none of them ends or changes the job. */
export type WorkerFrame =
  | EventsFrame
  | SnapshotFrame
  | HookFrame
  | DueFrame
  | { type: 'notes'; id: string; notes: WorkerNotes }
  /** An error that nobody caught, from work that the test `id` left running when it ended. */
  | { type: 'stray'; id: string; message: string; location?: Location };

/** The timeout of the running test, hook or fixture is due in `inMs`. */
export interface DueFrame {
  type: 'due';
  id: string;
  pid: number;
  inMs: number;
  timeoutMs: number;
}

const METHOD = 'pandora';

const reportedHooks = new Set<string>();

export function sendToReporter(frame: WorkerFrame): void {
  // With a callback, a closed channel raises no error in the test's process.
  process.send?.({ method: METHOD, frame }, () => {});
}

/** Says whether a hook works. One report of failure outweighs any number of successes. */
export function reportHook(hook: Hook, held: boolean): void {
  if (!reportedHooks.has(`${hook} ${held}`)) sendToReporter({ type: 'hook', hook, held });
  reportedHooks.add(`${hook} ${held}`);
}

/** In Playwright's main process: hands each frame of a worker to `listener`. Returns what stops that. */
export function onWorkerFrame(listener: (frame: WorkerFrame) => void): () => void {
  ChildProcess.prototype.emit = function (this: ChildProcess, event: string | symbol, ...args: unknown[]): boolean {
    const message = (event === 'message' ? args[0] : undefined) as { method?: string; frame?: WorkerFrame } | undefined;
    if (message?.method !== METHOD) return EventEmitter.prototype.emit.call(this, event, ...args);
    if (message.frame) listener(message.frame);
    return true;
  };
  return () => Reflect.deleteProperty(ChildProcess.prototype, 'emit');
}
