import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Frame } from '../../../docker/protocol/frames.ts';
import { discoveryJson } from '../../../plugin/outputs/discovery-json.ts';
import { agentXml } from '../../../plugin/outputs/xml/agent-xml.ts';
import type { Report } from '../../../plugin/report/agent.ts';
import { md5 } from '../../../plugin/report/identity.ts';
import { StateStore } from '../../../plugin/state/store.ts';
import { parseRunRecord } from '../../../plugin/view/formats/run-record.ts';
import { readAgentXml } from '../../support/agent-xml.ts';
import { tempDir } from '../../support/files.ts';
import { attempt, FINISHED, failing, plan } from '../../support/frames.ts';
import { reported } from '../../support/report.ts';

const PLACEMENT = { intervalSeconds: 300 };
const passing = (title = 't') => [plan([title]), attempt(title, {}, [{ title: 'a' }, { title: 'b' }]), FINISHED];
const SCREENSHOT: Frame = { type: 'screenshot', id: 't', attempt: 0, uri: `data:image/png;base64,${'A'.repeat(152)}` };
const FAILING = [
  plan(['t']),
  attempt('t', failing('down'), [{ title: 'a', error: { message: 'down' } }]),
  SCREENSHOT,
  FINISHED,
];

const newServer = () => new StateStore(tempDir());
const moduleOf = ({ agents }: Report, name: string) => agents[0]?.modules.find((module) => module.name === name);
const recordOf = (report: Report) => parseRunRecord(String(moduleOf(report, 'Run record')?.data));

afterEach(() => vi.useRealTimers());

test("a run's record follows on from those before it, across a fault", async () => {
  const state = newServer();
  const [up, down] = [recordOf(await reported(passing(), { state })), recordOf(await reported(FAILING, { state }))];
  expect(down).toMatchObject({
    verdict: 'failed',
    ms: 1000,
    since: down?.at,
    other: { at: up?.at, verdict: 'passed' },
    task: md5('shop'),
    interval: 300,
    error: 'Step "a" failed: down',
    screenshot: true,
    phases: [
      { name: 'a', status: 'failed', start: 0, ms: 100 },
      { name: 'b', status: 'unreached' },
    ],
  });
  const [fault, again] = [recordOf(await reported([], { state })), recordOf(await reported([], { state }))];
  expect(again).toMatchObject({
    verdict: 'fault',
    since: fault?.at,
    remedy: expect.any(String),
    other: { at: down?.at },
  });
  expect(recordOf(await reported(FAILING, { state }))).toMatchObject({ since: down?.at, other: down?.other });
});

test("a test's tags reach its records, also a fault's, until they are taken off", async () => {
  const state = newServer();
  const tagged = (...tags: string[]) => [plan(['t'], { tags }), attempt('t'), FINISHED];
  const found = [];
  for (const frames of [tagged('@sla', '@eu'), [], tagged()])
    found.push(recordOf(await reported(frames, { state }))?.tags);
  expect(found).toEqual([['@sla', '@eu'], ['@sla', '@eu'], undefined]);
});

test('a renamed test is retired once, and not by a run that could not list the tests', async () => {
  const state = newServer();
  const found = [];
  for (const frames of [passing('old'), [], passing('new'), passing('new')]) {
    found.push(
      (await reported(frames, { state })).agents.map(({ alias, record }) => `${alias.slice(13)} ${record?.verdict}`),
    );
  }
  expect(found).toEqual([['old passed'], ['old fault'], ['new passed', 'old retired'], ['new passed']]);
});

describe('alerts', () => {
  const settings = {
    alert_template: 'Site & down',
    runner_alert_template: '-1',
    full_report: 1,
    error_history_module: 1,
  };

  test('both outputs send what explains a failure before the states, with the template and the groups', async () => {
    const report = await reported(FAILING, { state: newServer(), settings });
    const [json] = JSON.parse(discoveryJson(report, PLACEMENT)).monitoring_data;
    const [xml] = report.agents.map((agent) => readAgentXml(agentXml(agent, PLACEMENT)));
    for (const modules of [json.module_data, xml?.modules]) {
      expect(
        modules.map(({ name, module_group, alert_template }) => [name, module_group, alert_template].join()),
      ).toEqual([
        'Global error,Application,',
        'Last error screenshot,Application,',
        'Failure cause,Application,',
        'What changed,Application,',
        'Phase a error,Application,',
        'Run record,System,',
        'Full report,System,',
        'Global time,Performance,',
        'Phase a status,Application,',
        'Phase a time,Performance,',
        'Global status,Application,Site & down',
        'Runner status,System,',
      ]);
      expect(modules[1].data).toBe(`data:image/png;base64, ${'A'.repeat(76)}\n${'A'.repeat(76)}`);
    }
  });

  test('a template that comes too late for the agents is warned of, for a day', async () => {
    const warningsOf = async (state: StateStore, chosen: object) =>
      (await reported(passing(), { state, settings: chosen, manual: true })).info;
    const [early, late] = [newServer(), newServer()];
    expect([await warningsOf(early, settings), await warningsOf(early, settings)]).toEqual([[], []]);
    await warningsOf(late, {});
    await warningsOf(late, settings);
    expect(await warningsOf(late, settings)).toEqual([expect.stringContaining('only to new ones')]);
    vi.setSystemTime(Date.now() + 25 * 3_600_000);
    expect(await warningsOf(late, settings)).toEqual([]);
  });
});

test("the summary of a wizard's task links to its transactions", async () => {
  const report = await reported(passing(), { state: newServer(), task: md5('1') });
  expect(JSON.parse(discoveryJson(report, PLACEMENT)).summary).toMatchObject({
    Warnings: 0,
    Results: expect.stringMatching(`^<a href="index.php.*/view/transactions&task=${md5('1')}">`),
  });
});

test('faults reach the agents of the last run that listed its tests, and no guess from the source', async () => {
  const state = newServer();
  await reported([plan(['t', 'other']), attempt('t'), attempt('other'), FINISHED], { state });
  await reported([], { state });
  const { agents } = await reported([], { state, written: ['guess'] });
  expect(agents.map(({ alias }) => alias)).toEqual(['Playwright - t', 'Playwright - other']);
});
