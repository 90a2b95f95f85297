/** Adds a good run to a baseline, within its caps. */
import { ACCEPTED_AFTER, type Baseline, type Edition, GoodRuns, WINDOW } from './baseline.ts';
import { type Fact, factsOf, requestFigures, stepFigure } from './facts.ts';
import { type Outline, outlineOf } from './outline.ts';
import { failingRequests, type GoodRun, slowSteps } from './pass-findings.ts';
import { addressKey } from './site.ts';

/** The most that each part of a baseline takes as JSON, in bytes. */
export const MAX_BYTES = { facts: 24_000, figures: 12_000, outlines: 28_000 };

const TIMES_OF_STEP = 20;
const FIGURES_OF_REQUEST = 6;

export function learn(before: Baseline | undefined, run: GoodRun, edition: Edition): Baseline {
  const isEdited = before !== undefined && before.fingerprint !== edition.fingerprint;
  // An edited step may do more than it did.
  const earlier = isEdited
    ? { ...before, figures: before.figures.filter(([name]) => !name.startsWith(stepFigure(''))) }
    : before;
  const good = new GoodRuns(earlier);
  const slow = slowSteps(run, good).map(({ fact }) => fact);
  const anomalies = [...slow, ...failingRequests(run).map(({ fact }) => fact)];
  // A slow run must not raise the bar for the next, until it turns out to be the way things are.
  const isAccepted = slow.some((fact) => good.streak(fact) + 1 >= ACCEPTED_AFTER);
  const keepsTimes = slow.every((fact) => good.isNoise(fact));
  const figures = isAccepted ? [] : (earlier?.figures ?? []);
  const runs = Math.min(WINDOW, good.count + 1);
  // What an edited test asks for that it did not before has no past, and counts as having always been so.
  const inherited = isEdited ? anomalies.filter(([subject]) => good.values(subject).length === 0) : [];
  return {
    ...edition,
    runs,
    facts: withFacts(earlier?.facts ?? [], [...factsOf(run.log, run.endMs), ...slow], { anomalies, inherited, runs }),
    figures: keepsTimes || isAccepted ? withFigures(figures, run) : figures,
    outlines: run.pages.length > 0 ? outlinesOf(run, good.outlines) : [...good.outlines],
  };
}

/** Past the cap, this run's anomalies are kept first, and then what has been seen most often. */
function withFacts(
  earlier: Baseline['facts'],
  now: readonly Fact[],
  { anomalies, inherited, runs }: { anomalies: Fact[]; inherited: Fact[]; runs: number },
): Baseline['facts'] {
  const idOf = ([subject, value]: readonly [string, string, number?]): string => `${subject}\n${value}`;
  const always = 2 ** runs - 1;
  const facts = new Map(
    earlier.map((fact): [string, Baseline['facts'][number]] => [
      idOf(fact),
      [fact[0], fact[1], (fact[2] << 1) & always],
    ]),
  );
  for (const fact of now) facts.set(idOf(fact), [...fact, (facts.get(idOf(fact))?.[2] ?? 0) | 1]);
  for (const fact of inherited) facts.set(idOf(fact), [...fact, always]);

  const first = new Set(anomalies.map(idOf));
  const weighed = [...facts].map(([id, fact]) => ({
    fact,
    weight: (first.has(id) ? WINDOW : 0) + fact[2].toString(2).replaceAll('0', '').length,
  }));
  // Of two that were seen as often, the later stays, or nothing new could ever get in.
  const ranked = weighed
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight || a.fact[2] - b.fact[2]);
  return within(
    MAX_BYTES.facts,
    ranked.map(({ fact }) => fact),
  );
}

/** Past the cap, the steps' times are kept first, and then this run's requests. */
function withFigures(earlier: Baseline['figures'], { steps, log }: GoodRun): Baseline['figures'] {
  if (steps.length === 0) return earlier;
  const before = new Map(earlier);
  const extended = (name: string, value: number, length: number): [string, number[]] => [
    name,
    [...(before.get(name) ?? []), Math.round(value)].slice(-length),
  ];
  const now = new Map([
    ...steps.map(({ name, ms }) => extended(stepFigure(name), ms, TIMES_OF_STEP)),
    ...[...requestFigures(log)].map(([name, value]) => extended(name, value, FIGURES_OF_REQUEST)),
  ]);
  return within(MAX_BYTES.figures, [...now, ...earlier.filter(([name]) => !now.has(name))]);
}

function outlinesOf({ log, pages }: GoodRun, earlier: readonly Outline[]): Outline[] {
  const used = [...new Set(log.calls.flatMap(({ element }) => element ?? []))];
  const now = pages.flatMap((page) => outlineOf(page, used, earlier) ?? []);
  // A page that was visited but too busy to be pictured keeps the outlines that it had.
  const visited = new Set(log.navigations.map(({ url }) => addressKey(url)));
  const outlines = [...now, ...earlier.filter(({ page }) => visited.has(page) && !now.some((it) => it.page === page))];
  return within(MAX_BYTES.outlines, [
    ...new Map(outlines.map((outline) => [`${outline.page} ${outline.keys}`, outline])).values(),
  ]);
}

/** As many of the items as fit, the first ones first. */
function within<Item>(maxBytes: number, items: readonly Item[]): Item[] {
  let room = maxBytes - 1;
  return items.filter((item) => {
    const bytes = Buffer.byteLength(JSON.stringify(item)) + 1;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  });
}
