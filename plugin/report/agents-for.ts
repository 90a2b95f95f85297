import { cut, MAX_ERROR_BYTES, type Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { explain, type Fault } from '../../runner/fault.ts';
import {
  blockedOutcome,
  type LocationVerdict,
  type Outage,
  type TestOutcome,
  type Verdicts,
} from '../../runner/verdict/verdicts.ts';
import { type AgentMemory, newAgent } from '../memory/task-memory.ts';
import type { Settings } from '../task/settings.ts';
import type { Agent, Module } from './agent.ts';
import { withDistinctNames } from './distinct-names.ts';
import { type Findings, faultFindings, testFindings } from './findings.ts';
import { nextHistory } from './history.ts';
import { type AgentId, agentOf, titleOf } from './identity.ts';
import { locationConcerns } from './location-modules.ts';
import { testModules } from './test-modules.ts';

export interface AgentsInput {
  settings: Pick<Settings, 'agent_prefix' | 'error_history_module' | 'page_metrics'>;
  redactor: Redactor;
  /** The task's agents before this run. They are the ones to tell of a fault that came before any test was listed. */
  known: readonly AgentMemory[];
  /** Warnings for an agent's `Runner status` that do not come from the run itself. */
  concerns(agentName: string): string[];
}

export interface Agents {
  agents: Agent[];
  /** For each agent's run record, by its name. */
  findings: Map<string, Findings>;
  /** What to remember for the next run. */
  known: AgentMemory[];
  warnings: string[];
}

/** One agent for each of a task's tests. Pure. */
export function agentsFor(run: Verdicts, input: AgentsInput): Agents {
  const { settings, redactor } = input;
  const known = new Map(input.known.map((history) => [history.name, history]));
  const historyOf = (id: AgentId): AgentMemory => ({ ...(known.get(id.name) ?? newAgent(id)), ...id });
  const measured = run.tests.map((test) => ({
    test,
    before: historyOf(agentOf(test, settings.agent_prefix, redactor)),
  }));

  const unmeasured = new Map(
    run.unmeasured.map((test) => {
      const history = historyOf(agentOf(test, settings.agent_prefix, redactor));
      return [history.name, { history, fault: test.fault, locations: test.locations }];
    }),
  );
  const listed = new Set([...unmeasured.keys(), ...measured.map(({ before }) => before.name)]);
  for (const history of run.listed ? [] : input.known.filter(({ name }) => !listed.has(name))) {
    const title = titleOf(history, settings.agent_prefix);
    const blocked = blockedOutcome(run, title);
    if (blocked) measured.push({ test: { ...blocked, title }, before: history });
    else if (run.fault)
      unmeasured.set(history.name, { history, fault: run.fault, locations: locationVerdictsOf(run.outages) });
  }
  for (const { before } of measured) unmeasured.delete(before.name);

  // With no agent left to carry it, a fault would otherwise show only in the task's own status.
  const lateFault = run.fault && unmeasured.size === 0 ? [explain(run.fault)] : [];
  const results = measured.map(({ test, before }) =>
    measuredAgent(
      test,
      before,
      [...lateFault, ...locationConcerns(test, run.outages), ...input.concerns(before.name)],
      input,
    ),
  );
  const faulted = [...unmeasured.values()].map(({ history: { name, alias }, fault }) => ({
    name,
    alias,
    modules: [faultStatus(fault)],
  }));
  return {
    agents: [...results.map(({ agent }) => agent), ...faulted],
    findings: new Map([
      ...results.map(({ agent, findings }) => [agent.name, findings] as const),
      ...[...unmeasured].map(([name, { fault, locations }]) => [name, faultFindings(fault, locations)] as const),
    ]),
    known: [...results.map(({ history }) => history), ...[...unmeasured.values()].map(({ history }) => history)],
    warnings: results.flatMap(({ warnings }) => warnings).filter((warning) => !lateFault.includes(warning)),
  };
}

function locationVerdictsOf(outages?: readonly Outage[]): LocationVerdict[] | undefined {
  return outages?.map(({ location, reason }) => ({ location, verdict: 'fault', error: reason }));
}

function measuredAgent(
  test: TestOutcome,
  before: AgentMemory,
  concerns: string[],
  { settings }: AgentsInput,
): { agent: Agent; findings: Findings; history: AgentMemory; warnings: string[] } {
  const { name, alias } = before;
  if (test.verdict === 'skipped') {
    const warnings = [`"${test.title}" is not being measured. ${test.error}`, ...concerns];
    const findings = testFindings(test, [], []);
    return { agent: { name, alias, modules: [runnerStatus(warnings)] }, findings, history: before, warnings };
  }
  const { modules, metrics, warnings } = testModules(test, before, settings);
  const { history, warning } = nextHistory(before, test, metrics);
  const distinct = withDistinctNames(modules, before.plainNames);
  const shown = [test.warning ?? [], warning ? `"${test.title}": ${warning}` : [], concerns].flat();
  return {
    agent: { name, alias, modules: [...distinct.modules, runnerStatus(shown)] },
    findings: testFindings(test, before.phases, metrics),
    history: { ...history, plainNames: distinct.plainNames },
    warnings: [...warnings, ...shown],
  };
}

/** Says whether the monitor itself works, so that its failures reach other people than the site's do. */
export function runnerStatus(warnings: readonly string[]): Module {
  const description = cut(warnings.join('\n'), MAX_ERROR_BYTES) || 'OK';
  const status = warnings.length > 0 ? 'WARNING' : undefined;
  return { name: 'Runner status', type: 'generic_proc', data: 1, description, status, marker: 'pw:runner_status' };
}

export function faultStatus(fault: Fault): Module {
  return { ...runnerStatus([]), data: 0, description: explain(fault) };
}

/** The agent with one more warning in its `Runner status`, unless that has a fault to tell. */
export function withRunnerWarning(agent: Agent, warning: string): Agent {
  const modules = agent.modules.map((module) => {
    if (module.marker !== 'pw:runner_status' || module.data === 0) return module;
    return { ...module, ...runnerStatus([warning, ...(module.status ? [module.description ?? ''] : [])]) };
  });
  return { ...agent, modules };
}
