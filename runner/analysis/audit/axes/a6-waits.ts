import { groupBy } from '../../../../docker/common/lists.ts';
import { firstFew, plural } from '../../../../docker/common/words.ts';
import type { Inventory, SuiteFile } from '../inventory/inventory.ts';
import type { Axis, Finding, Framework } from '../result.ts';
import { notApplicable } from './axis.ts';
import { hardSleeps } from './hard-sleeps.ts';

const FAILING_SLEEPS = 10;
const TOO_MANY_TIMEOUTS = 3;

export const INSTEAD_OF_SLEEP: Record<Framework, string> = {
  playwright: 'Wait for the outcome instead, as in await expect(locator).toBeVisible().',
  cypress: "Wait for the request with cy.intercept() and cy.wait('@alias'), or assert with .should().",
  webdriverio: 'Wait for the outcome instead, with waitForDisplayed() or browser.waitUntil().',
  'selenium-webdriver': 'Wait for the outcome instead, as in driver.wait(until.elementLocated(locator)).',
};

export function waitAxis({
  files,
  graph,
  framework,
  runs,
}: Pick<Inventory, 'files' | 'graph' | 'framework' | 'runs'>): Axis {
  if (files.length === 0) return notApplicable('A6', 'no tests');
  const sleeps = hardSleeps(files, graph).map(
    ({ file, line, code }): Finding => ({
      rule: 'hard-sleep',
      file,
      line,
      message: `${code} sleeps for a fixed time.`,
      fix: INSTEAD_OF_SLEEP[framework],
    }),
  );
  const misses = framework === 'playwright' ? webFirstMisses(files) : [];
  const timeouts = distinctTimeouts(files);
  const mismatches = retryMismatches(files, runs);
  const findings = [...sleeps, ...misses, ...(timeouts.length >= TOO_MANY_TIMEOUTS ? timeouts : []), ...mismatches];
  return {
    id: 'A6',
    verdict: sleeps.length >= FAILING_SLEEPS ? 'FAIL' : findings.length > 0 ? 'WARN' : 'PASS',
    score: plural(sleeps.length, 'hard-coded sleep'),
    measures: {
      sleeps: sleeps.length,
      webFirstMisses: misses.length,
      distinctTimeouts: timeouts.length,
      retryMismatches: mismatches.length,
    },
    findings,
  };
}

export function webFirstMisses(files: SuiteFile[]): Finding[] {
  return files.flatMap(({ path, webFirstMisses: misses }) =>
    misses.map(({ line, read, matcher }) => ({
      rule: 'web-first-miss',
      file: path,
      line,
      message: `expect(await ….${read}()) looks once and does not wait.`,
      fix: `Use await expect(${read === 'title' ? 'page' : 'locator'}).${matcher}(), which keeps trying.`,
    })),
  );
}

/** One finding for each value, at its first use. */
function distinctTimeouts(files: SuiteFile[]): Finding[] {
  const uses = files.flatMap(({ path, timeouts }) => timeouts.map((timeout) => ({ ...timeout, file: path })));
  const groups = [...groupBy(uses, ({ ms }) => ms).values()].sort((a, b) => b.length - a.length);
  return groups.map(([{ file, line, ms }, ...others]) => ({
    rule: 'mixed-timeouts',
    file,
    line,
    message: `A timeout of ${ms} ms, in ${plural(others.length + 1, 'place')}, is one of ${groups.length} different ones.`,
    fix: 'Set the usual timeout in the config, and keep one named constant for slow steps.',
  }));
}

function retryMismatches(files: SuiteFile[], runs: Inventory['runs']): Finding[] {
  const policies = new Set(runs.map(({ retries }) => retries.value));
  if (policies.size === 0 || policies.has(null)) return [];
  return files.flatMap(({ path, retries }) =>
    retries
      .filter(({ count }) => !policies.has(count))
      .map(({ line, count }) => ({
        rule: 'retry-mismatch',
        file: path,
        line,
        message: `Retries are ${count} here, but ${firstFew([...policies].map(String))} for the suite.`,
        fix: "Remove the override, so that the runner's config decides.",
      })),
  );
}
