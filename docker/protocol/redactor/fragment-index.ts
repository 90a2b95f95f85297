import { SHORTEST_FRAGMENT } from './forms.ts';
import { fold, folded, type Reading } from './readings.ts';

/** This many characters of a secret in a row are hidden wherever they stand. */
export const RUN_LENGTH = 8;

/** A `run` is hidden anywhere. The shorter `head` and `tail` of a secret are hidden only where a text was cut. */
const KINDS = ['run', 'head', 'tail'] as const;

export const HASHES = 2 ** 16;

export type FragmentKind = (typeof KINDS)[number];

/** The folded fragments of secrets, kept so that the time of a search does not grow with the secrets' length. */
export class FragmentIndex {
  readonly #fragments = { run: new Set<string>(), head: new Set<string>(), tail: new Set<string>() };
  /** The lengths of the fragments whose beginnings have the same hash. */
  readonly #lengths = new Array<number[] | undefined>(HASHES);

  /** With `runs` off, as for a short secret, only its ends are kept. */
  add(secret: string, runs: boolean): void {
    const text = fold(secret);
    for (let length = SHORTEST_FRAGMENT; length <= Math.min(text.length, 2 * RUN_LENGTH); length++) {
      this.#add('head', text.slice(0, length));
      this.#add('tail', text.slice(-length));
    }
    if (!runs) return;
    for (const run of runsOf(text)) this.#add('run', run);
    // Eight characters of which some are spaces fold to fewer.
    if (/[^!-~]/.test(secret)) for (const run of runsOf(secret)) this.#add('run', fold(run));
  }

  /** Visits each fragment in a reading, with the part of the original text that it stands for. */
  find(reading: Reading, visit: (kind: FragmentKind, start: number, end: number) => void): void {
    const { text, source } = folded(reading);
    for (let at = 0; at + SHORTEST_FRAGMENT <= text.length; at++) {
      const lengths = this.#lengths[hashAt(text, at)];
      if (!lengths) continue;
      for (const length of lengths) {
        const fragment = text.slice(at, at + length);
        for (const kind of KINDS) {
          if (this.#fragments[kind].has(fragment)) visit(kind, ...source(at, at + fragment.length));
        }
      }
    }
  }

  #add(kind: FragmentKind, fragment: string): void {
    if (fragment.length < SHORTEST_FRAGMENT) return;
    this.#fragments[kind].add(fragment);
    const hash = hashAt(fragment, 0);
    const lengths = this.#lengths[hash] ?? [];
    if (!lengths.includes(fragment.length)) this.#lengths[hash] = [...lengths, fragment.length];
  }
}

/** Of the few characters that begin at `at`. Cutting them out at every place of a trace would take seconds. */
export function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let next = at; next < at + SHORTEST_FRAGMENT; next++) hash = (hash * 31 + text.charCodeAt(next)) % HASHES;
  return hash;
}

function* runsOf(text: string): Generator<string> {
  for (let at = 0; at === 0 || at + RUN_LENGTH <= text.length; at++) yield text.slice(at, at + RUN_LENGTH);
}
