import { dirname } from 'node:path';
import { groupBy } from '../../../../docker/common/lists.ts';
import { firstFew, plural } from '../../../../docker/common/words.ts';
import { BODY } from '../facts/facts.ts';
import { filesOf, type Inventory, type SuiteFile } from '../inventory/inventory.ts';
import { stemOf, wordsOf } from '../inventory/names.ts';
import { fileOf, nameOf, type SymbolId, symbolId } from '../inventory/symbol-graph.ts';
import type { Axis, Finding } from '../result.ts';
import { notApplicable } from './axis.ts';
import { importCycles } from './import-cycles.ts';

const MAX_RATIO = 0.1;
/** This many helper files are never too many, however few the tests. */
const FEW_HELPERS = 5;
const ENOUGH_USERS = 2;
const FILLER_WORD = /^(helper|util|utilitie|utility|test|function|tool)$/;
const SYNONYMS = [
  ['http', 'api', 'request', 'client', 'rest', 'fetch'],
  ['auth', 'authentication', 'login', 'signin'],
  ['db', 'database', 'sql'],
  ['wait', 'sleep', 'delay'],
  ['common', 'shared', 'misc', 'general', ''],
];

export function helperAxis(inventory: Inventory): Axis {
  const helpers = filesOf(inventory, 'helper');
  const tests = inventory.tests.length;
  if (tests === 0) return notApplicable('A4', 'no tests');
  const cycles = importCycles(helpers, inventory.graph);
  const isMany = helpers.length > FEW_HELPERS;
  const overlaps = isMany ? overlapping(helpers) : [];
  const unused = tests < ENOUGH_USERS ? [] : littleUsed(helpers, inventory);
  const sprawl = helpers.slice(0, isMany && helpers.length / tests > MAX_RATIO ? 1 : 0).map(
    ({ path }): Finding => ({
      rule: 'helper-ratio',
      file: path,
      line: 1,
      message: `${helpers.length} helper files serve ${plural(tests, 'test file')}, which is more than one for every ten.`,
      fix: 'Merge the helpers into one file for each concern.',
    }),
  );
  const findings = [...cycles, ...sprawl, ...overlaps, ...unused];
  return {
    id: 'A4',
    verdict: cycles.length > 0 ? 'FAIL' : findings.length > 0 ? 'WARN' : 'PASS',
    score: `${plural(helpers.length, 'helper')} / ${plural(tests, 'test')}`,
    measures: {
      helpers: helpers.length,
      ratio: Number((helpers.length / tests).toFixed(3)),
      overlaps: overlaps.length,
      unused: unused.length,
      cycles: cycles.length,
    },
    findings,
  };
}

function overlapping(helpers: SuiteFile[]): Finding[] {
  return [...groupBy(helpers, ({ path }) => concernOf(path)).values()]
    .filter((group) => group.length > 1)
    .map((group) => ({
      rule: 'helper-overlap',
      file: group[0].path,
      line: 1,
      message: `The names of ${firstFew(group.map(({ path }) => path))} suggest one concern.`,
      fix: 'Merge them, or name each for what sets it apart.',
    }));
}

/** `http` for both `api-helper.ts` and `requestUtils.ts`. A name that says nothing is compared only within its folder. */
function concernOf(path: string): string | undefined {
  if (stemOf(path) === 'index') return undefined;
  const words = wordsOf(stemOf(path))
    .split(' ')
    .map((word) => word.replace(/(?<!s)s$/, ''))
    .filter((word) => !FILLER_WORD.test(word));
  const concerns = (words.length > 0 ? words : ['']).map(
    (word) => SYNONYMS.find((it) => it.includes(word))?.[0] ?? word,
  );
  const concern = [...new Set(concerns)].join(' ');
  return concern === 'common' ? dirname(path) : concern;
}

function littleUsed(helpers: SuiteFile[], inventory: Inventory): Finding[] {
  const users = countUsers(inventory);
  return helpers.flatMap(({ path, declarations }) => {
    const recent = inventory.changedIn90Days?.has(path);
    const age = recent === undefined ? '' : ` Its file ${recent ? 'changed' : 'has not changed'} in the last 90 days.`;
    const finding = (name: string, line: number, count: number): Finding => ({
      rule: 'unused-helper',
      file: path,
      line,
      message: `${name} is used by ${count === 0 ? 'no test file' : 'only one test file'}.${age}`,
      fix: count === 0 ? 'Delete it, unless something outside the suite calls it.' : 'Move it next to its one user.',
    });
    if (!users.has(symbolId(path, BODY))) return finding('This file', 1, 0);
    return [...new Set([...inventory.graph.exportsOf(path).values()].flat())].flatMap((symbol) => {
      const declared = fileOf(symbol) === path ? declarations.get(nameOf(symbol)) : undefined;
      const count = users.get(symbol) ?? 0;
      const name = nameOf(symbol) === 'default' ? 'The default export' : nameOf(symbol);
      return declared?.isCode && count < ENOUGH_USERS ? finding(name, declared.line, count) : [];
    });
  });
}

/** How many test files reach each declaration, by any path. Counting stops at the threshold, which keeps it linear. */
function countUsers({ graph, files, tests, entryPoints }: Inventory): Map<SymbolId, number> {
  const users = new Map<SymbolId, number>();
  const spread = (file: string, weight: number): void => {
    const reached = new Set(graph.declaredIn(file));
    for (const symbol of reached) {
      const before = users.get(symbol) ?? 0;
      if (before >= ENOUGH_USERS) continue;
      users.set(symbol, before + weight);
      for (const used of graph.usedBy(symbol)) reached.add(used);
      if (nameOf(symbol) === BODY) for (const loaded of graph.loadedBy(fileOf(symbol))) reached.add(loaded);
    }
  };
  for (const path of [...entryPoints, ...loadedUnseen(files)]) spread(path, ENOUGH_USERS);
  for (const { path } of tests) spread(path, 1);
  return users;
}

/**
 * Files that are loaded though no import names them: Cucumber's steps, and those that only register something and lie
 * beside a `require` of a computed name.
 */
function loadedUnseen(files: SuiteFile[]): string[] {
  const folders = new Set(files.flatMap(({ path, loadsByComputedName }) => (loadsByComputedName ? dirname(path) : [])));
  const registers = ({ path, exports }: SuiteFile): boolean => exports.size === 0 && folders.has(dirname(path));
  const definesSteps = ({ loads }: SuiteFile): boolean => loads.some(({ specifier }) => specifier.includes('cucumber'));
  return files.filter((file) => registers(file) || definesSteps(file)).map(({ path }) => path);
}
