import type { Report } from '../report/agent.ts';
import { summaryText } from './console-text.ts';
import { agentFields, moduleFields } from './fields.ts';
import type { Placement } from './placement.ts';

// Pandora stores `summary` and `info` as one JSON text and cuts it at 65,535 bytes, after which it no longer parses.
const MAX_INFO_BYTES = 32 * 1024;
const MAX_SUMMARY_BYTES = 30 * 1024;
const MAX_LABEL_BYTES = 200;
const MAX_VALUE_BYTES = 8 * 1024;

/** The one JSON value that a Discovery task prints, without a line end. */
export function discoveryJson(report: Report, placement: Placement): string {
  return JSON.stringify({
    summary: { ...summaryTable(report.summary), ...linkRows(report.links) },
    info: summaryText(report.info.join('\n'), MAX_INFO_BYTES),
    monitoring_data: report.agents.map((agent) => ({
      agent_data: { ...agentFields(agent, placement), id_group: placement.groupId },
      module_data: agent.modules.map(moduleFields),
    })),
  });
}

/** The console renders a row as HTML. An address is ours, with its parameters URL-encoded. */
function linkRows(links: Report['links'] = {}): Report['summary'] {
  return Object.fromEntries(
    Object.entries(links).map(([label, { text, address }]) => [
      label,
      `<a href="${address}"><u>${summaryText(text, MAX_LABEL_BYTES)}</u></a>`,
    ]),
  );
}

function summaryTable(summary: Report['summary']): Report['summary'] {
  const rows: [string, string | number][] = [];
  let bytes = 0;
  for (const [label, value] of Object.entries(summary)) {
    const row: [string, string | number] = [
      summaryText(label, MAX_LABEL_BYTES),
      typeof value === 'string' ? summaryText(value, MAX_VALUE_BYTES) : value,
    ];
    bytes += Buffer.byteLength(JSON.stringify(row));
    if (bytes > MAX_SUMMARY_BYTES) return Object.fromEntries([...rows, ['Further rows', '[cut]']]);
    rows.push(row);
  }
  return Object.fromEntries(rows);
}
