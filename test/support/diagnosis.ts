/** Runs of one test, written as event logs, for the diagnosis to learn from and to explain. */
import type { Failure } from '../../docker/protocol/failure.ts';
import type { ReportedResult } from '../../docker/protocol/frames.ts';
import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { Baseline, Edition } from '../../runner/diagnosis/baseline.ts';
import { learn } from '../../runner/diagnosis/learn.ts';
import type { GoodRun } from '../../runner/diagnosis/pass-findings.ts';
import { explainFailure } from '../../runner/verdict/headline.ts';
import { type Logged, logOf } from './event-log.ts';

export const EDITION: Edition = { fingerprint: 'first' };

/** `steps` are the lengths of steps that follow one another, and `trees` the pages' trees by their paths. */
export function goodRun(
  entries: Logged[],
  { steps = { all: 1000 }, trees = {} }: { steps?: Record<string, number>; trees?: Record<string, string> } = {},
): GoodRun {
  let endMs = 0;
  const timed = Object.entries(steps).map(([name, ms]) => {
    endMs += ms;
    return { name, ms, startMs: endMs - ms, endMs };
  });
  const pages = Object.entries(trees).map(([path, tree]) => ({ url: `http://shop.test${path}`, tree }));
  return { log: logOf(entries), steps: timed, endMs, pages };
}

export function baselineOf(...runs: GoodRun[]): Baseline | undefined {
  return runs.reduce<Baseline | undefined>((before, run) => learn(before, run, EDITION), undefined);
}

export const NO_BUY: Failure = { cause: 'locator', element: 'button "Buy"', state: 'missing', waitedMs: 5000 };

interface Circumstances {
  baseline?: Baseline;
  failure?: Failure;
  status?: ReportedResult['status'];
  tree?: string;
  path?: string;
  edition?: Edition;
  secrets?: string[];
  /** Playwright's error. */
  message?: string;
}

/** An attempt that fails after 6 s on line 7, by default for want of a button. `line` is its error's first. */
export function explain(entries: Logged[], circumstances: Circumstances = {}) {
  const { baseline, failure = NO_BUY, status = 'failed', tree, path = '/', edition = EDITION, secrets } = circumstances;
  const { message } = circumstances;
  const errors = [message ? { message } : { message: "Playwright's words", location: { file: 'a.spec.ts', line: 7 } }];
  const explanation = explainFailure(
    {
      result: { status, errors, failure } as ReportedResult,
      steps: [],
      log: logOf(entries, { failure: { atMs: 6000, page: 0 } }),
      snapshot: tree === undefined ? undefined : { url: `http://shop.test${path}`, tree },
    },
    { baseline, edition },
    new Redactor(secrets),
  );
  return { ...explanation, line: explanation.error?.split('\n')[0]?.replace(' (a.spec.ts, line 7)', '') };
}
