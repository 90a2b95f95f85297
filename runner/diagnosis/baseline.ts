/** What one test's recent good runs from one location had in common, and what differed between them. */
import type { Fact } from './facts.ts';
import type { Outline } from './outline.ts';

export interface Baseline extends Edition {
  /** How many good runs it covers: at most `WINDOW`. */
  runs: number;
  /** Bit 0 of `seen` stands for the latest good run, bit 1 for the one before, and so on. */
  facts: [...Fact, seen: number][];
  /** The latest values of each time and size, the oldest first. */
  figures: [name: string, values: number[]][];
  /** From the last good run that was pictured. */
  outlines: Outline[];
}

/** Which text of the test ran. */
export interface Edition {
  fingerprint: string;
  commit?: string;
}

/** As many runs as a small integer has bits. */
export const WINDOW = 30;

/** A change that has lasted for this many good runs is the new normal. */
export const ACCEPTED_AFTER = 12;

/** A value that the last so many good runs all had is the usual one. */
const STEADY_RUNS = 5;

/** Answers questions about a baseline. Without one, it has seen nothing. */
export class GoodRuns {
  readonly count: number;
  readonly outlines: readonly Outline[];
  readonly #facts = new Map<string, Map<string, number>>();
  readonly #figures: Map<string, number[]>;

  constructor(baseline?: Baseline) {
    this.count = baseline?.runs ?? 0;
    this.outlines = baseline?.outlines ?? [];
    this.#figures = new Map(baseline?.figures);
    for (const [subject, value, seen] of baseline?.facts ?? [])
      this.#facts.set(subject, (this.#facts.get(subject) ?? new Map()).set(value, seen));
  }

  values(subject: string): string[] {
    return [...(this.#facts.get(subject)?.keys() ?? [])];
  }

  saw(fact: Fact): boolean {
    return this.#history(fact).includes('1');
  }

  /** In how many good runs in a row, up to the latest, the fact held. */
  streak(fact: Fact): number {
    return this.#history(fact).replace(/^.*0/, '').length;
  }

  /** Whether, before its present streak, the fact held in half of the good runs, or came and went twice. */
  isNoise(fact: Fact): boolean {
    const before = this.#history(fact).replace(/1+$/, '');
    const spells = before.match(/1+/g) ?? [];
    return spells.length >= 2 || spells.join('').length * 2 >= before.length;
  }

  /** Whether the test is known to pass while the fact holds. */
  tolerates(fact: Fact): boolean {
    return this.saw(fact) && (this.streak(fact) > 0 || this.isNoise(fact));
  }

  /** The values that the subject had in each of the latest good runs. */
  steady(subject: string): string[] {
    return this.values(subject).filter((value) => this.streak([subject, value]) >= Math.min(this.count, STEADY_RUNS));
  }

  /** The steady value whose place a new one has taken. A subject that varies between good runs has none. */
  replaced(fact: Fact): string | undefined {
    const [usual, ...others] = this.steady(fact[0]);
    return this.tolerates(fact) || others.length > 0 ? undefined : usual;
  }

  /** In rising order. */
  figures(name: string): number[] {
    return (this.#figures.get(name) ?? []).toSorted((a, b) => a - b);
  }

  median(name: string): number | undefined {
    const values = this.figures(name);
    return values[Math.floor(values.length / 2)];
  }

  /** One digit for each good run, the oldest first. */
  #history([subject, value]: Fact): string {
    return (this.#facts.get(subject)?.get(value) ?? 0).toString(2).padStart(this.count, '0');
  }
}
