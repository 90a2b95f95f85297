import { hasPassed, type RunResult, type TestOutcome } from '../../runner/harvest/run-result.ts';
import type { Agent, Module } from '../agents/agent.ts';
import { indent, type Paint, type Style } from './style.ts';

/** A test, the agent that Pandora would get for it, and where its evidence was put. */
export interface ShownTest {
  test: TestOutcome;
  agent: Agent;
  files: [label: string, path: string][];
}

type Row = [label: string, value: string, note?: string];

export function resultTable({ test, agent, files }: ShownTest, style: Style): string {
  const [word, paint] = verdictOf(test, style);
  const module = (name: string): Module | undefined => agent.modules.find((candidate) => candidate.name === name);
  const row = (label: string, shown: Module | undefined, state = ''): Row[] => {
    const limit =
      shown?.status && (shown.status === 'CRITICAL' ? style.bad : style.warn)(shown.description ?? shown.status);
    return shown
      ? [[label, `${shown.data}${shown.unit ? ` ${shown.unit}` : ''}`, [state, limit].filter(Boolean).join('  ')]]
      : [];
  };

  const phases = test.phases.flatMap(({ name, status }) =>
    row(name, module(`Phase ${name} time`), status === 'failed' ? style.bad('failed') : style.good('ok')),
  );
  const metrics = agent.modules
    .filter(({ marker }) => marker.startsWith('pw:metric:'))
    .flatMap((metric) => row(metric.name, metric));
  const caught = hasPassed(test) ? test.phases.flatMap(({ name, error }) => (error ? [`${name}: ${error}`] : [])) : [];
  const errors = [...(test.error ? [test.error] : []), ...caught].join('\n');
  return [
    `${paint(word)}  ${style.bold(test.title)}`,
    style.dim(`  Agent ${agent.name} (${agent.alias})`),
    ...section('Phases', columns([...phases, ...row('(whole test)', module('Global time'))]), style),
    ...section('Metrics', columns(metrics), style),
    ...section(
      test.verdict === 'skipped' ? 'Reason' : `Error${test.cause === 'none' ? '' : ` (${test.cause})`}`,
      errors,
      style,
    ),
    ...files.map(([label, path]) => `  ${style.bold(label)} ${path}`),
  ].join('\n');
}

/** The closing line, as in `2 passed, 1 failed`. */
export function tally({ tests, unmeasured }: RunResult, style: Style): string {
  const count = (...verdicts: TestOutcome['verdict'][]): number =>
    tests.filter(({ verdict }) => verdicts.includes(verdict)).length;
  const parts: [number, string, Paint][] = [
    [count('passed', 'flaky'), 'passed', style.good],
    [count('failed'), 'failed', style.bad],
    [count('not-run'), 'not run', style.bad],
    [count('skipped'), 'skipped', style.warn],
    [unmeasured.length, 'not measured', style.bad],
  ];
  return (
    parts.flatMap(([amount, label, paint]) => (amount > 0 ? [paint(`${amount} ${label}`)] : [])).join(', ') ||
    style.bad('Nothing was measured')
  );
}

function verdictOf({ verdict }: TestOutcome, style: Style): [string, Paint] {
  const words: Record<TestOutcome['verdict'], [string, Paint]> = {
    passed: ['PASSED', style.good],
    flaky: ['PASSED ON A RETRY', style.warn],
    failed: ['FAILED', style.bad],
    'not-run': ['NOT RUN', style.bad],
    skipped: ['SKIPPED', style.warn],
  };
  return words[verdict];
}

function section(heading: string, body: string, style: Style): string[] {
  return body ? [`  ${style.bold(heading)}`, indent(body, 4)] : [];
}

function columns(rows: readonly Row[]): string {
  const width = (column: 0 | 1): number => Math.min(40, Math.max(...rows.map((row) => row[column].length)));
  const [labels, values] = [width(0), width(1)];
  return rows
    .map(([label, value, note = '']) => `${label.padEnd(labels)}  ${value.padEnd(values)}  ${note}`.trimEnd())
    .join('\n');
}
