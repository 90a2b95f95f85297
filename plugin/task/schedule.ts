import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { conforms, listOf, NUMBER, objectWith } from '../schema.ts';
import { PACKAGE_NAME } from '../view/formats/addresses.ts';
import { readText } from './read-text.ts';

/** How Pandora runs a task: how often, for which group, and whether by a clock or by hand. */
export interface Schedule {
  intervalSeconds: number;
  manual: boolean;
  /** The expression of a task that runs at set times, however far apart. */
  cron?: string;
  /** As `-g` gives it. */
  group: string;
  /** The ids of the package's tasks when the console last listed them. Empty if it never has. */
  consoleTasks(): Promise<number[]>;
  /** On what the command line says of the agents' place. */
  warnings: string[];
}

/** The flags, as they were typed. */
interface ScheduleArgs {
  interval: string;
  group: string;
  cronFile?: string;
  spool?: string;
}

const TASK_LIST_SCHEMA = objectWith({ version: { const: 1 }, data: listOf(NUMBER) });

export async function scheduleOf(
  { interval, group, cronFile, spool }: ScheduleArgs,
  output: { placement: { intervalSeconds: number }; warnings: string[] },
): Promise<Schedule> {
  // A file that cannot be read must not cost the run.
  const cron = cronFile ? (await readText(cronFile, 'The cron file', 1).catch(() => '')).trim() : '';
  return {
    intervalSeconds: output.placement.intervalSeconds,
    manual: Number(interval) === 0,
    cron: isCron(cron) ? cron : undefined,
    group: group.trim(),
    consoleTasks: async () => (spool ? readTaskList(spool).catch(() => []) : []),
    warnings: output.warnings,
  };
}

/** The seconds from one run to the next, for a task that has a steady interval. */
export function steadyInterval({ intervalSeconds, manual, cron }: Schedule): number | undefined {
  return manual || cron ? undefined : intervalSeconds;
}

/** A Pandora without cron leaves the macro as it is, and five stars hold no run back. */
function isCron(text: string): boolean {
  const fields = text.split(/\s+/);
  return fields.length >= 5 && fields.some((field) => field !== '*');
}

async function readTaskList(spool: string): Promise<number[]> {
  const list: unknown = JSON.parse(await readFile(join(spool, 'discovery', `${PACKAGE_NAME}.tasks.json`), 'utf8'));
  return conforms<{ data: number[] }>(TASK_LIST_SCHEMA, list) ? list.data : [];
}
