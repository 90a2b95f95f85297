import { readFileSync } from 'node:fs';
import type { ArgumentsCamelCase, InferredOptionTypes } from 'yargs';
import { UsageError } from '../exit-code.ts';
import { REPLY_BY } from '../outputs/hand-over/start.ts';
import { TENTACLE_OPTIONS } from '../outputs/tentacle/tentacle-options.ts';
import { TRIAL_ID } from '../view/formats/trial.ts';
import { commandLine, parse, VALUE } from './command-line.ts';
import { SELECTION_OPTIONS } from './project-options.ts';
import { TASK_OPTIONS } from './task-options.ts';

const USAGE = `Runs a Playwright test in Docker and reports it to Pandora FMS.

  $0 -c CONF -s TEST -t TASK [options]   monitor, as Pandora does
  $0 test PATH                           run a test or a project, for people
  $0 check -c CONF                       try each link to the browser
  $0 list | detect | audit DIR           read a project without running it

Each command has its own --help.`;

const OPTIONS = {
  ...TASK_OPTIONS,
  conf: { ...TASK_OPTIONS.conf, demandOption: true },
  test: { ...VALUE, alias: 's', demandOption: true, describe: 'The test file, or a project folder' },
  task: { ...VALUE, alias: 't', demandOption: true, describe: "The task's name, for its container and its state" },
  interval: { ...VALUE, alias: 'i', default: '300', describe: "The agents' interval, in seconds" },
  'cron-file': { ...VALUE, describe: "A file with the task's cron expression, if it has one" },
  group: { ...VALUE, alias: 'g', default: '0', describe: "The new agents' group: an id, or with -x a name" },
  spool: {
    ...VALUE,
    describe: "The data server's incoming folder. The run goes on in the background, and reports there",
  },
  'group-file': { ...VALUE, describe: "With --spool, a file with the group's name" },
  'trial-file': { ...VALUE, hidden: true },
  [REPLY_BY]: { ...VALUE, hidden: true },
  xml_mode: { type: 'boolean', alias: 'x', describe: 'Send agent XML over Tentacle instead of printing JSON' },
  temp: { ...VALUE, alias: 'T', default: '/tmp', describe: 'With -x, where undelivered XML waits' },
  ...SELECTION_OPTIONS,
  ...TENTACLE_OPTIONS,
} as const;

export type MonitorArgs = ArgumentsCamelCase<InferredOptionTypes<typeof OPTIONS>>;

export function monitorArgs(argv: readonly string[]): MonitorArgs {
  const [first] = argv;
  if (first && !first.startsWith('-')) throw new UsageError(`Unknown command ${first}.`);
  const args = parse(commandLine(USAGE).options(OPTIONS), argv) as MonitorArgs;
  const blank = (['conf', 'test', 'task'] as const).find((flag) => args[flag].trim() === '');
  if (blank) throw new UsageError(`--${blank} is empty.`);
  if (args.spool && args.xml_mode) throw new UsageError('--spool and -x cannot be used together.');
  // Every task of the console names that file, in which Pandora leaves the macro's own name if the task lacks it.
  return args.trialFile && !TRIAL_ID.test(readFileSync(args.trialFile, 'utf8'))
    ? { ...args, trialFile: undefined }
    : args;
}
