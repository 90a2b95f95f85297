import type { InferredOptionTypes } from 'yargs';
import { DEFAULT_ROOTS } from '../task/roots.ts';
import type { TaskFiles } from '../task/task.ts';
import { VALUE, VALUES } from './command-line.ts';

/** The flags of every command that reads a task. */
export const TASK_OPTIONS = {
  conf: { ...VALUE, alias: 'c', describe: 'The task JSON' },
  field: { ...VALUES, describe: 'KEY=FILE: one setting, read from a file' },
  verbose: { type: 'boolean', alias: 'v', describe: 'Trace each step on stderr' },
  'projects-root': { ...VALUE, default: DEFAULT_ROOTS.projects, describe: 'Where a task may name a project' },
  'keys-root': { ...VALUE, default: DEFAULT_ROOTS.keys, describe: 'Where a task may name an SSH key' },
  'debug-root': { ...VALUE, default: DEFAULT_ROOTS.debug, describe: 'Where a task may name a debug folder' },
} as const;

type TaskArgs = InferredOptionTypes<typeof TASK_OPTIONS>;

export function taskFiles(args: TaskArgs, name: string, test?: string): TaskFiles {
  const roots = { projects: args['projects-root'], keys: args['keys-root'], debug: args['debug-root'] };
  return { name, test, conf: args.conf, fields: args.field ?? [], roots };
}
