import type { Observer } from '../../../runner/harvest/observations.ts';
import { type Scope, type Trace, traceAt } from '../../../runner/scope.ts';
import type { Task } from '../../task/task.ts';

export function traceTask({ name, settings }: Task, { trace, deadline }: Scope): void {
  const { worker_mode, browser, docker_image, global_timeout } = settings;
  trace(
    `Task ${name}: worker=${worker_mode} browser=${browser} image=${docker_image} timeout=${global_timeout}s deadline=${deadline.totalMs / 1000}s`,
  );
}

/** Traces what happens inside the container, between the engine's requests. */
export function milestones(traceRun: Trace): Observer {
  return (frame, journal, location) => {
    const trace = traceAt(location, traceRun);
    const title = (id: string): string | undefined => journal.tests.get(id)?.planned.titles.join(' > ');
    if (frame.type === 'hello') trace(`Job started on Node ${frame.node}`);
    if (frame.type === 'plan') trace(`Tests listed by Playwright ${frame.playwright}: ${frame.total}`);
    if (frame.type === 'begin') trace(`Test began: ${title(frame.id)}`);
    if (frame.type === 'result') trace(`Test ended as ${frame.result.status}: ${title(frame.id)}`);
    if (frame.type === 'screenshot') trace(`Screenshot of ${frame.uri.length} bytes: ${title(frame.id)}`);
    if (frame.type === 'end') trace(`Job ended: ${frame.reason}`);
  };
}
