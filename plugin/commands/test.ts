/** `pandora_playwright test`: a run for people. It remembers nothing and tells Pandora nothing. */
import { basename } from 'node:path';
import { hasPassed } from '../../runner/harvest/run-result.ts';
import { Door } from '../../runner/text/door.ts';
import { EXIT, type ExitCode } from '../exit-code.ts';
import { runAndShow } from '../loop/run-and-show.ts';
import { print } from '../output.ts';
import { type RunContext, tracer } from '../run/context.ts';
import { findHostPlaywright } from '../run/host-playwright.ts';
import { parentLimitMs, processDeadline } from '../run/time-limit.ts';
import { StateStore } from '../state/store.ts';
import { readTask } from '../task/task.ts';
import { projectContext, projectSettings } from './project-options.ts';
import { taskFiles } from './task-options.ts';
import { testArgs } from './test-args.ts';

export async function run(argv: readonly string[]): Promise<ExitCode> {
  const args = testArgs(argv);
  const files = taskFiles(args, `test ${basename(args.path)} ${process.pid}`, args.path);
  const task = await readTask({ ...files, flags: projectSettings(args) });
  const door = new Door(task.secrets);
  const context: RunContext = {
    deadline: processDeadline(task.settings.run_timeout, parentLimitMs()),
    door,
    trace: tracer(args.verbose === true, door),
    state: new StateStore(),
    host: args.container ? undefined : findHostPlaywright(args.path),
    allowOnly: true,
    args: args.playwright,
    announce: (line) => print(`${door.line(line)}\n`),
    ...projectContext(args),
  };
  const result = await runAndShow(task, context, args);
  const allWell = !result.fault && result.tests.every((test) => hasPassed(test) || test.verdict === 'skipped');
  return allWell ? EXIT.ok : EXIT.failed;
}
