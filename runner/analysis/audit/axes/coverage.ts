import { groupBy } from '../../../../docker/common/lists.ts';
import type { Fixture } from '../facts/facts.ts';
import { filesOf, type Inventory, type SuiteFile } from '../inventory/inventory.ts';
import { roleByName } from '../inventory/names.ts';
import { fileOf, nameOf, reachable, type SymbolId, symbolId } from '../inventory/symbol-graph.ts';

export interface Coverage {
  /** The test files that work with the UI at all. */
  total: number;
  /** Those with an inline selector, or without a page object. */
  uncovered: SuiteFile[];
}

const BUILT_IN_FIXTURES = new Set(['page', 'context', 'browser', 'request']);

export function pageObjectCoverage(inventory: Inventory): Coverage {
  const { graph, tests } = inventory;
  const toPages = symbolsLeadingToPages(inventory);
  const givesPage = pageFixtures(inventory, toPages);
  const usesPageObject = (test: SuiteFile): boolean =>
    graph.declaredIn(test.path).some((symbol) => graph.usedBy(symbol).some((used) => toPages.has(used))) ||
    givesPage(test) ||
    // Page objects that are generated, or kept in another package, are known only by the name of the import.
    test.loads.some(
      ({ specifier }) =>
        !graph.scripts.get(test.path)?.targets.has(specifier) && roleByName(`${specifier}/_`) === 'page',
    );
  const covered = new Set(tests.filter((test) => test.selectors.length === 0 && usesPageObject(test)));
  const uncovered = tests.filter(
    (test) => !covered.has(test) && (test.driverLines.length > 0 || test.fixturesAsked.has('page')),
  );
  return { total: covered.size + uncovered.length, uncovered };
}

/** Page objects, and whatever is built from them: an instance, an object that gathers them, a flow. */
function symbolsLeadingToPages(inventory: Inventory): Set<SymbolId> {
  const { graph, files, pageObjects } = inventory;
  const pages = [
    ...pageObjects.map(({ file, binding }) => symbolId(file, binding)),
    ...filesOf(inventory, 'page').flatMap(({ path }) => graph.declaredIn(path)),
  ];
  // An extended `test` mentions every fixture, but a test gets only those that it asks for.
  const extendsTest = (symbol: SymbolId): boolean => {
    const facts = graph.scripts.get(fileOf(symbol))?.facts;
    const uses = facts?.fixtures.length ? facts.declarations.get(nameOf(symbol))?.uses : undefined;
    return [...(uses ?? [])].some((name) => name.endsWith('.extend'));
  };
  const symbols = files.flatMap(({ path, role }) => (role === 'test' ? [] : graph.declaredIn(path)));
  const edges = symbols.flatMap((user) =>
    extendsTest(user) ? [] : graph.usedBy(user).map((used) => ({ user, used })),
  );
  const users = groupBy(edges, ({ used }) => used);
  return reachable(pages, (used) => users.get(used)?.map(({ user }) => user) ?? []);
}

/** Whether a test asks for a fixture that hands it a page object, among the fixtures that its imports define. */
function pageFixtures({ graph, files }: Inventory, toPages: Set<SymbolId>): (test: SuiteFile) => boolean {
  const defined = files.flatMap(({ path, fixtures }) => fixtures.map((fixture) => ({ ...fixture, path })));
  const byName = groupBy(defined, ({ name }) => (BUILT_IN_FIXTURES.has(name) ? undefined : name));
  const importsOf = (path: string): Iterable<string> => graph.scripts.get(path)?.targets.values() ?? [];
  const closures = new Map<string, Set<string>>();
  const closureOf = (path: string): Set<string> => {
    const closure = closures.get(path) ?? reachable([path], importsOf);
    closures.set(path, closure);
    return closure;
  };
  return (test) => {
    const isVisible = (path: string): boolean => [...importsOf(test.path)].some((it) => closureOf(it).has(path));
    const named = (names: Iterable<string>): (Fixture & { path: string })[] =>
      [...names].flatMap((name) => byName.get(name)?.filter(({ path }) => isVisible(path)) ?? []);
    return [...reachable(named(test.fixturesAsked), ({ needs }) => named(needs))].some(({ path, uses }) =>
      [...uses].some((name) => graph.lookup(path, name).some((symbol) => toPages.has(symbol))),
    );
  };
}
