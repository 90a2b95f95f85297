import { nameKey } from '../../runner/verdict/phases.ts';
import { hasPassed, type TestOutcome } from '../../runner/verdict/verdicts.ts';
import type { AgentMemory } from '../memory/task-memory.ts';
import type { Module } from './agent.ts';
import type { KnownMetric } from './metrics.ts';
import { phasesToRemember } from './phase-modules.ts';

const MAX_KNOWN_METRICS = 400;

/** The history after a run that measured `test` and sent `metrics`, with a warning if its names are not stable. */
export function nextHistory(
  before: AgentMemory,
  test: TestOutcome,
  metrics: readonly Module[],
): { history: AgentMemory; warning?: string } {
  const sent = metrics.map(({ name, type }): KnownMetric => ({ name, numeric: type === 'generic_data' }));
  const known = new Map([...sent, ...before.metrics].map((metric) => [nameKey(metric.name), metric]));
  const phases = phasesToRemember(test, before.phases);
  const history = {
    ...before,
    phases,
    pages: test.knownPages ?? before.pages,
    metrics: [...known.values()].slice(0, MAX_KNOWN_METRICS),
  };
  if (!hasPassed(test)) return { history };

  const lastNames = [...phases, ...sent.map(({ name }) => name)];
  const dropped = missingFrom(lastNames, before.lastNames ?? []);
  // The names of pages settle by themselves.
  const written = test.knownPages ? lastNames.slice(phases.length) : lastNames;
  const added = missingFrom([...(before.lastNames ?? []), ...before.metrics.map(({ name }) => name)], written);
  // A name that only comes or only goes is an optional step or an edit. One replacing another piles up modules.
  const warning =
    dropped !== undefined && added !== undefined
      ? `Phase or metric names change from run to run ("${dropped}", then "${added}"), and Pandora never deletes a module. Keep dates and ids out of them.`
      : undefined;
  return { history: { ...history, lastNames }, warning };
}

/** The first of `names` that `list` lacks. */
function missingFrom(list: readonly string[], names: readonly string[]): string | undefined {
  const keys = new Set(list.map(nameKey));
  return names.find((name) => !keys.has(nameKey(name)));
}
