import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { type Header, pack } from 'tar-stream';
import type { JobFile } from './job.ts';

/**
 * The files as a tar stream, under `root`. All is writable by anyone, since the image chooses the user and the
 * container has no capability to override a mode.
 */
export function archive(root: string, files: Iterable<JobFile>): Readable {
  const tar = pack();
  const add = (header: Partial<Header> & { name: string }, content = ''): Promise<void> =>
    new Promise((resolve, reject) => tar.entry(header, content, (error) => (error ? reject(error) : resolve())));

  const fill = async (): Promise<void> => {
    // The folders above `root` are the image's, and keep their modes.
    const top = posix.relative('/', posix.resolve('/', root)) || '.';
    const folders = new Set([posix.dirname(top)]);
    const addFolder = async (name: string): Promise<void> => {
      if (folders.has(name)) return;
      folders.add(name);
      await addFolder(posix.dirname(name));
      await add({ name, type: 'directory', mode: 0o777 });
    };
    for (const file of files) {
      const name = posix.join(top, file.path);
      await addFolder(posix.dirname(name));
      await add({ name, mode: 0o666 }, file.content);
    }
  };
  fill().then(
    () => tar.finalize(),
    (error: Error) => tar.destroy(error),
  );
  return Readable.from(tar, { objectMode: false });
}
