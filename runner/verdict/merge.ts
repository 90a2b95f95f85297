import { sumOf } from '../../docker/common/lists.ts';
import { MAX_TESTS } from '../../docker/protocol/frames.ts';
import { cut, MAX_ERROR_BYTES } from '../../docker/protocol/redactor/redactor.ts';
import { Fault } from '../fault.ts';
import { distinct } from './judge-job.ts';
import type { Verdicts } from './verdicts.ts';

/** One container's share of a run. */
export interface Part {
  /** Its secrets are masked. */
  label: string;
  /** How the paths in its tests' titles begin. */
  folder?: string;
  verdicts: Verdicts;
  /** How many tests Playwright found for it. */
  total: number;
}

/** The verdicts of a run's containers, as if one had run it all. If `labelled`, they say which one failed. */
export function merge(parts: readonly Part[], labelled: boolean): Verdicts {
  const results = parts.map(({ verdicts }) => verdicts);
  const blocked = results.find(({ blocked }) => blocked)?.blocked;
  const projects = parts.map(({ folder = '', verdicts }) => ({ folder, outcome: verdicts.blocked }));
  const all: Verdicts = {
    tests: results.flatMap(({ tests }) => tests),
    unmeasured: results.flatMap(({ unmeasured }) => unmeasured),
    blocked: blocked && { ...blocked, projects },
    listed: results.every(({ listed }) => listed),
    fault: labelled
      ? labelledFault(parts.flatMap(({ label, verdicts: { fault } }) => (fault ? { label, fault } : [])))
      : results[0]?.fault,
    warnings: results.flatMap(({ warnings }) => warnings),
    versions: results.find(({ versions }) => versions.playwright)?.versions ?? {},
  };
  // A setup project runs in every shard, under one id. Only tests of different ids are namesakes to warn of.
  const once = new Map(all.tests.map((test) => [`${test.id} ${test.identity}`, test]));
  const { warnings } = distinct({ ...all, tests: [...once.values()] });
  const { tests, unmeasured } = distinct(all);

  const leftOut = sumOf(parts, ({ total }) => Math.max(0, total - MAX_TESTS));
  const total = tests.length + unmeasured.length + leftOut;
  const failing = parts.filter(({ verdicts }) => verdicts.tests.some(({ verdict }) => verdict === 'failed'));
  return {
    ...all,
    tests: tests.slice(0, MAX_TESTS),
    unmeasured: unmeasured.slice(0, Math.max(0, MAX_TESTS - tests.length)),
    warnings: [
      ...warnings,
      ...(total > MAX_TESTS ? [`Only the first ${MAX_TESTS} of ${total} tests are reported. Split the task.`] : []),
      ...(labelled && failing.length > 0 ? [`Tests failed in: ${failing.map(({ label }) => label).join('; ')}.`] : []),
    ],
  };
}

/** Names every part that has a fault, and gives each different cause once. */
export function labelledFault(parts: readonly { label: string; fault: Fault }[]): Fault | undefined {
  const faults = parts.map(({ fault }) => fault);
  const [first] = faults;
  if (!first) return undefined;
  const causes = [...new Set(faults.map(({ message }) => message))];
  const roomBytes = Math.max(200, (MAX_ERROR_BYTES - 500) / causes.length);
  const lines = causes.map((cause) => {
    const labels = parts.filter(({ fault }) => fault.message === cause).map(({ label }) => label);
    return cut(`In ${cut(labels.join('; '), roomBytes / 2)}: ${cause}`, roomBytes);
  });
  const remedy = cut([...new Set(faults.map((fault) => fault.remedy))].join(' '), 499);
  return new Fault(first.kind, lines.join('\n'), { remedy, cause: first.cause });
}
