import type { JobFile } from '../../source/job-file.ts';
import { archive } from '../archive.ts';
import { JOB_DIR } from './confinement.ts';
import type { Engine } from './engine.ts';
import { LABEL, nameFor, taskKey } from './labels.ts';

/** Adds a file to the folder of a running job: in its own container or else, since that never starts, in the kept one. */
export async function handIn(
  engine: Engine,
  { task, part }: { task: string; part?: string },
  file: JobFile,
  signal: AbortSignal,
): Promise<void> {
  const name = new RegExp(`^/${nameFor(task, part)}(?:$|[._])`);
  const running = (await engine.list(`${LABEL.key}=${taskKey(task)}`, signal)).filter(
    ({ State, Names }) => State === 'running' && name.test(Names[0] ?? ''),
  );
  const container = running.find(({ Labels }) => Labels[LABEL.role] === 'run') ?? running[0];
  if (container) await engine.put(container.Id, JOB_DIR, archive('.', [file]), signal);
}
