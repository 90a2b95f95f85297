/** Needs a worker to tell Playwright's main process of each event through `process.send`, as `{ params: { method } }`. */
import type { Location } from '../../protocol/failure.ts';
import type { Status } from '../../protocol/frames.ts';
import { reportHook } from './worker-frames.ts';

/** The events that we listen to, each with the part of its parameters that we use. */
interface WorkerEvents {
  testBegin: { testId: string; startWallTime: number };
  testEnd: {
    testId: string;
    status: Status;
    duration: number;
    errors?: { message?: string }[];
  };
  attach: { name: string; path?: string };
  stepBegin: {
    stepId: string;
    parentStepId?: string;
    title: string;
    category: string;
    wallTime: number;
    location?: Location;
  };
  stepEnd: { stepId: string; wallTime: number; error?: { message?: string } };
}

type Message = { params?: { method?: string; params?: unknown } } | undefined;

const listeners = new Map<string | undefined, ((params: never) => void)[]>();

/** Sees, and may amend, what a worker is about to tell Playwright's main process. Elsewhere it does nothing. */
export function onWorkerEvent<E extends keyof WorkerEvents>(
  event: E,
  listener: (params: WorkerEvents[E]) => void,
): void {
  if (listeners.size === 0) intercept();
  listeners.set(event, [...(listeners.get(event) ?? []), listener]);
}

function intercept(): void {
  const send = process.send?.bind(process) as ((message: unknown, ...rest: unknown[]) => boolean) | undefined;
  if (!send) return;
  process.send = (message: Message, ...rest: unknown[]) => {
    if (message?.params?.method === 'testBegin') reportHook('workerEvents', true);
    for (const listener of listeners.get(message?.params?.method) ?? []) listener(message?.params?.params as never);
    return send(message, ...rest);
  };
}
