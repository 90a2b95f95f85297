import type { RunResult } from '../../runner/harvest/run-result.ts';
import type { Agent, Module } from '../agents/agent.ts';
import { fullReport } from '../agents/full-report.ts';
import { reportAgentOf } from '../agents/identity.ts';
import type { RunContext } from '../run/context.ts';
import type { Task } from '../task/task.ts';

/** Adds the full report to the report's agent: the one that `report_agent` names, or else the first test's. */
export async function enrich(
  agents: readonly Agent[],
  run: RunResult,
  task: Task,
  context: RunContext,
): Promise<{ agents: Agent[]; warnings: string[] }> {
  const { full_report, report_agent } = task.settings;
  if (!full_report || run.tests.length === 0) return { agents: [...agents], warnings: [] };
  const modules: Module[] = [
    { name: 'Full report', type: 'async_string', data: fullReport(run, []), marker: 'pw:full_report' },
  ];
  const id = report_agent ? reportAgentOf(report_agent, context.door) : agents[0];
  const holder = agents.find(({ name }) => name === id?.name);
  if (holder || !id)
    return {
      agents: agents.map((agent) => (agent === holder ? { ...agent, modules: [...agent.modules, ...modules] } : agent)),
      warnings: [],
    };
  // Last, because Pandora stops at a disabled agent, and this one may be anybody's.
  return { agents: [...agents, { ...id, modules }], warnings: [] };
}
