import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Program } from '@babel/types';
import { isScript, parseSource } from '../../runner/analysis/source/parse.ts';
import { SourceTree } from '../../runner/analysis/source/source-tree.ts';
import type { JournalTest } from '../../runner/harvest/journal.ts';
import { PASTED_TEST } from '../../runner/plan/plan.ts';
import { EVIDENCE_MARK, type TestFiles } from '../../runner/source/source.ts';
import { wasSkipped } from './gate.ts';
import { type SkipGuard, skipGuards } from './skip-guards.ts';

const TITLE = /^(\p{L}[\p{L}\d_-]*): \S/u;
const SWITCH = /^PERSONA_\w+_BLOCKED$|^_BLOCKED$|_SERVICE_ENABLED$/;
const SWITCHES = 'PERSONA_<X>_BLOCKED=true or <NAME>_SERVICE_ENABLED=false';

type FileGuard = SkipGuard & { file: string };

/**
 * Where a suite breaks the persona rules: each title reads `<persona>: <flow>`, and each skip goes through a variable.
 * The source shows the skips that could happen, and the run those that did.
 */
export function personaFindings(
  tests: readonly JournalTest[],
  source: TestFiles,
  env: Record<string, string>,
): string[] {
  const guards = guardsIn(source, tests);
  const switchedOff = Object.keys(env).filter((name) => isSwitchedOff(name, env[name]));
  const named = (test: JournalTest): string => `"${test.planned.titles.join(' > ')}"`;
  const findings = [
    ...tests.filter((test) => !personaOf(test)).map((test) => `${named(test)} is not titled "<persona>: <flow>".`),
    ...guards
      .filter(({ waits, imports, words }) => waits || !(imports || words.some((word) => SWITCH.test(word))))
      .map(({ file, line }) => `The skip at ${file}:${line} must depend only on ${SWITCHES}.`),
    ...tests
      .filter((test) => wasSkipped(test) && !switchedOff.some((name) => explains(name, test, guards)))
      .map((test) => `${named(test)} was skipped, but not by ${SWITCHES}.`),
  ];
  return [...new Set(findings)];
}

function personaOf({ planned }: JournalTest): string | undefined {
  return TITLE.exec(planned.titles.at(-1) ?? '')?.[1];
}

function isSwitchedOff(name: string, value = ''): boolean {
  const wanted = /^PERSONA_\w+_BLOCKED$/.test(name) ? 'true' : /\w_SERVICE_ENABLED$/.test(name) && 'false';
  return value.trim().toLowerCase() === wanted;
}

/** Whether the variable is the test's own persona's, or is named by the skip's reason or by a condition in its file. */
function explains(variable: string, test: JournalTest, guards: readonly FileGuard[]): boolean {
  if (variable === `PERSONA_${personaOf(test)?.toUpperCase().replaceAll('-', '_')}_BLOCKED`) return true;
  const annotations = [...test.planned.annotations, ...(test.attempts.at(-1)?.result?.annotations ?? [])];
  const reason = annotations.findLast(({ type }) => type === 'skip' || type === 'fixme')?.description ?? '';
  if (reason.split(/\W+/).includes(variable)) return true;

  const [, service] = /^(.+)_SERVICE_ENABLED$/.exec(variable) ?? [];
  const words = guards.filter(({ file }) => isFileOf(test, file)).flatMap((guard) => guard.words);
  return service !== undefined && words.some((word) => [variable, service].includes(word.toUpperCase()));
}

function isFileOf({ planned }: JournalTest, file: string): boolean {
  return `/${file}`.endsWith(`/${planned.file}`);
}

/** The skips of the files that had a test in the run. */
function guardsIn(source: TestFiles, tests: readonly JournalTest[]): FileGuard[] {
  const of = (file: string, program: Program | undefined): FileGuard[] =>
    program ? skipGuards(program).map((guard) => ({ ...guard, file })) : [];
  if (source.kind === 'file') return tests.length > 0 ? of(PASTED_TEST, parseSource(source.text)) : [];
  const tree = new SourceTree(source.dir);
  return tree
    .walk('.', (folder) => existsSync(join(tree.root, folder, EVIDENCE_MARK)))
    .filter((file) => isScript(file) && tests.some((test) => isFileOf(test, file)))
    .flatMap((file) => of(file, tree.sourceOnce(file)?.program));
}
