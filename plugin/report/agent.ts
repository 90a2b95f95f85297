import type { RunRecord } from '../view/formats/run-record.ts';

/** What Pandora is told about one test. All text is plain: each delivery escapes it for its own format. */
export interface Agent {
  name: string;
  alias: string;
  modules: Module[];
  /** It stands for a test, and so has a page in the console. */
  isTransaction?: true;
  /** What its `Run record` module holds. */
  record?: RunRecord;
  /** In place of the task's, when its next run is further off than that. */
  intervalSeconds?: number;
}

export interface Module {
  name: string;
  type: 'generic_proc' | 'generic_data' | 'generic_data_string' | 'async_string';
  /** Given an empty string, Pandora keeps the previous value and its status, and takes only the interval. */
  data: number | string;
  /** Sent as `extra_data`, by which the console's views find their modules. */
  marker: string;
  description?: string;
  unit?: string;
  /** Overrides Pandora's own verdict for this sample. */
  status?: 'WARNING' | 'CRITICAL';
  /** Pandora heeds these two only when it creates the module. */
  group?: ModuleGroup;
  alertTemplate?: string;
}

/** Everything that one run tells Pandora. */
export interface Report {
  /** Rows of the task's summary table in the console. */
  summary: Record<string, string | number>;
  /** More rows, each a link to a page of the console. */
  links?: Record<string, { text: string; address: string }>;
  /** The faults and warnings, each a paragraph. */
  info: string[];
  agents: Agent[];
  /** The monitor could not measure some of the tests. */
  hasFault?: boolean;
  /** The run measured nothing, because an earlier one was still going. */
  gaveWay?: boolean;
  /** There was no run, so the agents say nothing of which tests the task has now. */
  isOffHours?: boolean;
}

/** Pandora creates no module group for a plugin, so these are all among its stock ones. */
export type ModuleGroup = 'Application' | 'Performance' | 'Networking' | 'System' | 'General';

/** `warnings` must be masked already. */
export function withWarnings(report: Report, warnings: readonly string[]): Report {
  const added = [...new Set(warnings)]
    .map((warning) => `Warning: ${warning}`)
    .filter((line) => !report.info.includes(line));
  const summary = { ...report.summary, Warnings: Number(report.summary.Warnings ?? 0) + added.length };
  return { ...report, summary, info: [...report.info, ...added] };
}
