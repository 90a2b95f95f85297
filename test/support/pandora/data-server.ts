import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { waitFor } from '../../../scripts/environment/wait.ts';
import { readAgentXml } from '../agent-xml.ts';

export type SpooledAgent = ReturnType<typeof readAgentXml>;

/** Takes the files of a spool as Pandora's data server does, until the test ends. */
export function readSpool(dir: string) {
  const agents: SpooledAgent[] = [];
  const timer = setInterval(() => {
    for (const name of readdirSync(dir).filter((name) => /[._]\d+\.data$/.test(name))) {
      const agent = readAgentXml(readFileSync(join(dir, name), 'utf8'));
      if (agent.attributes.agent_name) agents.push(agent);
      rmSync(join(dir, name));
    }
  }, 100);
  onTestFinished(() => clearInterval(timer));
  /** Waits for the next `count` agents, and gives them by title. */
  const next = async (count: number): Promise<Record<string, SpooledAgent>> => {
    await waitFor(`${count} files in the spool`, () => agents.length >= count, 240_000);
    return Object.fromEntries(
      agents.splice(0, count).map((agent) => [agent.attributes.agent_alias?.replace('Playwright - ', ''), agent]),
    );
  };
  return { agents, next };
}
