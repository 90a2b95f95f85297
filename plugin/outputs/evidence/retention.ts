import { sumOf } from '../../../docker/common/lists.ts';
import { MB } from '../../../docker/protocol/evidence.ts';
import {
  KEPT_DAYS,
  type KeptRun,
  MAX_KEPT_INCIDENTS,
  MAX_KEPT_MB,
  MAX_PASSES_BYTES,
} from '../../view/formats/kept-runs.ts';

/**
 * Which of a task's kept runs stay: the first and the latest failure of each incident, and each transaction's latest
 * pass of each kind. The most recent have the first claim on the room, and a pass that warned has the last.
 */
export function retained<Run extends KeptRun>(
  runs: readonly Run[],
  bytesOf: (run: Run) => number,
  nowMs: number,
): Run[] {
  const series = new Map<string, { first: Run; latest: Run }>();
  for (const run of runs.toSorted((a, b) => a.at - b.at)) {
    const key = `${run.agent}-${run.pass ?? run.since}`;
    series.set(key, { first: run.pass ? run : (series.get(key)?.first ?? run), latest: run });
  }
  // Of the incidents that are still going on the longest come first, so that the same ones stay in each run.
  const rank = ({ pass, at }: Run): number => (pass === 'warned' ? 0 : at);
  const ranked = [...series.values()].sort((a, b) => rank(b.latest) - rank(a.latest) || a.first.at - b.first.at);

  let [incidents, taskBytes] = [0, 0];
  const passBytes = new Map<string, number>();
  return ranked.flatMap(({ first, latest }) => {
    const ends = [...new Set([first, latest])];
    const bytes = sumOf(ends, bytesOf);
    const ofPasses = (passBytes.get(latest.agent) ?? 0) + bytes;
    const fits = latest.pass ? ofPasses <= MAX_PASSES_BYTES : incidents < MAX_KEPT_INCIDENTS;
    if (!fits || taskBytes + bytes > MAX_KEPT_MB * MB || nowMs - latest.at > KEPT_DAYS * 24 * 3_600_000) return [];
    taskBytes += bytes;
    if (latest.pass) passBytes.set(latest.agent, ofPasses);
    else incidents++;
    return ends;
  });
}
