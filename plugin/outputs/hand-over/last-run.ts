/** What one start of a task leaves for the next, and what the task's summary says of it. */
import { ownerIsAlive } from '../../../runner/owner.ts';
import type { Agent, Report } from '../../report/agent.ts';
import { FLAG, listOf, NUMBER, objectWith, TEXT } from '../../schema.ts';
import type { RecordFormat } from '../../state/store.ts';
import { localTime } from '../fields.ts';

export interface HandOverRecord {
  /** The process of the latest run, for as long as that has not ended. */
  owner?: string;
  startedAtMs: number;
  /** The agents of the last result, without their modules, and a hash of the test that they came from. */
  agents: Agent[];
  source?: string;
  last?: Omit<Report, 'agents'> & { endedAtMs: number };
  /** The data server did not get the last files. */
  spoolFailed?: boolean;
}

/** Results that have to go out as Discovery JSON, which only the next start can print. */
export interface Undelivered {
  atMs: number;
  agents: Agent[];
}

const AGENTS = listOf(objectWith({ name: TEXT, alias: TEXT, modules: listOf({ type: 'object' }) }));
const LAST = objectWith({ endedAtMs: NUMBER, summary: { type: 'object' }, info: listOf(TEXT) });

/** Both are stored under the md5 of the task. */
export const HAND_OVER: RecordFormat<HandOverRecord> = {
  folder: 'hand-overs',
  version: 1,
  schema: objectWith(
    { startedAtMs: NUMBER, agents: AGENTS },
    { owner: TEXT, source: TEXT, last: LAST, spoolFailed: FLAG },
  ),
};

export const UNDELIVERED: RecordFormat<Undelivered> = {
  folder: 'undelivered',
  version: 1,
  schema: objectWith({ atMs: NUMBER, agents: AGENTS }),
};

export function isRunning(record: HandOverRecord | undefined): boolean {
  return record?.owner !== undefined && ownerIsAlive(record.owner) === true;
}

/** The summary of a start that has no result of its own. `before` is the record as that start found it. */
export function progressReport(startedAtMs: number, before: HandOverRecord | undefined): Omit<Report, 'agents'> {
  const { last, owner } = before ?? {};
  const isEarlier = before?.startedAtMs === startedAtMs;
  const started = `Started at ${localTime(new Date(startedAtMs))}`;
  const wasCutOff = before && owner && !isRunning(before);
  return {
    summary: {
      Run: isEarlier
        ? `${started}, and is still going. No other was started.`
        : `${started}. Its results follow by themselves.`,
      ...(wasCutOff && {
        'Lost run': `The one that started at ${localTime(new Date(before.startedAtMs))} was cut off.`,
      }),
      'Last result': last ? localTime(new Date(last.endedAtMs)) : 'None yet',
      ...last?.summary,
    },
    links: last?.links,
    info: last?.info ?? [],
  };
}

/** What the next start needs of a report. It must not bring back the agent of a test that is gone. */
export function lastResult({ agents, isOffHours, ...report }: Report, source?: string): Partial<HandOverRecord> {
  const last = { ...report, endedAtMs: Date.now() };
  const current = agents.filter(({ record }) => record?.verdict !== 'retired');
  return isOffHours ? { last } : { last, source, agents: current.map(withoutModules) };
}

export function withoutModules({ record, ...agent }: Agent): Agent {
  return { ...agent, modules: [] };
}
