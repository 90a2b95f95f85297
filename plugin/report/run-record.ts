import { cut } from '../../docker/protocol/redactor/redactor.ts';
import {
  MAX_RECORD_BYTES,
  RUN_RECORD_MARKER,
  RUN_RECORD_MODULE,
  RUN_RECORD_VERSION,
  type RunRecord,
  type RunVerdict,
  STATE_OF,
} from '../view/formats/run-record.ts';
import type { Agent, Module } from './agent.ts';
import type { Findings } from './findings.ts';

/** What a record says besides its findings. */
export type Stamp = Pick<
  RunRecord,
  'at' | 'until' | 'began' | 'task' | 'interval' | 'cron' | 'hours' | 'tags' | 'commit'
>;

/** What an agent's earlier runs say of "since when". */
export interface Streak {
  /** The last run that was measured. */
  measured?: Pick<RunRecord, 'at' | 'verdict' | 'since' | 'other'>;
  /** If runs came after that one: the verdict of the last, and the first in a row that had it. */
  unmeasuredAs?: RunVerdict;
  unmeasuredSince?: number;
}

/** What a record gives up to keep to its size, the least missed first. */
const SHORTENINGS: readonly ((record: RunRecord) => Partial<RunRecord>)[] = [
  ({ error }) => ({ error: error && cut(error, 2000) }),
  ({ metrics }) => ({ metrics: metrics && Object.fromEntries(Object.entries(metrics).filter(isBrief).slice(0, 20)) }),
  () => ({ metrics: undefined }),
  () => ({ clues: undefined }),
  ({ error }) => ({ error: error && cut(error, 500) }),
  ({ locations }) => ({ locations: locations?.map(({ error, ...location }) => location) }),
];

/** The agent with its `Run record`, and its streak after this run. Pure. */
export function withRunRecord(
  agent: Agent,
  { verdict, ms, ...findings }: Omit<Findings, 'verdict'> & { verdict: RunVerdict },
  { at, until, ...stamp }: Stamp,
  before: Streak = {},
): { agent: Agent; streak: Streak } {
  const { since, other, streak } = continued(before, { at, verdict });
  const record = fitted({ v: RUN_RECORD_VERSION, at, verdict, ms, since, until, other, ...stamp, ...findings });
  const module: Module = {
    name: RUN_RECORD_MODULE,
    type: 'generic_data_string',
    data: recordJson(record),
    description: 'This run, for the Transactions page.',
    marker: RUN_RECORD_MARKER,
  };
  return { agent: { ...agent, isTransaction: true, record, modules: [...agent.modules, module] }, streak };
}

function continued(
  { measured, unmeasuredSince, unmeasuredAs }: Streak,
  run: Pick<RunRecord, 'at' | 'verdict'>,
): Pick<RunRecord, 'since' | 'other'> & { streak: Streak } {
  const state = STATE_OF[run.verdict];
  const last = measured && { at: measured.at, verdict: measured.verdict };
  if (state === 'unmeasured') {
    const since = (unmeasuredAs ?? run.verdict) === run.verdict ? (unmeasuredSince ?? run.at) : run.at;
    return { since, other: last, streak: { measured, unmeasuredAs: run.verdict, unmeasuredSince: since } };
  }
  const { since, other } = measured && STATE_OF[measured.verdict] === state ? measured : { since: run.at, other: last };
  return { since, other, streak: { measured: { ...run, since, other } } };
}

function fitted(whole: RunRecord): RunRecord {
  let record = whole;
  for (const shorten of SHORTENINGS) if (!fits(record)) record = { ...record, ...shorten(record), cut: true };

  // The phases go from the end, but the one that ended the run is what the record is read for.
  const blamed = record.phases.find(({ name, status }) => status === 'failed' && name === record.step);
  for (let count = record.phases.length; !fits(record) && count > 0; ) {
    count = Math.floor(count * 0.9);
    record = { ...record, phases: whole.phases.filter((phase, index) => index < count || phase === blamed) };
  }
  return record;
}

/** Written as escapes, these three are safe on every page of the console, and the record's texts still read back exactly. */
function recordJson(record: RunRecord): string {
  return JSON.stringify(record).replace(/[<&']/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
}

function fits(record: RunRecord): boolean {
  return Buffer.byteLength(recordJson(record)) <= MAX_RECORD_BYTES;
}

function isBrief([name, value]: [string, number | string]): boolean {
  return name.length + String(value).length <= 100;
}
