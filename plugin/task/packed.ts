/**
 * Pandora decodes the HTML entities in a stored value once too often, writes some letters as Latin-1, and cuts a value
 * at 64 KB. So a text that it would change is stored packed: `pt1.`, a checksum, and the text in base64.
 */
import { createHash } from 'node:crypto';
import { Fault } from '../../runner/fault.ts';

const PACKED = /^pt1\.([0-9a-f]{8})\.(.*)$/s;

/** The size of the database's column, which holds a value after the console has encoded it. */
export const MAX_STORED_BYTES = 65_535;

/** Starts each further part of a long text. If the first part is ever replaced by plain code, the rest is a comment. */
const NEXT_PART = '\n//';
const PART_LENGTH = 64_000;

/** What becomes of `&currency=`, `&region=`, `&copy=` and their like in an address. */
const GARBLED_PARAMETER = /[?&][\w.-]+=[^\s'"`]*?[\u00a1-\u00bf×÷][\w.-]*=/;

/** The values to store for a text: itself if Pandora leaves it alone, and otherwise one or more packed parts. */
export function pack(text: string): string[] {
  const isSafe = !/[^\t\n -~]|&|^\s*\[|^pt1\./.test(text) && storedSize(text) < MAX_STORED_BYTES / 2;
  if (isSafe) return [text];
  const packed = `pt1.${checksum(text)}.${Buffer.from(text).toString('base64')}`;
  return Array.from({ length: Math.ceil(packed.length / PART_LENGTH) }, (_, part) => {
    return (part > 0 ? NEXT_PART : '') + packed.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH);
  });
}

export function isPacked(stored: string): boolean {
  return PACKED.test(stored);
}

/** The text of a stored value, or of its parts put together. `what` starts a sentence about it. */
export function unpack(stored: string, what: string): string {
  const [, sum, body] = PACKED.exec(stored) ?? [];
  if (body === undefined) return stored;
  const text = Buffer.from(body.replaceAll(NEXT_PART, ''), 'base64').toString();
  if (checksum(text) === sum) return text;
  throw new Fault('task', `${what} was changed or cut after it was saved.`, {
    remedy: 'Restore a version in the editor, or type it again.',
  });
}

/** A warning for each sign that Pandora has changed a test which was stored without packing. */
export function signsOfDamage(stored: string): string[] {
  const lines = unpack(stored, 'The test').split('\n');
  const garbled = lines.findIndex((line) => GARBLED_PARAMETER.test(line.slice(0, 2000))) + 1;
  // The browser sent each line end as two characters.
  const isCut = !isPacked(stored) && storedSize(lines.join('\r\n')) > MAX_STORED_BYTES - 500;
  return [
    garbled > 0 &&
      `Pandora seems to have garbled an address on line ${garbled} of the test, as it turns &currency= into ¤cy=. Check that line in the editor, and save.`,
    isCut &&
      `Pandora seems to have cut the test at line ${lines.length}, so what followed does not run. Paste it whole into the editor, and save.`,
  ].filter((sign) => sign !== false);
}

/** Nearly the size of a text once the console has written its spaces, quotes and brackets as entities. */
function storedSize(text: string): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const extra = 5 * count(/[^!-\uffff]|["']/g) + 4 * count(/[&\\()]/g) + 3 * count(/[<>]/g);
  return Buffer.byteLength(text) + extra + 8 * count(/\/\*|\*\//g) + 6 * count(/[\u00c0-\u00ff]/g);
}

function checksum(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}
