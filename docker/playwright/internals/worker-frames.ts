/**
 * How a worker's frames reach the reporter. Needs a worker to be a child of Playwright's main process, with Node's IPC
 * channel between them. That channel keeps our frames in order with Playwright's own events, and needs no disk.
 */
import { ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import type { EventsFrame } from '../../protocol/events.ts';

export type WorkerFrame = EventsFrame;

/** A test can send these too, so no frame by which it could end or change the job is among them. */
const TYPES: unknown[] = ['events'] satisfies WorkerFrame['type'][];

const METHOD = 'pandora';

export function sendToReporter(frame: WorkerFrame): void {
  // With a callback, a closed channel raises no error in the test's process.
  process.send?.({ method: METHOD, frame }, () => {});
}

/** In Playwright's main process: hands each frame of a worker to `listener`. Returns what stops that. */
export function onWorkerFrame(listener: (frame: WorkerFrame) => void): () => void {
  ChildProcess.prototype.emit = function (this: ChildProcess, event: string | symbol, ...args: unknown[]): boolean {
    const message = (event === 'message' ? args[0] : undefined) as { method?: string; frame?: WorkerFrame } | undefined;
    if (message?.method !== METHOD) return EventEmitter.prototype.emit.call(this, event, ...args);
    if (message.frame && TYPES.includes(message.frame.type)) listener(message.frame);
    return true;
  };
  return () => Reflect.deleteProperty(ChildProcess.prototype, 'emit');
}
