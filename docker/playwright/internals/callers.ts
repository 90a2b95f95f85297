/** Needs V8's structured stack traces. Without them no caller is known. */
import { fileURLToPath } from 'node:url';
import type { Location } from '../../protocol/failure.ts';

/** The file of the code that called `callee`, which is running now. Empty if that is unknown. */
export function callingFile(callee: (...args: never[]) => unknown): string {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { stackTraceLimit: 1, prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites });
  try {
    const trace: { stack?: NodeJS.CallSite[] } = {};
    Error.captureStackTrace(trace, callee);
    const file = trace.stack?.[0]?.getFileName?.() ?? '';
    return file.startsWith('file:') ? fileURLToPath(file) : file;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/** The innermost place of a stack that is in the project's own code. */
export function placeIn(stack = ''): Location | undefined {
  const frames = [...stack.matchAll(/(?:[ (]|file:)(\/[^()\n]+):(\d+):\d+\)?$/gm)];
  const [, file, line] = frames.find(([, file = '']) => isProjectFile(file)) ?? [];
  return file ? { file: file.replace(/^\/+/, '/'), line: Number(line) } : undefined;
}

/** Whether a file is the project's own, and not Node's, a library's or ours. */
export function isProjectFile(file: string): boolean {
  return file.startsWith('/') && !file.includes('/node_modules/');
}
