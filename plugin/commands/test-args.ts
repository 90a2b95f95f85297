import { resolve } from 'node:path';
import type { ArgumentsCamelCase, InferredOptionTypes } from 'yargs';
import { isWithin } from '../../runner/analysis/source/source-tree.ts';
import { UsageError } from '../exit-code.ts';
import { checkPlaywrightArgs, firstFilter } from '../loop/playwright-args.ts';
import { commandLine, parse, VALUE } from './command-line.ts';
import { PROJECT_OPTIONS } from './project-options.ts';
import { TASK_OPTIONS } from './task-options.ts';

const USAGE = `$0 test PATH [options] [-- playwright arguments]

Runs a test file or a project folder, and shows what Pandora would get.`;

const OPTIONS = {
  ...TASK_OPTIONS,
  ...PROJECT_OPTIONS,
  container: { type: 'boolean', default: true, describe: "--no-container uses this machine's Playwright and Chromium" },
  output: { ...VALUE, default: 'playwright-results', describe: "The folder for the latest run's evidence" },
  report: { type: 'string', describe: 'Also write the page of the run to this .html file or folder' },
  keep: { type: 'boolean', describe: 'Keep the traces and videos of passing tests too' },
  watch: { type: 'boolean', describe: 'Run again on each save, in a kept container' },
  // Node reads --env-file from any command line before we start, and exits if the file is missing. It leaves --dotenv.
  'env-file': { ...VALUE, alias: 'dotenv', describe: 'A .env file with variables for the tests' },
  role: { ...VALUE, describe: "Run roles/NAME/files/playwright of PATH or this folder, with its last deploy's .env" },
  gate: { type: 'boolean', describe: 'Pass only if the whole suite runs and passes in a fresh container' },
  deploy: { ...VALUE, describe: 'With --gate, a shell command to run first' },
  personas: { type: 'boolean', describe: 'Demand "<persona>: <flow>" titles, and skips only by the named variables' },
} as const;

export type TestArgs = ArgumentsCamelCase<InferredOptionTypes<typeof OPTIONS>> & {
  path: string;
  /** What follows `--`. */
  playwright: string[];
};

export function testArgs(argv: readonly string[]): TestArgs {
  const args = parse(commandLine(USAGE).options(OPTIONS).strict(false).strictOptions(), argv);
  const [path = args.role === undefined ? undefined : '.', ...extra] = args._.map(String);
  if (!path || extra.length > 0) throw new UsageError('Give one test file or project folder.');
  const all = { ...args, path, playwright: ((args['--'] ?? []) as unknown[]).map(String) } as TestArgs;

  const blank = (['output', 'env-file', 'deploy'] as const).find((flag) => all[flag]?.trim() === '');
  if (blank) throw new UsageError(`--${blank} is empty.`);
  if (isWithin(resolve(all.output), resolve(path)))
    throw new UsageError('--output is emptied by each run, so it cannot hold the tests.');
  checkPlaywrightArgs(all.playwright);
  if (all.gate) checkGate(all);
  else if (all.deploy !== undefined) throw new UsageError('--deploy needs --gate.');
  return all;
}

function checkGate(args: TestArgs): void {
  if (args.watch || !args.container)
    throw new UsageError(
      `--gate runs once, in a fresh container: take ${args.watch ? '--watch' : '--no-container'} out.`,
    );
  const filter = args.file ? '--file' : args['project-dir'] ? '--project-dir' : firstFilter(args.playwright);
  if (filter !== undefined) throw new UsageError(`--gate runs the whole suite: take ${filter} out.`);
}
