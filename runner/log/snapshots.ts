import { MAX_PICTURES_BYTES, MAX_TREE_LENGTH, PICTURE_URI, type Snapshot } from '../../docker/protocol/evidence.ts';
import type { ReportedStep } from '../../docker/protocol/frames.ts';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { isCodeWait } from '../verdict/code-waits.ts';
import { stepName } from '../verdict/phases.ts';

/** A step's times are rounded, and the next step may begin in the millisecond in which one ends. */
const ROUNDING_MS = 3;

/** An attempt's snapshots, redacted and each with its phase. A test can send anything in their place. */
export function readSnapshots(
  sent: readonly Snapshot[],
  steps: readonly ReportedStep[],
  redactor: Redactor,
): Snapshot[] {
  const phases = steps.filter((step) => step.depth === 0 && !isCodeWait(step));
  let pictureBytes = 0;
  return sent.flatMap((snapshot): Snapshot | [] => {
    if (typeof snapshot?.atMs !== 'number' || typeof snapshot.url !== 'string') return [];
    const { atMs, url, tree, picture, failed } = snapshot;
    const phase = phases.findLast(({ startMs }) => startMs + ROUNDING_MS < atMs);
    pictureBytes += String(picture ?? '').length;
    return {
      atMs,
      url: redactor.line(url, 1000),
      step: phase && stepName(phase, redactor),
      tree: typeof tree === 'string' ? redactor.text(tree.slice(0, MAX_TREE_LENGTH)) : undefined,
      picture:
        typeof picture === 'string' && pictureBytes <= MAX_PICTURES_BYTES && PICTURE_URI.test(picture)
          ? picture
          : undefined,
      failed: failed === true || undefined,
    };
  });
}
