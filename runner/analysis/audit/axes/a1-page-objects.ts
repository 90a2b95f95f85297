import { groupBy } from '../../../../docker/common/lists.ts';
import { firstFew, plural } from '../../../../docker/common/words.ts';
import type { Inventory, SuiteFile } from '../inventory/inventory.ts';
import type { Axis, Finding } from '../result.ts';
import { notApplicable, percent } from './axis.ts';
import { pageObjectCoverage } from './coverage.ts';

export const HEALTHY_COVERAGE = 0.9;
const FAILING_COVERAGE = 0.5;
const MAX_OBJECTS_PER_PAGE = 2;
const OVERLOADED_PAGES = 5;

export function pageObjectAxis(inventory: Inventory): Axis {
  const { total, uncovered } = pageObjectCoverage(inventory);
  if (!inventory.files.some(({ role }) => role === 'page') && inventory.pageObjects.length === 0) {
    return notApplicable('A1', 'no page objects');
  }
  if (total === 0) return notApplicable('A1', 'no test works with the UI');
  const covered = total - uncovered.length;
  const asserts = assertionsInPageObjects(inventory);
  const isHealthy = covered / total > HEALTHY_COVERAGE;
  const outside = uncovered
    .sort((a, b) => b.selectors.length - a.selectors.length)
    .map((test): Finding => ({ ...bypass(test), ...(isHealthy && { advice: true }) }));
  const coverage = percent(covered, total);
  return {
    id: 'A1',
    verdict: covered / total < FAILING_COVERAGE ? 'FAIL' : isHealthy && asserts.length === 0 ? 'PASS' : 'WARN',
    score: `${coverage}% coverage${asserts.length > 0 ? `, ${plural(asserts.length, 'assertion')} in page objects` : ''}`,
    measures: { coveragePercent: coverage, uiTestFiles: total, coveredTestFiles: covered, assertions: asserts.length },
    findings: [...outside, ...asserts, ...blindNavigations(inventory), ...pageRatios(inventory)],
  };
}

export function assertionsInPageObjects({ files, pageObjects }: Inventory): Finding[] {
  const pagesByFile = groupBy(pageObjects, ({ file }) => file);
  return files.flatMap(({ path, role, assertionLines }) =>
    assertionLines.flatMap((line) => {
      const page = pagesByFile.get(path)?.find((it) => line >= it.line && line <= it.endLine);
      if (!page && (role !== 'page' || pagesByFile.has(path))) return [];
      return {
        rule: 'pom-asserts',
        file: path,
        line,
        message: `${page?.name ?? 'A page object'} makes an assertion.`,
        fix: 'Expose the element or its value, and assert in the test.',
      };
    }),
  );
}

function bypass({ path: file, selectors, tests }: SuiteFile): Finding {
  const [first] = selectors;
  if (!first) {
    const fix = 'Reach the page through a page object.';
    return { rule: 'no-page-object', file, line: tests[0]?.line ?? 1, message: 'The test uses no page object.', fix };
  }
  const message = `The test file has ${plural(selectors.length, 'inline selector')}.`;
  return { rule: 'inline-selector', file, line: first.line, message, fix: 'Move the selectors into a page object.' };
}

function blindNavigations({ pageObjects }: Inventory): Finding[] {
  return pageObjects.flatMap(({ file, name, methods }) =>
    methods
      .filter(({ navigatesBlind }) => navigatesBlind)
      .map((method) => ({
        rule: 'void-navigation',
        file,
        line: method.line,
        message: `${name}.${method.name} leads to another page and returns nothing.`,
        fix: 'Return the page object of the page that it leads to.',
        advice: true,
      })),
  );
}

function pageRatios({ pageObjects }: Inventory): Finding[] {
  const openings = pageObjects.flatMap((page) => page.urls.map((url) => ({ url, page })));
  const fragmented = [...groupBy(openings, ({ url }) => url)]
    .filter(([, group]) => group.length > MAX_OBJECTS_PER_PAGE)
    .map(
      ([url, group]): Finding => ({
        rule: 'fragmented-page',
        file: group[0].page.file,
        line: group[0].page.line,
        message: `${group.length} page objects open ${url}: ${firstFew(group.map(({ page }) => page.name))}.`,
        fix: 'Keep one page object for the page, and make the others its components.',
        advice: true,
      }),
    );
  const overloaded = pageObjects
    .filter(({ urls }) => urls.length >= OVERLOADED_PAGES)
    .map(
      ({ file, line, name, urls }): Finding => ({
        rule: 'overloaded-page-object',
        file,
        line,
        message: `${name} opens ${urls.length} different pages.`,
        fix: 'Split it into one page object for each page.',
        advice: true,
      }),
    );
  return [...fragmented, ...overloaded];
}
