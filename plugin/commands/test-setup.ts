/** Turns the flags of `test` into one run. `--watch` does so anew for each. */

import { basename } from 'node:path';
import { findHostPlaywright } from '../../runner/backends/host/host-playwright.ts';
import { Deadline } from '../../runner/deadline.ts';
import type { ManualRun } from '../loop/manual-run.ts';
import { print } from '../print.ts';
import { readTask, type Task } from '../task/task.ts';
import { projectFlags, projectSettings, projectVariables } from './project-options.ts';
import { scopeFor } from './scope.ts';
import { taskFiles } from './task-options.ts';
import type { TestArgs } from './test-args.ts';

/** The container of a `--watch` that was killed outright removes itself after this long. */
const WATCH_IDLE_MS = 30 * 60_000;

/** `path` is the test file or the project folder. */
export function taskFor(args: TestArgs, path: string): Promise<Task> {
  const files = taskFiles(args, `test ${args.role ?? basename(args.path)} ${process.pid}`, path);
  // Only --watch keeps a container, whatever the task says.
  const kept = { keep_warm: false, reuse_browser: args.watch === true };
  return readTask({ ...files, flags: [...projectSettings(args), ...Object.entries(kept)] });
}

/** The run ends early once `cut` aborts, with what cut it as the reason. */
export function manualRunFor(args: TestArgs, task: Task, cut?: AbortSignal): ManualRun {
  const deadline = new Deadline({ totalMs: task.settings.run_timeout * 1000 });
  const interrupt = (): void => deadline.interrupt(String(cut?.reason));
  if (cut?.aborted) interrupt();
  cut?.addEventListener('abort', interrupt, { once: true });
  const scope = scopeFor(task, deadline, args.verbose);
  const host = args.container ? undefined : findHostPlaywright(args.path);
  return {
    task: { ...task, env: { ...task.env, ...projectVariables(args) } },
    flags: { ...projectFlags(args), allowOnly: !args.gate, args: args.playwright },
    backend: { urgent: true, host, idleMs: WATCH_IDLE_MS, editing: true },
    scope: { ...scope, announce: (line) => print(`${scope.redactor.line(line)}\n`) },
  };
}
