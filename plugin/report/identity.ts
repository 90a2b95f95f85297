/** The names by which Pandora knows a task and its agents. */
import { createHash } from 'node:crypto';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { TestName } from '../../runner/verdict/verdicts.ts';
import { taskAddress } from '../view/formats/addresses.ts';
import type { Agent, Report } from './agent.ts';

export type AgentId = Pick<Agent, 'name' | 'alias'>;

const MAX_TASK_ID = 100_000;

/** The agent of a test, named as the vendor's plugin names it, so that history carries over. */
export function agentOf({ identity, title }: TestName, prefix: string, redactor: Redactor): AgentId {
  return { name: hashedName(prefix + identity), alias: redactor.name(`Playwright - ${prefix}${title}`) };
}

/** The title of a test that is known only by its agent. */
export function titleOf({ alias }: AgentId, prefix: string): string {
  return alias.replace(`Playwright - ${prefix}`, '');
}

/** The agent that `report_agent` names. */
export function reportAgentOf(typed: string, redactor: Redactor): AgentId {
  const alias = redactor.name(typed);
  // Pandora reads leading digits as an agent's id, and a name longer than it can store makes a new agent every run.
  const usable = alias === typed && !/^[+-]?\.?\d/.test(typed) && typed.length <= 100;
  return { name: usable ? typed : hashedName(typed), alias };
}

/** The id of a task of the wizard. Pandora tells the runner only the md5 of that number, and never the task's name. */
export function discoveryId(name: string): number | undefined {
  if (!isWizardTask(name)) return undefined;
  for (let id = 1; id <= MAX_TASK_ID; id++) if (md5(String(id)) === name) return id;
  return undefined;
}

/** What to call a task in a sentence, as in `task 12`. */
export function taskLabel(name: string): string {
  return `task ${discoveryId(name) ?? `"${name}"`}`;
}

/** The md5 by which the console knows a task. */
export function taskId(name: string): string {
  return isWizardTask(name) ? name : md5(name);
}

/** The wizard gives the md5 of the task's id as its name. */
export function isWizardTask(name: string): boolean {
  return /^[0-9a-f]{32}$/i.test(name);
}

/** The row of a task's summary that leads to its transactions. */
export function resultsLink(name: string): Report['links'] {
  return isWizardTask(name) ? { Results: { text: 'Transactions', address: taskAddress(name) } } : {};
}

export function md5(text: string): string {
  return createHash('md5').update(text).digest('hex');
}

function hashedName(text: string): string {
  return `a${md5(text)}`;
}
