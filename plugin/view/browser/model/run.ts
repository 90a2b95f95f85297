import { parseRunRecord, type RunRecord, type RunState, STATE_OF } from '../../formats/run-record.ts';
import type { KeptFile } from './answers.ts';

/** As much of a run's record as is known. */
export interface Run extends Partial<RunRecord> {
  at: RunRecord['at'];
  verdict: RunRecord['verdict'];
  /** It has no record, and was put together from other modules. */
  rebuilt?: true;
  /** Its evidence on disk. */
  files?: KeptFile[];
}

export function stateOf({ verdict }: Pick<Run, 'verdict'>): RunState {
  return STATE_OF[verdict];
}

export function failedStep(run: Run): string | undefined {
  // An older record does not say, and neither does a run that was put together from its modules.
  return (run.step ?? run.phases?.findLast(({ status }) => status === 'failed')?.name) || undefined;
}

/** The first line of the error. */
export function gist(run: Run): string | undefined {
  return run.error?.trim().split('\n', 1)[0];
}

/** Undefined for anything but a record. Whoever can send an agent data can write one, so its shape is checked. */
export function readRecord(json: string): Run | undefined {
  const record = parseRunRecord(json);
  return record && isSound(record) ? record : undefined;
}

export function isTime(value: unknown): boolean {
  return typeof value === 'number' && !Number.isNaN(new Date(value).getTime());
}

function isSound({
  at,
  since,
  until = at,
  interval,
  cron,
  hours,
  tags = [],
  culprit = { key: '', text: '' },
  changed,
  ms,
  other,
  commit,
  cause,
  error,
  step,
  remedy,
  phases,
  page,
  metrics,
  clues,
  locations = [],
}: RunRecord): boolean {
  const are = (type: string, values: unknown[]): boolean =>
    values.every((value) => value === undefined || typeof value === type);
  const lists = [tags, clues?.failedRequests ?? [], clues?.consoleErrors ?? []];
  return (
    [at, since, until, other?.at ?? 0].every(isTime) &&
    phases.every((phase) => typeof phase?.name === 'string' && are('number', [phase.start, phase.ms])) &&
    Array.isArray(locations) &&
    locations.every(
      (seen) =>
        typeof seen?.name === 'string' &&
        Object.hasOwn(STATE_OF, seen.verdict) &&
        are('number', [seen.ms]) &&
        are('string', [seen.error]),
    ) &&
    are('number', [ms, interval, ...Object.values(page ?? {})]) &&
    are('string', [commit, cause, error, step, remedy, cron, hours, changed, culprit?.key ?? 0, culprit?.text ?? 0]) &&
    lists.every((list) => Array.isArray(list) && are('string', list)) &&
    Object.values(metrics ?? {}).every((value) => typeof value !== 'object')
  );
}
