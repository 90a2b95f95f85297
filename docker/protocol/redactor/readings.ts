/** The ways in which a text can be read, so that a secret is found however it is spelt. */
import { decodeHTML } from 'entities/decode';

export type Span = [start: number, end: number];

export interface Reading {
  text: string;
  /** The part of the original text that a part of this one stands for. */
  source(start: number, end: number): Span;
}

/** One replacement. `at` and `to` are in the new text, `start` and `end` in the old. */
interface Edit {
  at: number;
  to: number;
  start: number;
  end: number;
}

/** As in JSON that holds a URL that holds a URL. */
const MAX_LAYERS = 4;

const ESCAPE = new RegExp(
  [
    /%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/,
    /(?:%|\\x)[\da-f]{2}|[%\\]u[\da-f]{4}|\\[^\da-z]|\\[nrt]/,
    /&#x?[\da-f]{1,10};|&[a-z\d]{2,32};/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

/** Hyphens, the margin of a diff, and the `+` that is a form's space. */
const JOINERS = /[+-]+/g;
const TAGS = /<\/?[a-z][^<>]{0,200}>/gi;
const NOT_PLAIN = /[^!-~]/gu;

const foldings = new Map<string, string>();

/** The text as it is, and then with one more layer of escapes undone each time. */
export function unescapedReadings(text: string): Reading[] {
  const readings: Reading[] = [];
  let next: Reading = { text, source: (start, end) => [start, end] };
  while (readings.length <= MAX_LAYERS && next.text !== readings.at(-1)?.text) {
    readings.push(next);
    next = rewritten(next, ESCAPE, unescaped);
  }
  return readings;
}

/** Adds to `readings` the last of them without what a layout puts inside a word. */
export function withLoosened(readings: readonly Reading[]): Reading[] {
  const joined = readings.slice(-1).map((last) => rewritten(last, JOINERS, () => ''));
  // Tags go last, and by themselves, since a secret can also be inside one.
  return [...new Set([...readings, ...joined, ...joined.map((reading) => rewritten(reading, TAGS, () => ''))])];
}

/** Without what a page or a font can change unasked: letter case, accents, width, spaces and invisible characters. */
export function fold(text: string): string {
  return text.replace(NOT_PLAIN, foldedCharacter).toLowerCase();
}

export function folded(reading: Reading): Reading {
  const plain = rewritten(reading, NOT_PLAIN, foldedCharacter);
  // Only ASCII is left in upper case, so no letter changes its length.
  return { ...plain, text: plain.text.toLowerCase() };
}

/** What a browser takes a byte for when it is not UTF-8. HTML numbers these characters as Windows-1252 does. */
export function legacyCharacter(byte: number): string {
  return decodeHTML(`&#${byte};`);
}

function foldedCharacter(character: string): string {
  let folding = foldings.get(character);
  if (folding === undefined) {
    const letters = character.normalize('NFKD').toUpperCase().toLowerCase();
    folding = letters.replace(/[\s\p{M}\p{Cc}\p{Cf}]/gu, '');
    foldings.set(character, folding);
  }
  return folding;
}

function unescaped(sequence: string): string {
  if (sequence.startsWith('&')) return decodeHTML(sequence);
  if (sequence.length === 2) return { n: '\n', r: '\n', t: '\t' }[sequence.charAt(1)] ?? sequence.charAt(1);
  const bytes = Buffer.from(sequence.replace(/[%\\ux]/gi, ''), 'hex');
  if (/^.u/i.test(sequence)) return String.fromCharCode(bytes.readUInt16BE());
  return bytes.length === 1 ? legacyCharacter(bytes.readUInt8()) : bytes.toString();
}

function rewritten(from: Reading, pattern: RegExp, replace: (found: string) => string): Reading {
  const text = from.text.replace(pattern, replace);
  if (text === from.text) return from;

  // Few texts hold a secret, so the way back is worked out only when it is asked for.
  let edits: Edit[] | undefined;
  const source: Reading['source'] = (start, end) => {
    edits ??= editsOf(from.text, pattern, replace);
    return from.source(unitAt(edits, start)[0], unitAt(edits, end - 1)[1]);
  };
  return { text, source };
}

/** Only a change of length moves what follows, so no other is listed. */
function editsOf(text: string, pattern: RegExp, replace: (found: string) => string): Edit[] {
  const edits: Edit[] = [];
  let growth = 0;
  for (const { 0: found, index: start } of text.matchAll(pattern)) {
    const [at, { length }] = [start + growth, replace(found)];
    growth += length - found.length;
    if (found.length > 1 || length !== 1) edits.push({ at, to: at + length, start, end: start + found.length });
  }
  return edits;
}

/** The part of the old text that one unit of the new stands for. */
function unitAt(edits: readonly Edit[], index: number): Span {
  let [low, high] = [0, edits.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((edits[middle]?.at ?? 0) <= index) low = middle + 1;
    else high = middle;
  }
  const { to = 0, start = 0, end = 0 } = edits[low - 1] ?? {};
  return index < to ? [start, end] : [end + index - to, end + index - to + 1];
}
