/** Needs a worker to have put its own `write` on stdout and stderr before it loads the config. */

import { onWorkerEvent } from './worker-events.ts';
import { reportHook } from './worker-frames.ts';

const MAX_OUTPUT_BYTES = 1_000_000;

type Write = (chunk: string | Uint8Array, ...rest: unknown[]) => boolean;

/**
 * Drops what a test prints past 1 MB. A worker queues each write as a message to the main process, so a loop that
 * prints would otherwise run the container out of memory.
 */
export function capOutput(): void {
  let leftBytes = MAX_OUTPUT_BYTES;
  reportHook('outputCap', Object.hasOwn(process.stdout, 'write'));
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream) as Write;
    const capped: Write = (chunk, ...rest) => {
      if (leftBytes > 0) {
        const kept = chunk.slice(0, leftBytes);
        leftBytes -= chunk.length;
        return write(kept, ...rest);
      }
      const done = rest.at(-1);
      if (typeof done === 'function') process.nextTick(done);
      return true;
    };
    stream.write = capped as typeof stream.write;
  }

  onWorkerEvent('testBegin', () => {
    leftBytes = MAX_OUTPUT_BYTES;
  });
}
