import type { Agent, Module, ModuleGroup } from './agent.ts';
import { PAGE_MODULE_NAMES } from './page-modules.ts';

/** Gives each module the heading under which the agent's page lists it. */
export function inGroups(agent: Agent): Agent {
  return { ...agent, modules: agent.modules.map((module) => ({ ...module, group: groupOf(module) })) };
}

function groupOf({ name, marker, unit }: Module): ModuleGroup {
  if (/^(?:wux:global|wux:phase|pw:location)_time:/.test(marker)) return 'Performance';
  if (/^(?:wux:|pw:location_status:|pw:(?:failure_cause|what_changed|attempts)$)/.test(marker)) return 'Application';
  if (/^pw:(?:run|runner_status|full_report)$/.test(marker)) return 'System';
  if (PAGE_MODULE_NAMES.includes(name)) return unit === 's' || unit === 'score' ? 'Performance' : 'Networking';
  return 'General';
}
