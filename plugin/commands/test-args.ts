import type { ArgumentsCamelCase, InferredOptionTypes } from 'yargs';
import { UsageError } from '../exit-code.ts';
import { commandLine, parse } from './command-line.ts';
import { PROJECT_OPTIONS } from './project-options.ts';
import { TASK_OPTIONS } from './task-options.ts';

const USAGE = `$0 test PATH [options] [-- playwright arguments]

Runs a test file or a project folder, and shows what Pandora would get.`;

const VALUE = { type: 'string', requiresArg: true } as const;

const OPTIONS = {
  ...TASK_OPTIONS,
  ...PROJECT_OPTIONS,
  container: { type: 'boolean', default: true, describe: "--no-container uses this machine's Playwright and Chromium" },
  output: { ...VALUE, default: 'playwright-results', describe: "The folder for the latest run's evidence" },
  report: { type: 'string', describe: 'Also write the page of the run to this .html file or folder' },
  keep: { type: 'boolean', describe: 'Keep the traces and videos of passing tests too' },
} as const;

export type TestArgs = ArgumentsCamelCase<InferredOptionTypes<typeof OPTIONS>> & {
  path: string;
  /** What follows `--`. */
  playwright: string[];
};

export function testArgs(argv: readonly string[]): TestArgs {
  const args = parse(commandLine(USAGE).options(OPTIONS).strict(false).strictOptions(), argv);
  const [path, ...extra] = args._.map(String);
  if (!path || extra.length > 0) throw new UsageError('Give one test file or project folder.');
  if (args.output.trim() === '') throw new UsageError('--output is empty.');
  return { ...args, path, playwright: ((args['--'] ?? []) as unknown[]).map(String) } as TestArgs;
}
