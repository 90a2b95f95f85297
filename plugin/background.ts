import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { isSea } from 'node:sea';

/**
 * Starts this program again, as a process that can outlive this one. It gets a session of its own and none of our
 * streams, because Pandora signals a task's whole process group at its timeout, and waits for whoever holds its output open.
 */
export function startInBackground(args: readonly string[], stdio: StdioOptions): ChildProcess {
  const script = isSea() ? [] : process.argv.slice(1, 2);
  return spawn(process.execPath, [...script, ...args], { detached: true, stdio });
}
