import { createHash } from 'node:crypto';
import type { Agent, Module } from '../report/agent.ts';
import { agentAddress } from '../view/formats/addresses.ts';
import { agentText, descriptionText, nameText, valueText } from './console-text.ts';
import type { Placement } from './placement.ts';

/** Pandora's own keys, which Discovery JSON and agent XML share. An undefined value is not sent. */
export type Fields = Record<string, string | number | undefined>;

const MAX_DESCRIPTION_BYTES = 65_535;

export function agentFields(agent: Agent, placement: Placement): Fields {
  return {
    // Pandora would create an agent with an overlong name anew on every run. The hash keeps cut names apart.
    agent_name: agentText(agent.name, `-${createHash('md5').update(agent.name).digest('hex')}`),
    agent_alias: agentText(agent.alias, '...'),
    interval: agent.intervalSeconds ?? placement.intervalSeconds,
    // The console shows it in a frame, as a tab of the agent. `pure` leaves out the menus.
    url_address: agent.isTransaction && `${agentAddress(agent.name)}&pure=1`,
  };
}

export function moduleFields(module: Module): Fields {
  return {
    name: nameText(module.name),
    type: module.type,
    data: typeof module.data === 'string' ? valueText(module.data) : module.data,
    description: module.description && descriptionText(module.description, MAX_DESCRIPTION_BYTES),
    unit: module.unit?.toWellFormed(),
    status: module.status,
    module_group: module.group,
    alert_template: module.alertTemplate?.toWellFormed(),
    extra_data: nameText(module.marker),
  };
}

/** `YYYY/MM/DD HH:MM:SS` in the server's time zone, as Pandora reads and shows a time. */
export function localTime(time: Date): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replaceAll('-', '/').replace('T', ' ');
}
