import { decodeHTML, decodeHTMLStrict } from 'entities';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameText, valueText } from '../../../plugin/outputs/console-text.ts';
import { discoveryJson } from '../../../plugin/outputs/discovery-json.ts';
import type { Report } from '../../../plugin/report/agent.ts';
import { anyText, holds } from '../../support/property.ts';

const json = (report: Partial<Report>, groupId?: number) =>
  discoveryJson({ summary: {}, info: [], agents: [], ...report }, { intervalSeconds: 60, groupId });

/** The console decodes entities once, and a browser renders the rest. */
function shown(sent: string): string {
  const html = decodeHTMLStrict(sent);
  expect(html).not.toContain('<');
  return decodeHTML(html);
}

test("a report goes out under Pandora's own keys", () => {
  const status = { name: 'Global status', type: 'generic_proc', data: 0, description: 'No <h1>' } as const;
  const time = { name: 'Global time', type: 'generic_data', data: 1.5, unit: 's', status: 'WARNING' } as const;
  const modules = [
    { ...status, marker: 'wux:global_status:a > b' },
    { ...time, marker: 'wux:global_time:a > b' },
  ];
  const report = { summary: { Tests: 1 }, info: ['One.', 'Two.'], agents: [{ name: 'a1', alias: 'a > b', modules }] };

  expect(JSON.parse(json(report, 13))).toEqual({
    summary: { Tests: 1 },
    info: 'One.\nTwo.',
    monitoring_data: [
      {
        agent_data: { agent_name: 'a1', agent_alias: 'a > b', interval: 60, id_group: 13 },
        module_data: [
          { ...status, description: 'No ‹h1›', extra_data: 'wux:global_status:a > b' },
          { ...time, extra_data: 'wux:global_time:a > b' },
        ],
      },
    ],
  });
  expect(json(report)).not.toContain('id_group');
});

test('any text gives JSON that Pandora parses, and shows in the summary as it was', () => {
  holds(
    fc.property(anyText, (text) => {
      const module = { name: text, type: 'async_string', data: text, marker: text, description: text } as const;
      const agents = [{ name: text, alias: text, modules: [{ ...module, unit: text }] }];
      const parsed = JSON.parse(json({ summary: { [`_${text}`]: text }, info: [text], agents }), (key, value) => {
        expect(key.isWellFormed() && (typeof value !== 'string' || value.isWellFormed())).toBe(true);
        return value;
      });
      const [sent] = parsed.monitoring_data[0].module_data;
      const plain = text.toWellFormed();
      const cells = [parsed.info, ...Object.values(parsed.summary)];
      expect(cells.map(shown)).toEqual([plain, plain]);
      expect([sent.name, sent.data, sent.extra_data]).toEqual([nameText(text), valueText(text), nameText(text)]);
      // The console decodes the stored summary before it parses it.
      expect(shown(JSON.parse(decodeHTMLStrict(JSON.stringify(parsed.info))).replaceAll('&', '&amp;'))).toBe(plain);
    }),
  );
});

test('however long the text, info is at most 32 KB, is marked as cut, and is stored whole with the summary', () => {
  holds(
    fc.property(anyText, (text) => {
      const long = `x${text}`.repeat(Math.ceil(40_000 / (text.length + 1)));
      const rows = Object.fromEntries(['a', 'b', 'c', 'd', 'e', 'f'].map((label) => [label + long, long]));
      const { summary, info } = JSON.parse(json({ summary: rows, info: [long] }));
      expect(Buffer.byteLength(info)).toBeLessThanOrEqual(32 * 1024);
      expect(info).toMatch(/ \[cut\]$/);
      expect(long.toWellFormed().startsWith(shown(info).slice(0, -' [cut]'.length))).toBe(true);
      expect(summary['Further rows']).toBe('[cut]');
      expect(Buffer.byteLength(JSON.stringify([{ summary, info }]))).toBeLessThan(65_535);
    }),
    15,
  );
});

test('names and aliases fit 600 characters once Pandora has encoded them, and cut names stay distinct', () => {
  const agents = ['x'.repeat(600), `${'é '.repeat(100)}1`, `${'é '.repeat(100)}2`].map((name) => ({
    name,
    alias: name,
    modules: [],
  }));
  const [fits, one, two] = JSON.parse(json({ agents })).monitoring_data;
  const encoded = (text: string) => text.replaceAll('é', '&eacute;').replaceAll(' ', '&#x20;');

  expect(fits.agent_data.agent_name).toBe('x'.repeat(600));
  expect(one.agent_data.agent_alias).toBe(`${'é '.repeat(42)}é...`);
  expect(encoded(one.agent_data.agent_name).length).toBeLessThanOrEqual(600);
  expect(one.agent_data.agent_name).not.toBe(two.agent_data.agent_name);
});
