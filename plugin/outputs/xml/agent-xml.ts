import { create } from 'xmlbuilder2';
import type { Agent } from '../../report/agent.ts';
import { agentFields, type Fields, localTime, moduleFields } from '../fields.ts';
import type { Placement } from '../placement.ts';

/** One such character makes Pandora reject the whole file, without telling the sender. */
const NOT_IN_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/**
 * One agent's XML file. Without `measuredAt` Pandora dates the data on arrival, which is right whatever the two
 * machines' clocks and time zones are: only a file that will arrive late needs its own time.
 */
export function agentXml(agent: Agent, placement: Placement, measuredAt?: Date): string {
  const root = create({ version: '1.0', encoding: 'UTF-8' }).ele('agent_data');
  const attributes = {
    ...agentFields(agent, placement),
    group: placement.groupName,
    // Given ISO 8601, Pandora creates the modules and drops their data.
    timestamp: measuredAt && localTime(measuredAt),
  };
  for (const [name, value] of xmlValues(attributes)) root.att(name, value);
  for (const module of agent.modules) {
    const element = root.ele('module');
    for (const [name, value] of xmlValues(moduleFields(module))) element.ele(name).txt(value);
  }
  return root.end();
}

/** xmlbuilder2 passes whatever looks like an entity through, so it gets every ampersand already escaped. */
function xmlValues(fields: Fields): [string, string][] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, String(value).replace(NOT_IN_XML, '\ufffd').replaceAll('&', '&amp;')]);
}
