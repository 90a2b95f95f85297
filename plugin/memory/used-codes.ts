import { CODE_ID } from '../../docker/protocol/one-time-codes.ts';
import { codesUsedIn, type Observations } from '../../runner/harvest/observations.ts';
import type { RecordFormat, StateStore } from '../state/store.ts';

/** One record for all tasks: two of them may log in to one account, and Pandora runs them back to back. */
const USED_CODES: RecordFormat<string[]> = {
  folder: 'one-time-codes',
  version: 1,
  schema: { type: 'array', items: { type: 'string', pattern: CODE_ID.source } },
};
const KEY = 'used';
const MAX_CODES = 200;
/** A worker's clock may be behind this one. */
const SKEW_MS = 60_000;

/** The ids of the one-time codes that earlier runs used, and that are still valid. */
export async function recallUsedCodes(state: StateStore): Promise<string[]> {
  const ids = (await state.read(USED_CODES, KEY)) ?? [];
  return ids.filter((id) => Number(CODE_ID.exec(id)?.[2]) * 1000 + SKEW_MS > Date.now());
}

export async function rememberUsedCodes(state: StateStore, observations: Observations): Promise<void> {
  const used = codesUsedIn(observations);
  if (used.length > 0)
    await state.write(USED_CODES, KEY, [...(await recallUsedCodes(state)), ...used].slice(-MAX_CODES));
}
