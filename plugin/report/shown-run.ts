import type { ArtifactKind } from '../../docker/protocol/evidence.ts';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { TestOutcome, Verdicts } from '../../runner/verdict/verdicts.ts';
import type { Task } from '../task/task.ts';
import type { Agent, Module } from './agent.ts';
import { agentsFor } from './agents-for.ts';
import { type AgentId, agentOf, taskId } from './identity.ts';

/** A run as it is shown to people. Every text in it has been redacted. */
export interface ShownRun {
  taskId: string;
  generated: Date;
  workerMode: string;
  browser: string;
  tests: { test: TestOutcome; agent: Agent }[];
  unmeasured: { title: string; agent: AgentId }[];
  warnings: string[];
  fault: Verdicts['fault'];
  versions: Verdicts['versions'];
}

export const VERDICT_WORDS: Record<TestOutcome['verdict'], string> = {
  passed: 'Passed',
  flaky: 'Passed on a retry',
  partial: 'Failed in some locations',
  failed: 'Failed',
  'not-run': 'Not run',
  skipped: 'Skipped',
};

export const ARTIFACT_WORDS: Record<ArtifactKind, string> = {
  'error-context': 'Error context',
  screenshot: 'Screenshot',
  trace: 'Trace',
  video: 'Video',
};

/** The agents are those that Pandora would get from a task with no history. */
export function shownRun(run: Verdicts, task: Task, redactor: Redactor, generated = new Date()): ShownRun {
  const { settings } = task;
  const { agents, warnings } = agentsFor(run, { settings, redactor, known: [], concerns: () => [] });
  return {
    taskId: taskId(task.name),
    generated,
    workerMode: settings.worker_mode,
    browser: settings.browser,
    tests: run.tests.flatMap((test, index) => (agents[index] ? [{ test, agent: agents[index] }] : [])),
    unmeasured: run.unmeasured.map((name) => ({
      title: name.title,
      agent: agentOf(name, settings.agent_prefix, redactor),
    })),
    warnings: [...new Set([...task.warnings, ...run.warnings, ...warnings])].map((warning) => redactor.text(warning)),
    fault: run.fault,
    versions: run.versions,
  };
}

export function metricsOf(agent: Agent): Module[] {
  return agent.modules.filter(({ marker }) => marker.startsWith('pw:metric:'));
}

/** How many tests had each end, as in `[2, 'passed']`. Ends that no test had are left out. */
export function tallyOf({ tests, unmeasured }: Pick<ShownRun, 'tests' | 'unmeasured'>): [count: number, end: End][] {
  const count = (...verdicts: TestOutcome['verdict'][]): number =>
    tests.filter(({ test }) => verdicts.includes(test.verdict)).length;
  const counts: [number, End][] = [
    [count('passed', 'flaky', 'partial'), 'passed'],
    [count('failed'), 'failed'],
    [count('not-run'), 'not run'],
    [count('skipped'), 'skipped'],
    [unmeasured.length, 'not measured'],
  ];
  return counts.filter(([amount]) => amount > 0);
}

export type End = 'passed' | 'failed' | 'not run' | 'skipped' | 'not measured';
