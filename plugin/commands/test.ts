/** `pandora_playwright test`: a run for people. It remembers nothing and tells Pandora nothing. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { hasPassed, type TestOutcome } from '../../runner/harvest/run-result.ts';
import { Door } from '../../runner/text/door.ts';
import { md5 } from '../agents/identity.ts';
import { EXIT, type ExitCode, UsageError } from '../exit-code.ts';
import { tracer } from '../run/context.ts';
import { findHostPlaywright } from '../run/host-playwright.ts';
import { measure } from '../run/measure.ts';
import { parentLimitMs, processDeadline } from '../run/time-limit.ts';
import { StateStore } from '../state/store.ts';
import { readTask } from '../task/task.ts';
import { progress } from '../terminal/progress.ts';
import { showRun } from '../terminal/show-run.ts';
import { terminalStyle } from '../terminal/style.ts';
import { commandLine, parse } from './command-line.ts';
import { TASK_OPTIONS, taskFiles } from './task-options.ts';

const OPTIONS = {
  ...TASK_OPTIONS,
  container: { type: 'boolean', default: true, describe: "--no-container uses this machine's Playwright and Chromium" },
  output: { type: 'string', requiresArg: true, default: 'playwright-results', describe: 'Where the evidence goes' },
} as const;

export async function run(argv: readonly string[]): Promise<ExitCode> {
  const usage = '$0 test PATH [options] [-- playwright arguments]\n\nRuns a test and shows what Pandora would get.';
  const args = parse(commandLine(usage).options(OPTIONS).strict(false).strictOptions(), argv);
  const [path, ...extra] = args._.map(String);
  if (!path || extra.length > 0) throw new UsageError('Give one test file or project folder.');

  const task = await readTask(taskFiles(args, `test ${basename(path)} ${process.pid}`, path));
  const door = new Door(task.secrets);
  const style = terminalStyle();
  const result = await measure(task, {
    deadline: processDeadline(task.settings.run_timeout, parentLimitMs()),
    door,
    trace: tracer(args.verbose === true, door),
    state: new StateStore(),
    host: args.container ? undefined : findHostPlaywright(path),
    allowOnly: true,
    args: ((args['--'] ?? []) as unknown[]).map(String),
    observe: progress(door, style),
  });
  showRun(result, task, { door, style, filesOf: (test) => saveScreenshot(test, args.output) });
  const allWell = !result.fault && result.tests.every((test) => hasPassed(test) || test.verdict === 'skipped');
  return allWell ? EXIT.ok : EXIT.failed;
}

function saveScreenshot({ screenshot, title, identity }: TestOutcome, dir: string): [string, string][] {
  const [, type, base64] = /^data:image\/(\w+);base64,(.*)$/.exec(screenshot ?? '') ?? [];
  if (!base64) return [];
  const path = resolve(dir, `${title.replace(/[^\w]+/g, '-').slice(0, 60)}-${md5(identity).slice(0, 6)}.${type}`);
  mkdirSync(dir, { recursive: true });
  writeFileSync(path, base64, 'base64');
  return [['Screenshot', path]];
}
