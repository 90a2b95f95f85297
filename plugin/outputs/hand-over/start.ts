/**
 * A stock Pandora has one thread for all Discovery tasks, and gives each a minute. So the process that Pandora starts
 * only starts the run in the background, and prints what that tells it to.
 */

import { Fault } from '../../../runner/fault.ts';
import { startInBackground } from '../../background.ts';
import type { ExitCode } from '../../exit-code.ts';
import { print } from '../../print.ts';

/** What the run tells the process that started it, once. */
export interface Reply {
  json: string;
  code: ExitCode;
}

/** Marks the command line of the run. Its value is the time by which the run must reply, in epoch milliseconds. */
export const REPLY_BY = 'reply-by';

export async function startRun(argv: readonly string[], replyByMs: number): Promise<ExitCode> {
  const run = startInBackground(
    [`--${REPLY_BY}=${Math.round(replyByMs)}`, ...argv],
    ['ignore', 'ignore', 'ignore', 'ipc'],
  );
  const { json, code } = await new Promise<Reply>((resolve, reject) => {
    run.once('message', resolve).once('error', reject);
    run.once('close', (status, signal) => {
      const remedy = "The next run measures again. If this lasts, check the server's free memory.";
      reject(
        new Fault('interrupted', `The run ended before it had a result, by ${signal ?? `exit code ${status}`}.`, {
          remedy,
        }),
      );
    });
  });
  print(`${json}\n`);
  return code;
}

/** Prints a task's Discovery JSON, or has the process that Pandora started do so. Resolves to whether that worked. */
export function reply(message: Reply): Promise<boolean> {
  return new Promise((resolve) => {
    if (process.send) process.send(message, undefined, undefined, (error) => resolve(!error));
    else {
      print(`${message.json}\n`);
      resolve(true);
    }
  });
}
