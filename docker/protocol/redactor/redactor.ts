import { stripVTControlCharacters } from 'node:util';
import { passwordsIn } from './logins.ts';
import { Masker, wellFormed } from './mask.ts';
import type { Span } from './readings.ts';

export const MAX_ERROR_BYTES = 4000;

const CUT_MARK = '… [cut]';

/** The one way out for text from a test, a page or an engine: control codes go, then secrets, and only then is it cut. */
export class Redactor {
  readonly #masker: Masker;

  constructor(secrets: readonly string[] = []) {
    this.#masker = new Masker([...secrets, ...secrets.flatMap(passwordsIn)].map(printable));
  }

  text(raw: string, maxBytes = Number.POSITIVE_INFINITY): string {
    return cut(this.#masker.mask(printable(raw)), maxBytes);
  }

  /** With nothing changed but its secrets, for a file that a program reads. */
  masked(raw: string): string {
    return this.#masker.mask(raw);
  }

  /** Where a text has secrets. */
  find(raw: string): Span[] {
    return this.#masker.find(raw);
  }

  /** On one line, with no space at either end. */
  line(raw: string, maxBytes = Number.POSITIVE_INFINITY): string {
    return cut(oneLine(this.text(raw)), maxBytes);
  }

  /**
   * A line that names an agent or a module, and so keeps the words that it merely shares with a secret: the step "reset
   * password" must not become another module when someone chooses `Password-2031`.
   */
  name(raw: string, maxBytes = Number.POSITIVE_INFINITY): string {
    return cut(oneLine(this.#masker.mask(printable(raw), true)), maxBytes);
  }
}

function oneLine(text: string): string {
  return text.replace(/[\n\t]+/g, ' ').trim();
}

/** Cuts on a character boundary, so that the result and its mark fit in `maxBytes` of UTF-8. */
export function cut(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const room = new Uint8Array(Math.max(0, maxBytes - Buffer.byteLength(CUT_MARK)));
  return text.slice(0, new TextEncoder().encodeInto(text, room).read) + CUT_MARK;
}

/** Without colour codes, control codes and half characters. Not masked: for telling what a text is, never for showing. */
export function printable(raw: string): string {
  return wellFormed(stripVTControlCharacters(raw))
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\ufffe\uffff]/gu, '');
}
