/** What the process that pulls an image and the runs that wait for it say to each other. */
import type { PullProgress } from '../../runner/backends/docker/pull.ts';
import { objectWith, TEXT } from '../schema.ts';
import type { RecordFormat } from '../state/store.ts';
import type { WorkerAccess } from './open-link.ts';

/** The command of that process. It is not for people, and takes a `PullOrder` as JSON on stdin, where no one sees it. */
export const PULL_COMMAND = 'background-pull';

export interface PullOrder extends WorkerAccess {
  image: string;
  /** That of its record. */
  key: string;
}

export interface PullRecord {
  /** The process that pulls. */
  owner: string;
  progress?: PullProgress;
  failure?: { message: string; remedy: string };
}

export const PULL: RecordFormat<PullRecord> = {
  folder: 'pulls',
  version: 1,
  schema: objectWith({ owner: TEXT }),
};
