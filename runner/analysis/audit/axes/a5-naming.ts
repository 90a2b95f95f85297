import { groupBy } from '../../../../docker/common/lists.ts';
import { plural } from '../../../../docker/common/words.ts';
import type { SelectorKind } from '../facts/facts.ts';
import { filesOf, type Inventory } from '../inventory/inventory.ts';
import { stemOf } from '../inventory/names.ts';
import type { Axis, Finding, Place } from '../result.ts';
import { notApplicable, percent } from './axis.ts';

/** One place that follows a pattern. */
interface Usage extends Place {
  pattern: string | undefined;
}

interface Dimension {
  key: string;
  rule: string;
  subject: string;
  /** The usages of each file, which votes for the pattern that it follows most. */
  usages(inventory: Inventory): Usage[][];
  /** Where some patterns are worse than others, however common they are: the higher, the worse. */
  drawback?: Record<string, number>;
}

const ADOPTED_SHARE = 0.2;

/** How easily a change to the page breaks each kind of selector. */
const BRITTLENESS: Record<SelectorKind, number> = { 'role or label': 0, 'test id': 0, text: 1, CSS: 2, XPath: 3 };

const DIMENSIONS: Dimension[] = [
  {
    key: 'fileNames',
    rule: 'file-naming',
    subject: 'Test file names',
    usages: ({ tests }) => tests.map(({ path }) => [{ file: path, line: 1, pattern: suffixOf(path) }]),
  },
  {
    key: 'selectors',
    rule: 'selector-style',
    subject: 'Selectors',
    usages: ({ files }) =>
      files.map(({ path, selectors }) => selectors.map(({ line, kind }) => ({ file: path, line, pattern: kind }))),
    drawback: BRITTLENESS,
  },
  {
    key: 'methodNames',
    rule: 'method-naming',
    subject: 'Page object methods',
    usages: (inventory) =>
      filesOf(inventory, 'page').map(({ path, classes }) =>
        classes.flatMap(({ methods }) =>
          methods.map(({ name, line }) => ({ file: path, line, pattern: caseOf(name) })),
        ),
      ),
  },
  {
    key: 'describeTitles',
    rule: 'describe-style',
    subject: 'Describe titles',
    usages: ({ tests }) =>
      tests.map(({ path, describes }) =>
        describes.map(({ line, title }) => ({ file: path, line, pattern: styleOf(title) })),
      ),
  },
];

export function namingAxis(inventory: Inventory): Axis {
  if (inventory.tests.length === 0) return notApplicable('A5', 'no tests');
  const measures: Axis['measures'] = {};
  const findings: Finding[] = [];
  for (const { key, rule, subject, usages, drawback } of DIMENSIONS) {
    const votes = usages(inventory).flatMap((inFile) => ranked(inFile)[0]?.[0] ?? []);
    const groups = ranked(votes);
    const share = (group: Usage[]): string => `${group[0]?.pattern} (${percent(group.length, votes.length)}%)`;
    const adopted = groups.filter((group) => group.length / votes.length > ADOPTED_SHARE);
    measures[key] = groups.map(share);
    const drawbackOf = ([{ pattern = '' }]: [Usage, ...Usage[]]): number => drawback?.[pattern] ?? 0;
    const [best, ...others] = adopted.toSorted((a, b) => drawbackOf(a) - drawbackOf(b));
    for (const group of others) {
      const [{ file, line, pattern }] = group;
      const message = `${subject} mix ${adopted.map(share).join(' and ')}.`;
      const fix = `Settle on ${best?.[0].pattern}: change the ${plural(group.length, 'file')} with ${pattern}, starting here.`;
      findings.push({ rule, file, line, message, fix });
    }
  }
  const mixed = new Set(findings.map(({ rule }) => rule)).size;
  const score = `${mixed} of ${DIMENSIONS.length} conventions mixed`;
  return { id: 'A5', verdict: mixed > 0 ? 'WARN' : 'PASS', score, measures, findings };
}

/** `*.spec` for `cart.spec.ts`: the language is no naming convention. */
export function suffixOf(path: string): string {
  const suffix = /[._-](spec|test|cy|e2e)$/i.exec(stemOf(path))?.[0];
  return suffix ? `*${suffix}` : 'no suffix';
}

function ranked(usages: Usage[]): [Usage, ...Usage[]][] {
  return [...groupBy(usages, ({ pattern }) => pattern).values()].sort((a, b) => b.length - a.length);
}

/** Undefined for a single word, which fits any convention. */
function caseOf(method: string): string | undefined {
  const name = method.replace(/^[_$]+/, '');
  if (name.includes('_')) return 'snake_case';
  return /^[A-Z]/.test(name) ? 'PascalCase' : /[A-Z]/.test(name) ? 'camelCase' : undefined;
}

function styleOf(title: string): string | undefined {
  if (/\s(tests?|suite|specs?)$/i.test(title)) return 'a "tests" suffix';
  return /^\p{Lu}/u.test(title) ? 'a capital' : /^\p{Ll}/u.test(title) ? 'lower case' : undefined;
}
