/** Git LFS pointers are left out of a job, so a test that needs one fails for a missing file and not at the site. */
import { basename } from 'node:path';
import { Fault } from '../../fault.ts';
import { listed } from '../../source/source.ts';
import { hasFailed, type Verdicts } from '../verdicts.ts';
import type { FailureFacts } from './mistakes.ts';

export function lfsPointerFault({
  first,
  redactor,
  lfsPointers = [],
}: FailureFacts & { lfsPointers?: string[] }): Fault | undefined {
  // A missing module or snapshot has the kind of a mistake.
  if (first?.kind !== 'missing-file' && first?.kind !== 'mistake') return undefined;
  const [line = ''] = first.message.split('\n', 1);
  const pointer =
    lfsPointers.find((path) => line.includes(path)) ?? lfsPointers.find((path) => line.includes(basename(path)));
  if (!pointer) return undefined;
  return new Fault('script', `The test needs ${redactor.line(pointer, 400)}, which is only a Git LFS pointer.`, {
    remedy: 'Commit that file without LFS. For a project in a folder, git lfs pull there also helps.',
  });
}

/** Names the pointers whenever something went wrong, since a test may miss one in a way that names no file. */
export function lfsPointerWarnings({ fault, tests }: Verdicts, lfsPointers: readonly string[]): string[] {
  return fault || tests.some(hasFailed) ? listed('Git LFS pointers were left out of the run', lfsPointers) : [];
}
