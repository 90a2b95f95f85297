/** The baselines of a task's tests. They are far larger than the rest of its memory, and so have a record of their own. */
import type { Baseline, Edition } from '../../runner/diagnosis/baseline.ts';
import { learn } from '../../runner/diagnosis/learn.ts';
import type { LocationResults } from '../../runner/locations/vote.ts';
import { goodRunOf } from '../../runner/verdict/changes.ts';
import { hasPassed, type TestName, type Verdicts } from '../../runner/verdict/verdicts.ts';
import { md5 } from '../report/identity.ts';
import { listOf, NUMBER, objectWith, TEXT } from '../schema.ts';
import type { RecordFormat, StateStore } from '../state/store.ts';

export interface StoredBaseline extends Baseline {
  /** The md5 of the test's identity. */
  test: string;
  /** Empty for a task that names no locations. */
  location: string;
}

const tupleOf = (...items: object[]): object => ({ type: 'array', items, minItems: items.length });
const OUTLINE = objectWith({
  page: TEXT,
  keys: listOf(TEXT),
  names: listOf(tupleOf(TEXT, TEXT)),
  varying: listOf(TEXT),
});

/** Stored under the md5 of the task's name. */
export const BASELINES: RecordFormat<StoredBaseline[]> = {
  folder: 'baselines',
  version: 1,
  schema: listOf(
    objectWith(
      {
        test: TEXT,
        location: TEXT,
        fingerprint: TEXT,
        runs: { type: 'integer', minimum: 1, maximum: 30 },
        facts: listOf(tupleOf(TEXT, TEXT, NUMBER)),
        figures: listOf(tupleOf(TEXT, listOf(NUMBER))),
        outlines: listOf(OUTLINE),
      },
      { commit: TEXT },
    ),
  ),
};

export async function recallBaselines(state: StateStore, taskName: string): Promise<StoredBaseline[]> {
  return (await state.read(BASELINES, md5(taskName))) ?? [];
}

export function baselineOf(
  stored: readonly StoredBaseline[],
  { identity }: TestName,
  location: string,
): StoredBaseline | undefined {
  const test = md5(identity);
  return stored.find((baseline) => baseline.test === test && baseline.location === location);
}

/** The baselines after a run, without those of tests and locations that are gone. Undefined if no test passed. */
export function learnBaselines(
  stored: readonly StoredBaseline[],
  { names, results }: Pick<LocationResults, 'names' | 'results'>,
  { tests, unmeasured, listed }: Verdicts,
  edition: Edition,
): StoredBaseline[] | undefined {
  const learnt = new Map<string, StoredBaseline>();
  for (const { location, verdicts } of results) {
    for (const outcome of verdicts.tests.filter(hasPassed)) {
      const [test, run] = [md5(outcome.identity), goodRunOf(outcome)];
      if (run)
        learnt.set(test + location, { ...learn(baselineOf(stored, outcome, location), run, edition), test, location });
    }
  }
  const current = new Set([...tests, ...unmeasured].map(({ identity }) => md5(identity)));
  const isKept = ({ test, location }: StoredBaseline): boolean =>
    !learnt.has(test + location) &&
    (!listed || current.has(test)) &&
    (names.length > 0 ? names : ['']).includes(location);
  return learnt.size > 0 ? [...learnt.values(), ...stored.filter(isKept)] : undefined;
}
