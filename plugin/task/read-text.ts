import { open } from 'node:fs/promises';
import { decodeText } from '../../runner/decode-text.ts';
import { codeOf, Fault, messageOf } from '../../runner/fault.ts';

const MB = 1024 * 1024;

const REASONS: Record<string, string> = {
  ENOENT: 'does not exist',
  EACCES: 'may not be read by this user',
  EISDIR: 'is a folder',
};

/** Reads and decodes a file that is part of a task. `what` starts a sentence about it, as in `The test file`. */
export async function readText(path: string, what: string, maxMb: number): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    // Read as a stream, since a pipe has no size to check beforehand.
    for await (const chunk of (await open(path)).createReadStream({ end: maxMb * MB })) chunks.push(chunk as Buffer);
  } catch (cause) {
    const reason = REASONS[codeOf(cause) ?? ''] ?? `cannot be read (${messageOf(cause)})`;
    throw new Fault('task', `${what} ${path} ${reason}.`, { remedy: 'Check the path and its permissions.', cause });
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.length > maxMb * MB) {
    throw new Fault('task', `${what} ${path} is over the limit of ${maxMb} MB.`, {
      remedy: 'Check that it is the right file.',
    });
  }
  return decodeText(bytes);
}

/** Without the Markdown fence that comes along when code is copied from a chat or a wiki. Lines keep their numbers. */
export function unfenced(text: string): string {
  const [, blankLines, code] = /^(\s*)```[\w ]*(\n.*\n)[ \t]*```$/s.exec(text.trimEnd()) ?? [];
  return code === undefined ? text : blankLines + code;
}
