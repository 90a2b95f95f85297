import { createHash, randomInt } from 'node:crypto';
import type { Agent } from '../../report/agent.ts';
import type { Placement } from '../placement.ts';
import { agentXml } from './agent-xml.ts';

/** An agent's XML on its way to the server. */
export interface DataFile {
  /** `<agent>.<13 digits of epoch ms><10 more>.data`: unique, and the same on every attempt. */
  name: string;
  content: Buffer;
}

/** A file of this run. */
export interface FreshFile extends DataFile {
  /** The name of its agent. */
  agent: string;
  /** The same data with the time of this run, for when it has to wait. */
  dated(): DataFile;
}

/** Tentacle's default limit, less room for the timestamp. */
const MAX_FILE_BYTES = 2_000_000 - 100;

/** One file an agent, or several where one would be more than Tentacle takes. */
export function dataFiles(agents: readonly Agent[], placement: Placement, measuredAt: Date): FreshFile[] {
  const run = String(randomInt(1e6)).padStart(6, '0');
  return agents
    .flatMap((agent) => split(agent, placement))
    .map(({ agent, content }, index) => {
      const name = `${queueKey(agent)}.${measuredAt.getTime()}${run}${String(index).padStart(4, '0')}.data`;
      return {
        name,
        content,
        agent: agent.name,
        dated: () => ({ name, content: Buffer.from(agentXml(agent, placement, measuredAt)) }),
      };
    });
}

function split(agent: Agent, placement: Placement): { agent: Agent; content: Buffer }[] {
  const content = Buffer.from(agentXml(agent, placement));
  if (content.length <= MAX_FILE_BYTES || agent.modules.length < 2) return [{ agent, content }];
  const half = Math.ceil(agent.modules.length / 2);
  return [agent.modules.slice(0, half), agent.modules.slice(half)].flatMap((modules) =>
    split({ ...agent, modules }, placement),
  );
}

/** Pandora processes files with the same prefix in order. Tentacle refuses much punctuation, and routes by dotted suffixes. */
function queueKey({ name }: Agent): string {
  return /^[a-z0-9][\w-]{0,63}$/i.test(name) ? name : `a${createHash('md5').update(name).digest('hex')}`;
}
