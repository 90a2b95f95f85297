import { cut, MAX_ERROR_BYTES } from '../../docker/protocol/redactor/redactor.ts';
import { nameKey } from '../../runner/verdict/phases.ts';
import { hasPassed, type TestOutcome } from '../../runner/verdict/verdicts.ts';
import type { AgentMemory } from '../memory/task-memory.ts';
import type { Settings } from '../task/settings.ts';
import { RUN_RECORD_MODULE } from '../view/formats/run-record.ts';
import type { Module } from './agent.ts';
import { locationModules } from './location-modules.ts';
import { metricModules } from './metrics.ts';
import { PAGE_MODULE_NAMES, pageModules } from './page-modules.ts';
import { MAX_PHASES, phaseModules } from './phase-modules.ts';
import { withThresholds } from './thresholds.ts';

/** Modules that an agent may get in some run, whether or not it gets them in this one. */
const RESERVED = [
  'Global status',
  'Global time',
  'Global error',
  'Last error screenshot',
  'Failure cause',
  'What changed',
  'Attempts',
  'Full report',
  'Runner status',
  RUN_RECORD_MODULE,
];

/** What a measured test says about its site. `metrics` are those of the modules that the test itself named. */
export function testModules(
  test: TestOutcome,
  history: Pick<AgentMemory, 'phases' | 'metrics'>,
  settings: Pick<Settings, 'error_history_module' | 'page_metrics'>,
): { modules: Module[]; metrics: Module[]; warnings: string[] } {
  const errorHistory = settings.error_history_module;
  const [ofPages, pageNames] = settings.page_metrics ? [pageModules(test.page), PAGE_MODULE_NAMES] : [[], []];
  const own = [
    ...globalModules(test, errorHistory),
    ...phaseModules(test, history.phases, errorHistory),
    ...ofPages,
    ...locationModules(test),
  ];
  const phaseNames = [...history.phases, ...test.phases.map(({ name }) => name)];
  const ofPhases = phaseNames.flatMap((name) => ['status', 'time', 'error'].map((kind) => `Phase ${name} ${kind}`));
  const taken = new Set([...RESERVED, ...pageNames, ...ofPhases, ...own.map(({ name }) => name)].map(nameKey));
  const metrics = metricModules(test, history.metrics, (name) => taken.has(nameKey(name)));
  const { modules, warnings } = withThresholds([...own, ...metrics.modules], test, [...pageNames, ...ofPhases]);
  if (test.phases.length > MAX_PHASES)
    warnings.push(`Only the first ${MAX_PHASES} phases of "${test.title}" are reported.`);
  return { modules, metrics: metrics.modules, warnings: [...metrics.warnings, ...warnings] };
}

function globalModules(test: TestOutcome, errorHistory: boolean): Module[] {
  const { title, verdict, seconds, error = 'OK' } = test;
  const passed = hasPassed(test);
  const flaky = verdict === 'flaky';
  const description = flaky
    ? cut(`Passed on attempt ${test.attempts}. The first failed: ${error}`, MAX_ERROR_BYTES)
    : error;
  const modules: (Module | false)[] = [
    {
      name: 'Global status',
      type: 'generic_proc',
      data: passed ? 1 : 0,
      description,
      status: flaky || verdict === 'partial' ? 'WARNING' : undefined,
      marker: `wux:global_status:${title}`,
    },
    seconds !== undefined && {
      name: 'Global time',
      type: 'generic_data',
      data: seconds,
      ...(test.location && { description: `Measured from ${test.location}.` }),
      unit: 's',
      marker: `wux:global_time:${title}`,
    },
    errorHistory && {
      name: 'Global error',
      type: 'generic_data_string',
      data: passed ? 'OK' : error,
      marker: `wux:global_error:${title}`,
    },
    // Sent on every run: a module that gets no data keeps showing the old failure, and then goes unknown.
    {
      name: 'Last error screenshot',
      type: 'generic_data_string',
      data: test.screenshot ? mailable(test.screenshot) : 'None',
      marker: `wux:error_screenshot:${title}`,
    },
    { name: 'Failure cause', type: 'generic_data_string', data: test.cause, marker: 'pw:failure_cause' },
    {
      name: 'What changed',
      type: 'generic_data_string',
      data: test.changed ?? 'nothing',
      // A failure already alerts through `Global status`.
      status: test.warned && 'WARNING',
      marker: 'pw:what_changed',
    },
    (test.retries > 0 || test.attempts > 1) && {
      name: 'Attempts',
      type: 'generic_data',
      data: test.attempts,
      marker: 'pw:attempts',
    },
  ];
  return modules.filter((module) => module !== false);
}

/**
 * Pandora mails a picture only if a space follows the comma. It pastes the rest into the mail as it is, and a mail
 * server may refuse a line of over 998 characters.
 */
function mailable(dataUri: string): string {
  const [type, base64 = ''] = dataUri.split(',');
  return `${type}, ${base64.replace(/.{76}(?=.)/g, '$&\n')}`;
}
