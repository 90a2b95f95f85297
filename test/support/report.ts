import type { Frame } from '../../docker/protocol/frames.ts';
import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { claimAgents, type Run } from '../../plugin/measure.ts';
import { recall, storeMemory } from '../../plugin/memory/memory.ts';
import { knownPagesOf } from '../../plugin/memory/task-memory.ts';
import { type Report, withWarnings } from '../../plugin/report/agent.ts';
import { NO_ANALYSIS } from '../../plugin/report/analysis.ts';
import { reportFor } from '../../plugin/report/report-for.ts';
import type { StateStore } from '../../plugin/state/store.ts';
import { readSettings } from '../../plugin/task/read-settings.ts';
import type { Schedule } from '../../plugin/task/schedule.ts';
import type { Execution } from '../../runner/harvest/observations.ts';
import type { Plan } from '../../runner/plan/plan.ts';
import { harvested } from './frames.ts';

export interface ReportOptions extends Partial<Schedule> {
  /** Repeat it for a later run on the same server. */
  state: StateStore;
  task?: string;
  settings?: object;
  /** The titles in the test's source. */
  written?: string[];
  hours?: string;
  /** How the job ended, if its frames do not say. */
  ending?: Partial<Execution>;
}

export const SCHEDULE: Schedule = {
  intervalSeconds: 300,
  manual: false,
  group: '10',
  consoleTasks: async () => [],
  warnings: [],
};

/** What `monitor` reports of a job that sent these frames. No frames are a fault. */
export async function reported(
  frames: readonly (Frame | Frame[])[],
  { state, task: name = 'shop', settings = {}, written = [], hours, ending, ...scheduled }: ReportOptions,
): Promise<Report> {
  const redactor = new Redactor();
  const task = { name, hours, settings: readSettings(Object.entries(settings)).settings, warnings: [] };
  const plan = { staticTitles: async () => written.map((title) => [title]) } as Plan;
  const schedule = { ...SCHEDULE, ...scheduled };
  const beganAtMs = Date.now();
  const memory = await recall(task, schedule, state);
  const knownPages = (test) => knownPagesOf(memory.of(test, redactor));
  const claimed = await claimAgents(harvested(frames, { knownPages, ...ending }), plan, memory, redactor);
  const run = {
    task,
    redactor,
    plan,
    ...claimed,
    fingerprint: 'text',
    conditions: () => ({ fingerprint: 'text', variables: [], image: 'image', memoryLimitMb: 2048 }),
    analysis: NO_ANALYSIS,
    beganAtMs,
    endedAtMs: Date.now(),
  };
  const { report, learnt } = reportFor(run as unknown as Run, memory.task, schedule);
  return withWarnings(report, await storeMemory(task, memory, { task: learnt }));
}
