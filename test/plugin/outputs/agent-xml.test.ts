import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nameText, valueText } from '../../../plugin/outputs/console-text.ts';
import { agentXml } from '../../../plugin/outputs/xml/agent-xml.ts';
import { dataFiles } from '../../../plugin/outputs/xml/data-file.ts';
import type { Agent } from '../../../plugin/report/agent.ts';
import { readAgentXml } from '../../support/agent-xml.ts';
import { anyText, holds } from '../../support/property.ts';

const PLACEMENT = { intervalSeconds: 60 };

function agentOf(text: string): Agent {
  return { name: 'a1', alias: 'a', modules: [{ name: text, type: 'async_string', data: text, marker: text }] };
}

test('an agent carries its group by name, and a late one its local time', () => {
  vi.stubEnv('TZ', 'Europe/Madrid');
  onTestFinished(() => void vi.unstubAllEnvs());
  const status = { name: 'Global status', type: 'generic_proc', status: 'WARNING' } as const;
  const agent = { name: 'a1', alias: 'Shop', modules: [{ ...status, data: 0, description: '<b>', marker: 'wux' }] };
  const placement = { intervalSeconds: 60, groupName: 'Web' };

  expect(readAgentXml(agentXml(agent, placement))).toEqual({
    attributes: { agent_name: 'a1', agent_alias: 'Shop', interval: '60', group: 'Web' },
    modules: [{ ...status, data: '0', description: '‹b›', extra_data: 'wux' }],
  });
  const late = readAgentXml(agentXml(agent, placement, new Date('2026-07-01T23:04:05Z')));
  expect(late.attributes.timestamp).toBe('2026/07/02 01:04:05');
});

test.each([
  [']]> &nbsp; &amp; &#27; &#x41; ?a=1&b;c', ']]> &nbsp; &\u200bamp; &\u200b#27; &\u200b#x41; ?a=1&b;c'],
  ['a\r\n\tb 😀', 'a\r\n\tb 😀'],
  ['\x1b[31m\0\uffff\ud83d', '\ufffd[31m\ufffd\ufffd\ufffd'],
])('%j is read back as %j', (text, expected) => {
  const { attributes, modules } = readAgentXml(agentXml({ ...agentOf(text), alias: text }, PLACEMENT));
  expect([attributes.agent_alias, modules[0]?.data]).toEqual([expected, expected]);
});

test('any text gives a well-formed file, of a name that Tentacle takes and Pandora reads', () => {
  const allowed = (character: string) =>
    '\t\n\r'.includes(character) || !/[^ -\u{10ffff}]|[\ufffe\uffff]/u.test(character);
  holds(
    fc.property(anyText, (text) => {
      const [file] = dataFiles([{ ...agentOf(text), name: text }], { ...PLACEMENT, groupName: text }, new Date());
      const { attributes, modules } = readAgentXml(String(file?.content));
      const inXml = (sent: string) => Array.from(sent, (c) => (allowed(c) ? c : '\ufffd')).join('');
      expect(attributes.group).toBe(inXml(text.toWellFormed()));
      const [name, data] = [inXml(nameText(text)), inXml(valueText(text))];
      expect(modules).toEqual([{ name, type: 'async_string', data, extra_data: name }]);
      expect(file?.name).toMatch(/^[\w-]+\.\d+\.data$/);
    }),
  );
});

test("an agent over Tentacle's 2,000,000 bytes is spread over several files", () => {
  const modules = ['a', 'b', 'c'].flatMap((letter) => agentOf(letter.repeat(300_000)).modules);
  const files = dataFiles([{ name: 'a1', alias: 'a', modules }], PLACEMENT, new Date());

  const letters = files.map(({ content }) => readAgentXml(String(content)).modules.map(({ data }) => data?.[0]));
  expect(letters).toEqual([['a', 'b'], ['c']]);
  expect(new Set(files.map(({ name }) => name)).size).toBe(2);
});
