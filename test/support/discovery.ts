import type { Run } from './binary.ts';

/** A run's output as Pandora reads it. Of its escaping, this undoes only the quotes in descriptions. */
export interface Discovery {
  summary: Record<string, string | number>;
  info: string;
  agents: DiscoveredAgent[];
  /** The agent of a test's full title, with any prefix. Throws when there is none. */
  agent(title: string): DiscoveredAgent;
}

export interface DiscoveredAgent {
  name: string;
  alias: string;
  /** The whole of `agent_data`. */
  data: AgentData;
  modules: DiscoveredModule[];
  module(name: string): DiscoveredModule | undefined;
  value(name: string): string | number | undefined;
}

export interface DiscoveredModule {
  name: string;
  type: string;
  data: string | number;
  description?: string;
  unit?: string;
  status?: string;
  extra_data?: string;
}

type AgentData = { agent_name: string; agent_alias: string } & Record<string, unknown>;

interface DiscoveryJson {
  summary: Discovery['summary'];
  info: string;
  monitoring_data: { agent_data: AgentData; module_data: DiscoveredModule[] }[];
}

export function readDiscovery(run: Run): Discovery {
  const { summary, info, monitoring_data } = parse(run);
  const agents = monitoring_data.map(({ agent_data: data, module_data }): DiscoveredAgent => {
    const modules = module_data.map((sent) =>
      sent.description ? { ...sent, description: sent.description.replaceAll('&quot;', '"') } : sent,
    );
    const module = (name: string) => modules.find((candidate) => candidate.name === name);
    return {
      name: data.agent_name,
      alias: data.agent_alias,
      data,
      modules,
      module,
      value: (name) => module(name)?.data,
    };
  });
  const agent = (title: string): DiscoveredAgent => {
    const found = agents.find(({ alias }) => alias === `Playwright - ${title}` || alias === title);
    if (found) return found;
    throw new Error(`No agent for "${title}" among ${JSON.stringify(agents.map(({ alias }) => alias))}. ${info}`);
  };
  return { summary, info, agents, agent };
}

function parse({ code, stdout, stderr }: Run): DiscoveryJson {
  try {
    return JSON.parse(stdout);
  } catch {
    throw new Error(`The output is not JSON. Exit code: ${code}\nstdout: ${stdout}\nstderr: ${stderr}`);
  }
}
