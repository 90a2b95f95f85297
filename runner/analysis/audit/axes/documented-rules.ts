import { plural } from '../../../../docker/common/words.ts';
import type { SelectorKind } from '../facts/facts.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Place } from '../result.ts';
import { assertionsInPageObjects, HEALTHY_COVERAGE } from './a1-page-objects.ts';
import { globalFixtures } from './a3-fixtures.ts';
import { suffixOf } from './a5-naming.ts';
import { webFirstMisses } from './a6-waits.ts';
import { percent } from './axis.ts';
import { pageObjectCoverage } from './coverage.ts';
import { hardSleeps } from './hard-sleeps.ts';

/** How the code stands against one sentence of the team's conventions. */
export interface Measurement {
  /** The rule in our own words. */
  rule: string;
  drifted: boolean;
  measured: string;
  /** The first place that breaks the rule. */
  example: Place | undefined;
}

const FOLLOWED_SHARE = 0.8;
const MIXED_TESTS_SHARE = 0.5;
const NEGATION = /\b(never|no|not|don['’]t|avoid|forbid(den)?|banned|prohibited)\b/i;
const SELECTOR_WORDS: [SelectorKind, RegExp][] = [
  ['role or label', /(get|find)By(Role|Label)|role[- ]based/i],
  ['test id', /data-(test|cy|qa)|test[- ]?ids?\b/i],
  ['XPath', /xpath/i],
  ['CSS', /\bcss\b/i],
];

/** Undefined for a sentence that is not recognised, or that the suite gives nothing to measure by. */
export function measureRule(sentence: string, inventory: Inventory): Measurement | undefined {
  const says = (pattern: RegExp): boolean => pattern.test(sentence);
  const forbids = says(NEGATION);
  const { files, graph } = inventory;
  if (forbids && says(/waitForTimeout|\bsleep|cy\.wait|browser\.pause|(hard|fixed)[- ]?(coded )?(wait|delay)/i)) {
    return never('no hard-coded sleeps', 'sleep', hardSleeps(files, graph));
  }
  if (says(/web[- ]first/i)) return never('web-first assertions', 'one-off read', webFirstMisses(files));
  if (says(/page[- ]?objects?|\bPOMs?\b/i)) {
    if (says(/assert|expect/i)) {
      return forbids
        ? never('no assertions in page objects', 'assertion', assertionsInPageObjects(inventory))
        : undefined;
    }
    if (says(/mandatory|required|\b(use|through|via)\b/i) && !forbids) return pageObjectsMandatory(inventory);
  }
  if (says(/\bAAA\b|arrange\W+act\W+(and )?assert/i)) return arrangeActAssert(inventory);
  if (says(/fixture/i) && (says(/per[- ](describe|test)/i) || (forbids && says(/global/i)))) {
    return never('no global fixtures', 'global fixture', globalFixtures(inventory));
  }
  return fileSuffix(sentence, inventory) ?? selectorRule(sentence, inventory);
}

function never(rule: string, noun: string, places: Place[]): Measurement {
  return { rule, drifted: places.length > 0, measured: plural(places.length, noun), example: places[0] };
}

function mostly(rule: string, nouns: string, total: number, breaches: Place[]): Measurement | undefined {
  if (total === 0) return undefined;
  const following = total - breaches.length;
  const measured = `${percent(following, total)}% of ${nouns} follow it`;
  return { rule, drifted: following / total < FOLLOWED_SHARE, measured, example: breaches[0] };
}

function pageObjectsMandatory(inventory: Inventory): Measurement | undefined {
  const { total, uncovered } = pageObjectCoverage(inventory);
  const places = uncovered.map(({ path, selectors }) => ({ file: path, line: selectors[0]?.line ?? 1 }));
  const measurement = mostly('tests use page objects', 'test files', total, places);
  return measurement && { ...measurement, drifted: (total - places.length) / total <= HEALTHY_COVERAGE };
}

function arrangeActAssert({ tests }: Inventory): Measurement | undefined {
  const all = tests.flatMap(({ path, tests: inFile }) => inFile.map((test) => ({ ...test, file: path })));
  const mixed = all.filter(({ actsAfterAsserting }) => actsAfterAsserting);
  const measurement = mostly('arrange, act, assert', 'tests', all.length, mixed);
  return measurement && { ...measurement, drifted: mixed.length / all.length >= MIXED_TESTS_SHARE };
}

function fileSuffix(sentence: string, { tests }: Inventory): Measurement | undefined {
  const named = [...affirmed(sentence).matchAll(/([._-](?:spec|test|cy|e2e))\.[jt]s/g)].map(
    ([, suffix]) => `*${suffix}`,
  );
  if (named.length === 0 || !/\bnamed?\b|naming|suffix|\bends?\b|extension|\*/i.test(sentence)) return undefined;
  const others = tests
    .filter(({ path }) => !named.includes(suffixOf(path)))
    .map(({ path }) => ({ file: path, line: 1 }));
  return mostly(`test files are named ${named.join(' or ')}`, 'test files', tests.length, others);
}

function selectorRule(sentence: string, { files }: Inventory): Measurement | undefined {
  const kindsIn = (text: string): SelectorKind[] =>
    SELECTOR_WORDS.flatMap(([kind, word]) => (word.test(text) ? kind : []));
  const selectors = files.flatMap(({ path, selectors: inFile }) => inFile.map((it) => ({ ...it, file: path })));
  const wanted = kindsIn(affirmed(sentence));
  if (wanted.length > 0) {
    const onlyRoles = wanted.length === 1 && /ByRole/.test(sentence) && !/ByLabel/.test(sentence);
    const others = selectors.filter(
      ({ kind, method }) => !wanted.includes(kind) || (onlyRoles && !method.endsWith('Role')),
    );
    return mostly(
      onlyRoles ? 'select by role' : `select by ${wanted.join(' or ')}`,
      'selectors',
      selectors.length,
      others,
    );
  }
  const banned = NEGATION.test(sentence) ? kindsIn(sentence) : [];
  if (banned.length === 0) return undefined;
  return never(
    `no selectors by ${banned.join(' or ')}`,
    'such selector',
    selectors.filter(({ kind }) => banned.includes(kind)),
  );
}

/** The clauses that ask for something: of "use roles over CSS, never XPath", only "use roles". */
function affirmed(sentence: string): string {
  const [preferred = ''] = sentence.split(/\b(?:over|instead of|rather than)\b/i);
  const clauses = preferred.split(
    /[;:]\s|,\s(?=(?:and |but )?(?:never|not?|always|use|prefer)\b)|\s(?:and|but)\s(?=never|not)/i,
  );
  return clauses.filter((clause) => !NEGATION.test(clause)).join(' ');
}
