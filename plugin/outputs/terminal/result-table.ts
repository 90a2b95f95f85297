import {
  type EvidenceFile,
  hasFailed,
  hasPassed,
  type LocationVerdict,
  type TestOutcome,
} from '../../../runner/verdict/verdicts.ts';
import type { Agent, Module } from '../../report/agent.ts';
import { ARTIFACT_WORDS, type End, metricsOf, type ShownRun, tallyOf, VERDICT_WORDS } from '../../report/shown-run.ts';
import { indent, type Paint, type Style } from './style.ts';

/** A test, the agent that Pandora would get for it, and where its evidence was put. */
export interface ShownTest {
  test: TestOutcome;
  agent: Agent;
  files: EvidenceFile[];
}

type Row = [label: string, value: string, note?: string];

export function resultTable({ test, agent, files }: ShownTest, style: Style): string {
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
  const metrics = metricsOf(agent).flatMap((metric) => row(metric.name, metric));
  const caught = hasPassed(test) ? test.phases.flatMap(({ name, error }) => (error ? [`${name}: ${error}`] : [])) : [];
  const errors = [...(test.error ? [test.error] : []), ...caught].join('\n');
  return [
    `${paintOf(test, style)(VERDICT_WORDS[test.verdict].toUpperCase())}  ${style.bold(test.title)}`,
    style.dim(`  Agent ${agent.name} (${agent.alias})`),
    ...section(
      test.location ? `Phases, from ${test.location}` : 'Phases',
      columns([...phases, ...row('(whole test)', module('Global time'))]),
      style,
    ),
    ...section('Locations', columns((test.locations ?? []).map((seen) => locationRow(seen, style))), style),
    ...section('Metrics', columns(metrics), style),
    ...section(
      test.verdict === 'skipped' ? 'Reason' : `Error${test.cause === 'none' ? '' : ` (${test.cause})`}`,
      errors,
      style,
    ),
    ...files.map(({ kind, path }) => `  ${style.bold(ARTIFACT_WORDS[kind])} ${path}`),
  ].join('\n');
}

/** The closing line, as in `2 passed, 1 failed`. */
export function tally(shown: ShownRun, style: Style): string {
  const paint = (end: End): Paint => (end === 'passed' ? style.good : end === 'skipped' ? style.warn : style.bad);
  const parts = tallyOf(shown).map(([count, end]) => paint(end)(`${count} ${end}`));
  return parts.join(', ') || style.bad('Nothing was measured');
}

function paintOf({ verdict }: TestOutcome, style: Style): Paint {
  if (verdict === 'passed') return style.good;
  return hasFailed({ verdict }) ? style.bad : style.warn;
}

function locationRow(seen: LocationVerdict, style: Style): Row {
  const absent = style.warn(seen.verdict === 'fault' ? 'not measured' : 'skipped');
  const state = hasPassed(seen) ? style.good('ok') : hasFailed(seen) ? style.bad('failed') : absent;
  return [seen.location, seen.seconds === undefined ? '' : `${seen.seconds} s`, state];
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
