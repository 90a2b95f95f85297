import { createHash } from 'node:crypto';
import { CONTAINER_CODE } from 'container-code';
import { JOB } from '../../docker/protocol/job-spec.ts';
import type { JobFile } from '../source/job-file.ts';

/** One of docker/programs, as a file in `folder`. */
export function program(name: string, folder = ''): { path: string; content: string } {
  const content = CONTAINER_CODE[name];
  if (content === undefined) throw new Error(`The build has no program ${name}.`);
  return { path: folder ? `${folder}/${name}` : name, content };
}

/** Changes with any of our programs. */
export function programsDigest(): string {
  const hash = createHash('sha256');
  for (const code of Object.values(CONTAINER_CODE)) hash.update(code);
  return hash.digest('hex');
}

/** The programs in every job's folder. */
export const PROGRAMS: readonly JobFile[] = [
  ...[JOB.program, 'shrink.cjs', 'scrub.cjs', 'control.cjs'].map((name) => program(name)),
  ...[
    'launcher.cjs',
    'spare-worker.cjs',
    'config.cjs',
    'reporter.cjs',
    'setup-mark.cjs',
    'shared-tests.cjs',
    'page-probe.cjs',
    'concealer.cjs',
  ].map((name) => program(name, JOB.library)),
  { ...program('library.cjs'), path: `${JOB.package}/index.js` },
  { path: `${JOB.package}/package.json`, content: '{}\n' },
];
