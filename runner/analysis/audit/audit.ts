import { basename } from 'node:path';
import { groupBy, sumOf } from '../../../docker/common/lists.ts';
import { plural } from '../../../docker/common/words.ts';
import { pageObjectAxis } from './axes/a1-page-objects.ts';
import { hierarchyAxis } from './axes/a2-hierarchy.ts';
import { fixtureAxis } from './axes/a3-fixtures.ts';
import { helperAxis } from './axes/a4-helpers.ts';
import { namingAxis } from './axes/a5-naming.ts';
import { waitAxis } from './axes/a6-waits.ts';
import { conventionAxis } from './axes/a7-conventions.ts';
import { ciAxis } from './axes/a8-ci.ts';
import { counted } from './axes/axis.ts';
import { detectFramework } from './inventory/framework.ts';
import { type History, readHistory } from './inventory/git.ts';
import { filesOf, type Inventory } from './inventory/inventory.ts';
import type { Role } from './inventory/names.ts';
import { takeInventory } from './inventory/take-inventory.ts';
import type { Workspace } from './inventory/workspace.ts';
import {
  type Audit,
  type AuditRefusal,
  type Axis,
  type CategorySize,
  FRAMEWORKS,
  type Framework,
  type Recommendation,
} from './result.ts';

export interface AuditOptions {
  /** Audit for this framework, whatever package.json says. */
  framework?: Framework;
  /** Audit a suite that is too small, too. */
  force?: boolean;
  gitTimeLimitMs?: number;
}

const AXES = [pageObjectAxis, hierarchyAxis, fixtureAxis, helperAxis, namingAxis, waitAxis, conventionAxis, ciAxis];
const MIN_TEST_FILES = 10;
const MIN_PAGE_OBJECTS = 3;
const GIT_TIME_LIMIT_MS = 10_000;

/** Audits a suite. It only reads: no file changes, and none of the suite's code or configuration runs. */
export function audit(workspace: Workspace, options: AuditOptions = {}): Audit | AuditRefusal {
  const detected = detectFramework(workspace, options.framework);
  if (!detected) return unknownFramework(workspace);
  const notes = detected.others.map(
    (other) => `The packages also depend on ${other}: audit that suite with --framework ${other}.`,
  );
  const history = historyOf(workspace, options.gitTimeLimitMs ?? GIT_TIME_LIMIT_MS, notes);
  const inventory = takeInventory(workspace, detected, history, (note) => notes.push(note));
  const { tests, pageObjects, dataFixtures } = inventory;
  if (!options.force && (tests.length < MIN_TEST_FILES || pageObjects.length < MIN_PAGE_OBJECTS)) {
    return tooSmall(inventory, workspace);
  }
  const axes = AXES.map((axis) => axis(inventory));
  const fixtures = sizeOf(inventory, 'fixture', dataFixtures);
  const helpers = sizeOf(inventory, 'helper');
  return {
    framework: detected.framework,
    frameworkVersion: detected.version,
    language: tests.filter(({ path }) => /tsx?$/.test(path)).length > tests.length / 2 ? 'TypeScript' : 'JavaScript',
    repository: { name: basename(workspace.tree.root), commit: history?.commit ?? null },
    inventory: {
      testFiles: tests.length,
      pageObjects: pageObjects.length,
      fixtures: fixtures.files,
      helpers: helpers.files,
    },
    categories: { testFiles: sizeOf(inventory, 'test'), pageObjects: sizeOf(inventory, 'page'), fixtures, helpers },
    axes,
    recommendations: recommend(axes),
    notes: [...notes, ...workspace.tree.notes],
  };
}

function historyOf({ gitRoot }: Workspace, timeLimitMs: number, notes: string[]): History | undefined {
  const history = gitRoot ? readHistory(gitRoot, timeLimitMs) : { trouble: 'the folder is not in a git repository' };
  if (!('trouble' in history)) return history;
  notes.push(`Recent changes and committed env files were not looked at: ${history.trouble}.`);
  return undefined;
}

function sizeOf(inventory: Inventory, role: Role, dataFiles: string[] = []): CategorySize {
  const scripts = filesOf(inventory, role);
  const paths = [...scripts.map(({ path }) => path), ...dataFiles];
  const changed = inventory.changedIn90Days;
  return {
    files: paths.length,
    lines: sumOf(scripts, ({ lines }) => lines),
    changedIn90Days: changed ? paths.filter((path) => changed.has(path)).length : null,
  };
}

function unknownFramework(workspace: Workspace): AuditRefusal {
  const cause = 'No package.json depends on Playwright Test, Cypress, WebdriverIO or Selenium.';
  const remedy = `Name the framework with --framework ${FRAMEWORKS.join('|')}.`;
  return { refused: 'FRAMEWORK_UNKNOWN', message: [cause, ...workspace.tree.notes.slice(0, 3), remedy].join(' ') };
}

function tooSmall({ tests, pageObjects, framework }: Inventory, workspace: Workspace): AuditRefusal {
  const cause =
    `Patterns across files need at least ${MIN_TEST_FILES} test files and ${MIN_PAGE_OBJECTS} page object classes, and this ` +
    `${framework} suite has ${plural(tests.length, 'test file')} and ${plural(pageObjects.length, 'page object')}.`;
  const remedy = 'Run the audit command with --force to score what can be scored.';
  return { refused: 'TOO_SMALL', message: [cause, ...workspace.tree.notes.slice(0, 3), remedy].join(' ') };
}

/** One for each axis that does not pass: failures first, then by the number of findings. */
function recommend(axes: Axis[]): Recommendation[] {
  return axes
    .flatMap(({ id, verdict, findings }): Recommendation[] => {
      if (verdict !== 'WARN' && verdict !== 'FAIL') return [];
      const steps = [...groupBy(counted(findings), ({ rule }) => rule)].map(
        ([rule, [first, ...others]]) =>
          `${rule} (${plural(others.length + 1, 'place')}, first ${first.file}:${first.line}): ${first.fix}`,
      );
      return [{ axis: id, verdict, count: counted(findings).length, message: steps.join(' ') }];
    })
    .sort((a, b) => Number(b.verdict === 'FAIL') - Number(a.verdict === 'FAIL') || b.count - a.count);
}
