import type { PlannedTest } from '../../docker/protocol/frames.ts';
import { MAX_ERROR_BYTES, type Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { Fault } from '../fault.ts';
import type { Execution } from '../harvest/observations.ts';
import { lostOnlyEvidence } from './blame/endings.ts';
import { brokenOffFault, incompleteFault } from './blame/job-faults.ts';
import { afterEarlierTests, blockedFromStart, type JudgedTest } from './blame/not-run.ts';
import { errorText } from './error-text.ts';
import { type JudgeOptions, judgeTest } from './judge-test.ts';
import { hasPassed, type TestName, type TestOutcome, type Verdicts } from './verdicts.ts';
import { hookWarnings, versionWarnings } from './version-warnings.ts';

const MAX_TITLE_BYTES = 1000;
const MAX_TAG_BYTES = 60;

/** What one job's frames mean. */
export function judgeJob(
  execution: Execution,
  titleParts: (test: PlannedTest) => string[],
  options: JudgeOptions,
): Verdicts {
  const { journal } = execution;
  const { redactor } = options;
  const context = { ...execution.runtime, redactor };
  const named = [...journal.tests.values()].map((test) => ({
    test,
    name: {
      ...testName(titleParts(test.planned), redactor),
      tags: test.planned.tags?.map((tag) => redactor.line(tag, MAX_TAG_BYTES)),
    },
  }));
  const blocked = blockedFromStart(
    execution,
    named.map(({ name }) => name),
    options,
  );
  const judged = named.map(({ test, name }): JudgedTest => {
    const own = judgeTest(test, name, execution, options);
    return {
      test,
      name,
      judgement: own ?? (blocked instanceof Fault ? blocked : blocked && { ...blocked, ...name, id: test.planned.id }),
    };
  });

  const tests: TestOutcome[] = [];
  const missing: (TestName & { fault?: Fault; renamed: boolean })[] = [];
  for (const [index, one] of judged.entries()) {
    const outcome = afterEarlierTests(one, judged.slice(0, index), execution, redactor);
    const renamed = one.test.attempts[0]?.result?.errors[0]?.kind === 'title-changed';
    if (outcome && !(outcome instanceof Fault)) tests.push(outcome);
    else missing.push({ ...one.name, fault: outcome, renamed });
  }

  const complete = tests.length > 0 && missing.length === 0;
  const first = missing.find(({ fault }) => fault)?.fault ?? (judged.length === 0 ? unlistedFault(blocked) : undefined);
  const brokenOff = brokenOffFault(execution, context);
  const rest = brokenOff ?? incompleteFault(execution, missing.length, context);
  const fault = first ?? (complete ? brokenOff : rest);
  return distinct({
    tests,
    // A title that changes would get a new agent in every run, so the task's known agents are told instead.
    unmeasured: missing.flatMap(({ renamed, ...test }) =>
      renamed ? [] : { ...test, fault: cleanFault(test.fault ?? rest, redactor) },
    ),
    listed: judged.length > 0 && !missing.some(({ renamed }) => renamed),
    blocked: judged.length === 0 && !(blocked instanceof Fault) ? blocked : undefined,
    fault: fault && cleanFault(fault, redactor),
    warnings: warningsOf(execution, complete, redactor),
    versions: {
      node: journal.node && redactor.line(journal.node, 50),
      playwright: journal.playwright && redactor.line(journal.playwright, 50),
    },
  });
}

export function testName(parts: readonly string[], redactor: Redactor): TestName {
  const identity = parts.join(' > ');
  return { identity, title: redactor.name(identity, MAX_TITLE_BYTES) };
}

/** The verdicts of a run that a fault ended before there was a job. */
export function faultVerdicts(fault: Fault, redactor: Redactor): Verdicts {
  return {
    tests: [],
    unmeasured: [],
    listed: false,
    fault: cleanFault(fault, redactor),
    warnings: [],
    versions: {},
  };
}

/** Tests of one full title share an agent, which must show the worst of them. */
export function distinct(run: Verdicts): Verdicts {
  const severity: TestOutcome['verdict'][] = ['skipped', 'passed', 'flaky', 'not-run', 'failed'];
  const unmeasured = new Map(run.unmeasured.map((name) => [name.identity, name]));
  const tests = new Map<string, TestOutcome>();
  const warnings = new Set(run.warnings);
  for (const test of run.tests) {
    const namesake = tests.get(test.identity);
    if (namesake) warnings.add(`Several tests are titled "${test.title}", so their agent shows the worst of them.`);
    if (!namesake || severity.indexOf(test.verdict) > severity.indexOf(namesake.verdict))
      tests.set(test.identity, test);
  }
  for (const [identity, test] of tests) {
    if (unmeasured.has(identity)) (hasPassed(test) || test.verdict === 'skipped' ? tests : unmeasured).delete(identity);
  }
  return { ...run, tests: [...tests.values()], unmeasured: [...unmeasured.values()], warnings: [...warnings] };
}

function unlistedFault(blocked: TestOutcome | Fault | undefined): Fault | undefined {
  if (!blocked || blocked instanceof Fault) return blocked;
  return new Fault('script', `The tests could not be listed. ${blocked.error}`, {
    remedy: 'Look at the site first. Agents that the task already has are reported as down.',
  });
}

function warningsOf({ journal, runtime }: Execution, complete: boolean, redactor: Redactor): string[] {
  const warnings = [...journal.warnings].map((warning) => redactor.text(warning, MAX_ERROR_BYTES));
  const ofPlaywright = [
    ...hookWarnings(journal.hooks, journal.playwright),
    ...versionWarnings(journal.playwright, runtime.wantedPlaywright),
  ];
  warnings.push(...ofPlaywright.map((text) => redactor.line(text, 1000)));
  const errors = journal.errors.filter(({ kind }) => kind !== 'global-timeout');
  if (complete && errors.length > 0)
    warnings.push(errorText(errors, redactor, 'Playwright reported an error outside the tests: '));
  for (const { planned, attempts } of journal.tests.values()) {
    if (attempts.some(({ result }) => result && lostOnlyEvidence(result)))
      warnings.push("Some evidence was left out: the worker's disk is full.");
    if (attempts.at(-1)?.result?.stepsCut)
      warnings.push(`"${testName(planned.titles, redactor).title}" has too many steps, and the last were left out.`);
  }
  return warnings;
}

export function cleanFault({ kind, message, remedy, cause }: Fault, redactor: Redactor): Fault {
  return new Fault(kind, redactor.text(message, MAX_ERROR_BYTES - 500), { remedy: redactor.text(remedy, 499), cause });
}
