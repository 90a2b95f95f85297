import type { Settings } from '../task/settings.ts';
import { RUN_RECORD_MARKER } from '../view/formats/run-record.ts';
import type { Agent, Module } from './agent.ts';

/** The names of the alert templates that a task has chosen. */
export interface AlertTemplates {
  site?: string;
  runner?: string;
  silence?: string;
}

/** A task's templates, and when one was last chosen too late for its agents. */
export interface AlertChoice extends AlertTemplates {
  lateAtMs?: number;
}

/** The runner cannot see the alerts being added by hand, so the warning has to end by itself. */
const WARN_FOR_MS = 24 * 3_600_000;

const TOO_LATE =
  "The alert template was chosen after this task's agents were created, and Pandora applies it only to new ones. Add it in each agent's Alerts tab.";

/** The console puts these on the agents that exist. */
const MADE_BY_EDITOR = /^Playwright: .* #\d+$/;

/** What Pandora's server writes for "None selected", and for a template that has been deleted. */
const NO_TEMPLATE = '-1';

export function alertTemplates(
  settings: Pick<Settings, `${'' | 'runner_' | 'silence_'}alert_template`>,
): AlertTemplates {
  const chosen = (name: string): string | undefined => (['', NO_TEMPLATE].includes(name.trim()) ? undefined : name);
  return {
    site: chosen(settings.alert_template),
    runner: chosen(settings.runner_alert_template),
    silence: chosen(settings.silence_alert_template),
  };
}

/** Warns for a day if a template was chosen when the task already had agents. */
export function noteAlertChoice(
  { site, runner }: AlertTemplates,
  before: AlertChoice | undefined,
  { hadAgents, nowMs }: { hadAgents: boolean; nowMs: number },
): { choice?: AlertChoice; warnings: string[] } {
  if (!site && !runner) return { choice: before, warnings: [] };
  const chosen = [site !== before?.site && site, runner !== before?.runner && runner].filter(Boolean) as string[];
  const changed = chosen.length > 0;
  const lateAtMs = hadAgents && chosen.some((name) => !MADE_BY_EDITOR.test(name)) ? nowMs : before?.lateAtMs;
  const isRecent = lateAtMs !== undefined && nowMs - lateAtMs < WARN_FOR_MS;
  return { choice: changed ? { site, runner, lateAtMs } : before, warnings: isRecent ? [TOO_LATE] : [] };
}

/**
 * Puts the templates on their modules, and the modules in the order that alerts need. Pandora fires an alert as it
 * reads the module, so a macro for one that comes later would have the last run's value.
 */
export function readyForAlerts(agent: Agent, { site, runner, silence }: AlertTemplates): Agent {
  const modules = agent.modules.map((module) => {
    const ofRecord = module.marker === RUN_RECORD_MARKER ? silence : undefined;
    const alertTemplate = isGlobalStatus(module) ? site : isRunnerStatus(module) ? runner : ofRecord;
    return alertTemplate ? { ...module, alertTemplate } : module;
  });
  return { ...agent, modules: modules.sort((a, b) => turnOf(a) - turnOf(b)) };
}

/** Texts explain, and so go before the numbers and states that alerts watch. */
function turnOf(module: Module): number {
  if (isRunnerStatus(module)) return 3;
  if (isGlobalStatus(module)) return 2;
  return module.type.endsWith('_string') ? 0 : 1;
}

function isGlobalStatus({ marker }: Module): boolean {
  return marker.startsWith('wux:global_status:');
}

function isRunnerStatus({ marker }: Module): boolean {
  return marker === 'pw:runner_status';
}
