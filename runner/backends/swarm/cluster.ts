/** What is asked of a Swarm before anything is created on it. */
import { Fault } from '../../fault.ts';
import type { Engine } from '../docker/engine.ts';
import { listNodes, type SwarmNode } from './requests.ts';

export interface Cluster {
  /** The nodes that are up and take work. */
  nodes: SwarmNode[];
  /** The time of day on the manager's clock. */
  nowMs(): number;
}

interface Info {
  SystemTime: string;
  ServerVersion: string;
  Swarm?: { LocalNodeState?: string; ControlAvailable?: boolean };
}

/** Older engines drop a service's capabilities and process limit without a word. */
const OLDEST_MAJOR_VERSION = 20;

/** Refuses an engine that manages no Swarm, and a Swarm in which no node could ever hold the job. */
export async function inspectCluster(engine: Engine, memoryLimitMb: number, signal: AbortSignal): Promise<Cluster> {
  const info: Info = await engine.request('info', signal, (docker) => docker.info());
  const offsetMs = Date.parse(info.SystemTime) - performance.now();
  checkManager(info, engine.name);
  const nodes = (await listNodes(engine, signal)).filter(
    ({ Spec, Status }) => Status.State === 'ready' && Spec.Availability === 'active',
  );
  checkRoom(nodes, memoryLimitMb);
  return { nodes, nowMs: () => performance.now() + offsetMs };
}

export function checkManager({ Swarm, ServerVersion }: Omit<Info, 'SystemTime'>, host: string): void {
  if (!Swarm?.ControlAvailable) {
    const state = Swarm?.LocalNodeState ?? 'inactive';
    const is = { inactive: 'in no Swarm', active: 'only a worker node' }[state] ?? `in a Swarm that is ${state}`;
    throw new Fault('engine', `scheduler=swarm needs a Swarm manager, and Docker on ${host} is ${is}.`, {
      remedy: 'Point the task at a working manager, or set scheduler to engine.',
    });
  }
  if (Number.parseInt(ServerVersion, 10) < OLDEST_MAJOR_VERSION) {
    throw new Fault('engine', `Docker ${ServerVersion} on ${host} cannot confine a Swarm service.`, {
      remedy: 'Upgrade the Swarm to Docker 20.10 or later, or set scheduler to engine.',
    });
  }
}

export function checkRoom(nodes: readonly SwarmNode[], memoryLimitMb: number): void {
  if (nodes.length === 0) {
    throw new Fault('engine', 'No node of the Swarm takes work: each is down, paused or drained.', {
      remedy: 'See "docker node ls" on the manager.',
    });
  }
  const largestMb = Math.max(...nodes.map(({ Description }) => Description?.Resources?.MemoryBytes ?? 0)) / 1024 ** 2;
  if (memoryLimitMb > largestMb) {
    throw new Fault(
      'task',
      `Swarm reserves all ${memoryLimitMb} MB of memory_limit_mb, and its largest node has ${Math.floor(largestMb)} MB.`,
      { remedy: 'Lower memory_limit_mb, or add a larger node.' },
    );
  }
}

/** The id of the overlay network that `docker_network` names. Any other kind is refused, the host's among them. */
export async function overlayId(engine: Engine, network: string, signal: AbortSignal): Promise<string | undefined> {
  if (!network || network === 'default') return undefined;
  const found = await engine.findNetwork(network, signal);
  if (found?.Driver === 'overlay' && !found.Ingress) return found.Id;
  const problem = found
    ? `${network} is ${found.Ingress ? "Swarm's ingress" : `a ${found.Driver}`} network`
    : `there is no network ${network}`;
  throw new Fault('task', `With scheduler=swarm, docker_network must be an overlay network, and ${problem}.`, {
    remedy: `Choose one from "docker network ls --filter driver=overlay" on ${engine.name}.`,
  });
}
