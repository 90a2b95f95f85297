import { formsOf, linesOf } from './forms.ts';
import { FragmentIndex, RUN_LENGTH } from './fragment-index.ts';
import { passwordSpans } from './logins.ts';
import { fold, type Reading, type Span, unescapedReadings, withLoosened } from './readings.ts';

export const MASK = '***';

/** An ellipsis, after what may be half an escape sequence or colour code. */
const CUT_AFTER = /^\s*(?:[%\\&][%\\#\w]{0,18}|\[[\d;]*|\ufffd)?(?=…|\.\.\.)/;
/** An ellipsis, before what may be the other half. */
const CUT_BEFORE = /(?:…|\.\.\.)(?:[#\w]{0,5};|[\da-fu%\\"\ufffd]{0,20})\s*$/i;
const CUT_REACH = 26;

/** Past this much of secrets, their base64 and their misreadings are found only whole or at a cut, to bound memory. */
const FULLY_INDEXED_LENGTH = 32_000;

/** Finds secrets in a text, whole or in part, however it spells them. The password of any address is one. */
export class Masker {
  /** Looked for as they are, which is all that a short secret gets: a looser match would hide ordinary words. */
  readonly #wholes = new Set<string>();
  readonly #fragments = new FragmentIndex();

  constructor(secrets: readonly string[]) {
    let length = 0;
    for (const secret of [...new Set(secrets.flatMap(linesOf))].sort((a, b) => a.length - b.length)) {
      length += secret.length;
      // Reading a text also undoes what only looks like an escape in the secret, so that is read in the same ways.
      for (const form of new Set(formsOf(secret))) {
        const runs = secret.length >= RUN_LENGTH && (form === secret || length <= FULLY_INDEXED_LENGTH);
        const readings = unescapedReadings(form);
        for (const { text } of readings) if (text.trim()) this.#wholes.add(text);
        for (const { text } of runs ? withLoosened(readings) : readings) this.#fragments.add(text, runs);
      }
    }
  }

  /** With `sparesWords`, a part of a secret stays if it could be ordinary words: it mixes no digit with its letters. */
  mask(text: string, sparesWords = false): string {
    let [result, copied] = ['', 0];
    for (const [start, end] of this.find(text, sparesWords)) {
      result += text.slice(copied, start) + MASK;
      copied = end;
    }
    return wellFormed(result + text.slice(copied));
  }

  /** The parts of a text that `mask` hides, in order. */
  find(text: string, sparesWords = false): Span[] {
    if (this.#wholes.size === 0 && !/@|%(?:25)*40|…/.test(text)) return [];
    const [sure, runs]: [Span[], Span[]] = [[], []];
    const readings = unescapedReadings(text);
    for (const reading of readings) for (const span of passwordSpans(reading.text)) sure.push(reading.source(...span));
    for (const reading of this.#wholes.size > 0 ? withLoosened(readings) : []) {
      for (const whole of this.#wholes) for (const span of occurrences(whole, reading)) sure.push(span);
      this.#fragments.find(reading, (kind, start, end) => {
        const halfEscape = kind === 'tail' ? undefined : CUT_AFTER.exec(text.slice(end, end + CUT_REACH))?.[0];
        if (halfEscape !== undefined) sure.push([start, end + halfEscape.length]);
        else if (kind === 'run') runs.push([start, end]);
        else if (kind === 'tail' && CUT_BEFORE.test(text.slice(Math.max(0, start - CUT_REACH), start)))
          sure.push([start, end]);
      });
    }
    const hidden = merged(runs).filter((run) => !sparesWords || this.#isNoWord(text.slice(...run)));
    return merged([...sure, ...hidden]);
  }

  #isNoWord(part: string): boolean {
    return (
      (/\d/.test(part) && /\p{L}/u.test(part)) || [...this.#wholes].some((whole) => fold(part).includes(fold(whole)))
    );
  }
}

/** An image's Node may be older than `toWellFormed`. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Cs}/gu, '\ufffd');
}

function* occurrences(whole: string, { text, source }: Reading): Generator<Span> {
  for (let at = text.indexOf(whole); at >= 0; at = text.indexOf(whole, at + whole.length))
    yield source(at, at + whole.length);
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}
