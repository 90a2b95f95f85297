import { cut } from '../../docker/protocol/redactor/redactor.ts';
import { MAX_NAME_BYTES, nameKey } from '../../runner/verdict/phases.ts';
import type { TestOutcome } from '../../runner/verdict/verdicts.ts';
import type { Module } from './agent.ts';

/** Pandora fixes a module's type when it creates it, so the type that a name first had is remembered. */
export interface KnownMetric {
  name: string;
  numeric: boolean;
}

const MAX_METRICS = 200;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** The modules for a test's `pandora.metric` annotations. `isTaken` says whether another module has a name. */
export function metricModules(
  test: TestOutcome,
  known: readonly KnownMetric[],
  isTaken: (name: string) => boolean,
): { modules: Module[]; warnings: string[] } {
  const warnings: string[] = [];
  const leaveOut = (what: string, why: string): void => {
    warnings.push(`Metric "${cut(what, 100)}" of "${test.title}" is left out: ${why}.`);
  };

  const values = new Map<string, { name: string; value: string }>();
  for (const { type, description = '' } of test.annotations) {
    if (type !== 'pandora.metric') continue;
    const [name, value] = splitAssignment(description);
    if (!name || !value) leaveOut(description, 'it must read name=value');
    else if (isTaken(name)) leaveOut(name, 'another module has that name');
    else values.set(nameKey(name), { name: values.get(nameKey(name))?.name ?? name, value });
  }
  if (values.size > MAX_METRICS)
    warnings.push(`Only the first ${MAX_METRICS} metrics of "${test.title}" are reported.`);

  const wasNumeric = new Map(known.map(({ name, numeric }) => [nameKey(name), numeric]));
  const modules = [...values.values()].slice(0, MAX_METRICS).flatMap(({ name, value }): Module[] => {
    const isNumber = DECIMAL.test(value) && Number.isFinite(Number(value));
    const numeric = wasNumeric.get(nameKey(name)) ?? isNumber;
    if (numeric && !isNumber) {
      leaveOut(name, 'it was a number, and is now text');
      return [];
    }
    return [
      {
        name,
        type: numeric ? 'generic_data' : 'generic_data_string',
        data: numeric ? Number(value) : value,
        marker: `pw:metric:${name}`,
      },
    ];
  });
  return { modules, warnings };
}

/** Splits on the first `=` and trims both sides. The name is made fit to be a module's. */
export function splitAssignment(text: string): [name: string, value: string] {
  const at = text.indexOf('=');
  if (at < 0) return ['', ''];
  const name = text.slice(0, at).replace(/[\n\t]+/g, ' ');
  return [cut(name.trim(), MAX_NAME_BYTES), text.slice(at + 1).trim()];
}
