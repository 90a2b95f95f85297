import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { codeOf, codeOrMessage, Fault } from '../fault.ts';

/** One entry of a job's folder, at a `path` relative to that folder. */
export type JobFile = { path: string } & (
  | { content: string }
  /** A file of this machine, which is read only when the job is delivered. */
  | { from: string }
  | { link: string }
  | { folder: true }
);

/** A file of this machine as it was when it was opened. */
export interface OpenFile extends Disposable {
  bytes: number;
  executable: boolean;
  /** Exactly `bytes` bytes, a little at a time. */
  chunks(): Generator<Buffer>;
}

const CHUNK_BYTES = 256 * 1024;

/** Since it was listed the file may have gone, which gives nothing, or have become a link or a pipe, which is refused. */
export function openFile(path: string): OpenFile | undefined {
  const fd = openPlain(path);
  if (fd === undefined) return undefined;
  const stats = fstatSync(fd);
  return {
    bytes: stats.size,
    executable: (stats.mode & 0o111) !== 0,
    *chunks(): Generator<Buffer> {
      if (!stats.isFile()) throw changed(path);
      for (let left = stats.size; left > 0; ) {
        const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
        const read = readSync(fd, chunk);
        if (read === 0) throw changed(path);
        left -= read;
        yield chunk.subarray(0, read);
      }
    },
    [Symbol.dispose]: () => closeSync(fd),
  };
}

export function unreadable(path: string, cause: unknown): Fault {
  return new Fault('task', `${path} cannot be read (${codeOrMessage(cause)}).`, {
    remedy: 'Let this user read it, or move it out of the project.',
    cause,
  });
}

function openPlain(path: string): number | undefined {
  try {
    return openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') return undefined;
    throw codeOf(cause) === 'ELOOP' ? changed(path) : unreadable(path, cause);
  }
}

function changed(path: string): Fault {
  return new Fault('task', `${path} changed while it was being read.`, { remedy: 'Run again.' });
}
