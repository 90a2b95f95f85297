import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Frame } from '../../../docker/protocol/frames.ts';
import { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { discoveryJson } from '../../../plugin/outputs/discovery-json.ts';
import { agentXml } from '../../../plugin/outputs/xml/agent-xml.ts';
import { type Agents, agentsFor } from '../../../plugin/report/agents-for.ts';
import { databaseKey } from '../../../plugin/report/distinct-names.ts';
import { reportAgentOf } from '../../../plugin/report/identity.ts';
import { readSettings } from '../../../plugin/task/read-settings.ts';
import { readAgentXml } from '../../support/agent-xml.ts';
import { attempt, begun, FINISHED, failing, harvested, plan } from '../../support/frames.ts';
import { anyText, holds } from '../../support/property.ts';

const { settings } = readSettings([['error_history_module', 1]]);

/** The agents of the last of some runs, each of which knows what the one before it remembered. */
function after(runs: (Frame | Frame[])[][], redactor = new Redactor()): Agents {
  return runs.reduce<Agents>(
    ({ known }, frames) =>
      agentsFor(harvested(frames, { redactor }), { settings, redactor, known, concerns: () => [] }),
    { agents: [], known: [], warnings: [] },
  );
}

/** A run of steps, such as `a b!`, where `!` marks the one that fails. */
function stepping(names: string): (Frame | Frame[])[] {
  const steps = names.split(' ').filter(Boolean);
  const reported = steps.map((name) => ({
    title: name.replace('!', ''),
    error: name.endsWith('!') ? { message: 'down' } : undefined,
  }));
  return [plan(['t']), attempt('t', names.includes('!') ? failing('down') : {}, reported), FINISHED];
}

function measuring(...descriptions: string[]): (Frame | Frame[])[] {
  const annotations = descriptions.map((description) => ({ type: 'pandora.metric', description }));
  return [plan(['t']), attempt('t', { annotations }, [{ title: 'a' }]), FINISHED];
}

function metricsOf({ agents }: Agents): Record<string, unknown> {
  const metrics = agents[0]?.modules.filter(({ marker }) => marker.startsWith('pw:metric:')) ?? [];
  return Object.fromEntries(metrics.map(({ name, data }) => [name, data]));
}

describe('remembered phases', () => {
  test.each([
    [['a b c', 'a b!'], 'a=1 b=0 c=WARNING'],
    [['a b c', 'a!', 'a b!'], 'a=1 b=0 c=WARNING'],
    [['a b c', 'a b', 'a b!'], 'a=1 b=0'],
    [['cookies a b', 'a!'], 'a=0 b=WARNING'],
    [['a b c', 'A new!'], 'A=1 new=0 b=WARNING c=WARNING'],
    [['a b!', 'a!'], 'a=0 b=WARNING'],
    [['a b c', 'a'], 'a=1'],
    [['👍 👎!'], '👍=1 👎[1F44E]=0'],
    [['👍', 'a', '👎 👍'], '👎[1F44E]=1 👍=1'],
    [['ā a'], 'ā[101]=1 a=1'],
    [['🛒 año'], '🛒=1 año=1'],
  ])('%j ends as %s', (runs, expected) => {
    const phases = after(runs.map(stepping)).agents[0]?.modules.filter(({ name }) => /^Phase .* status$/.test(name));
    expect(phases?.map(({ name, data, status }) => `${name.split(' ')[1]}=${status ?? data}`).join(' ')).toBe(expected);
  });

  test('outlast a fault', () => {
    const { agents } = after([stepping('a b'), [plan(['t']), begun('t')], [], stepping('a!')]);
    expect(agents[0]?.modules).toContainEqual(expect.objectContaining({ name: 'Phase b status', status: 'WARNING' }));
  });

  test.each([
    [['a order-1', 'a order-2'], 1],
    [['a', 'a banner'], 0],
    [['a banner', 'a'], 0],
    [['a b', 'a other!'], 0],
  ])('%j gives %i warnings of changing names', (runs, count) => {
    expect(after(runs.map(stepping)).warnings).toHaveLength(count);
  });
});

describe('metrics', () => {
  test.each([
    [['a=-1.5', 'b=1e3', ' c = .5 '], { a: -1.5, b: 1000, c: 0.5 }],
    [
      ['a=0x10', 'b=1,5', 'c=Infinity', 'd=1e999', 'e=x=y'],
      { a: '0x10', b: '1,5', c: 'Infinity', d: '1e999', e: 'x=y' },
    ],
    [['Items=1', 'items=2'], { Items: 2 }],
  ])('%j', (descriptions, expected) => {
    expect(metricsOf(after([measuring(...descriptions)]))).toEqual(expected);
  });

  test.each(['plain', '=1', 'a= ', 'global STATUS=1', 'Phase a time=1', 'Runner status=1'])(
    '%j is left out',
    (text) => {
      const result = after([measuring(text)]);
      expect([metricsOf(result), result.warnings]).toEqual([{}, [expect.stringContaining('is left out')]]);
    },
  );

  test('a name keeps the type that it first had', () => {
    const result = after([measuring('n=1', 't=low'), measuring(), measuring('n=none', 't=5')]);
    expect(metricsOf(result)).toEqual({ t: '5' });
    expect(result.warnings).toEqual(['Metric "n" of "t" is left out: it was a number, and is now text.']);
  });

  test('a secret that is a word of their annotation type does not lose them', () => {
    expect(metricsOf(after([measuring('n=1')], new Redactor(['pandora', 'metric'])))).toEqual({ n: 1 });
  });
});

test('a fault goes to the tests that were listed, or else to those of the last run', () => {
  const yesterday = [plan(['a', 'b']), attempt('a'), attempt('b'), FINISHED];
  const told = (frames: Frame[][]) =>
    after([yesterday, frames]).agents.map(({ alias, modules }) => [alias, modules.map(({ data }) => data)]);
  expect(told([])).toEqual([
    ['Playwright - a', [0]],
    ['Playwright - b', [0]],
  ]);
  expect(told([plan(['c'])])).toEqual([['Playwright - c', [0]]]);
});

test('report_agent is used as typed, unless Pandora would read it as an id', () => {
  expect(reportAgentOf('reports', new Redactor())).toEqual({ name: 'reports', alias: 'reports' });
  expect(reportAgentOf('6 shops', new Redactor())).toEqual({
    name: expect.stringMatching(/^a\w{32}$/),
    alias: '6 shops',
  });
});

test('any title, error or metric text gives valid JSON, well-formed XML and distinct modules with data', () => {
  const texts = fc.array(anyText, { maxLength: 4 });
  holds(
    fc.property(anyText, anyText, texts, texts, (title, message, steps, metrics) => {
      const annotations = metrics.map((text) => ({ type: 'pandora.metric', description: `${text}=${title}${text}` }));
      const reported = steps.map((name) => ({ title: name, error: { message } }));
      const frames = [plan([title]), attempt(title, { ...failing(message), annotations }, reported), FINISHED];
      const { agents, warnings } = after([frames]);
      const placement = { intervalSeconds: 300 };

      const json = discoveryJson({ summary: {}, info: warnings, agents }, placement);
      expect(json).not.toMatch(/(?<!\\)\\u(?:d[89a-f]|00[01])/i);
      const modules: { name: string; data: unknown }[] = JSON.parse(json).monitoring_data[0].module_data;
      expect(modules[0]).toMatchObject({ name: 'Global status', data: 0, description: expect.stringMatching(/\S/) });
      expect(modules.filter(({ data }) => data === null || String(data).trim() === '')).toEqual([]);
      expect(new Set(modules.map(({ name }) => databaseKey(name))).size).toBe(modules.length);

      const [xml] = agents.map((agent) => readAgentXml(agentXml(agent, placement)));
      expect(xml?.modules.map(({ name, data }) => [name, data])).toEqual(
        modules.map(({ name, data }) => [name, `${data}`]),
      );
    }),
  );
});
