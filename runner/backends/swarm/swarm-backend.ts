import { plural } from '../../../docker/common/words.ts';
import { Fault } from '../../fault.ts';
import { IMAGE_MODULES } from '../../image.ts';
import type { Job } from '../../plan/job.ts';
import type { Scope } from '../../scope.ts';
import type { Backend, Exit, Session } from '../backend.ts';
import type { DockerOptions } from '../docker/confinement.ts';
import type { Engine } from '../docker/engine.ts';
import { type EngineSettings, EngineWorker } from '../docker/engine-worker.ts';
import { taskKey } from '../docker/labels.ts';
import { type Cluster, inspectCluster, overlayId } from './cluster.ts';
import { Deployment } from './deployment.ts';
import { Follower } from './follower.ts';
import { ImageNotOnNode } from './replica.ts';
import { payloadsOf } from './secret-payload.ts';

interface Swarm {
  cluster: Cluster;
  networkId?: string;
}

/**
 * Runs each job as a Swarm service of its own. The folder travels as secrets, and the frames are the service's log. The
 * job may be on any node, so nothing can be handed to it once it runs.
 */
export function swarmBackend(settings: EngineSettings, keepWarm: boolean, scope: Scope): Backend {
  const worker = new EngineWorker(settings, scope);
  const { container } = settings;
  const { signal } = scope.deadline;
  let swarm: Swarm | undefined;
  // Refuses, before anything is created, the settings, the engine and the network with which no job could run.
  const inspect = async (): Promise<Swarm> => {
    checkSettings(container, keepWarm);
    swarm ??= {
      cluster: await inspectCluster(worker.engine, container.memoryLimitMb, signal),
      networkId: await overlayId(worker.engine, container.network, signal),
    };
    return swarm;
  };
  const describe = ({ cluster: { nodes } }: Swarm): string => `a manager, with ${plural(nodes.length, 'active node')}`;
  return {
    width: worker.width,
    connect: async () => void (await worker.connect().then(inspect)),
    ping: () => worker.ping(),
    check: (tryLink) => worker.check(tryLink, () => tryLink('Swarm', inspect, describe)),
    install: (job) => worker.prepare(job, refuseInstall),
    run: async (job, session) => runService(worker.engine, await inspect(), container, job, session),
    release: async () => {},
    [Symbol.asyncDispose]: () => worker[Symbol.asyncDispose](),
  };
}

async function runService(
  engine: Engine,
  { cluster, networkId }: Swarm,
  { task, override, memoryLimitMb }: DockerOptions,
  job: Job,
  session: Session,
): Promise<Exit> {
  const { nonce, deadline } = session;
  const { Id, RepoDigests } = await engine.inspectImage(job.image, deadline.signal);
  const late = { nonce, budgetMs: deadline.remainingMs(), modules: IMAGE_MODULES };
  const payloads = await payloadsOf(job, late, deadline.signal);
  const runAs = async (image: string): Promise<Exit> => {
    await using deployment = new Deployment(engine, cluster, { task, override, part: job.part }, deadline);
    const id = await deployment.create(payloads, { image, memoryLimitMb, networkId });
    const service = { id, key: taskKey(task), image: job.image, mayPull: image !== Id, memoryLimitMb };
    return await new Follower(engine, service, session).follow();
  };

  // An id also finds an image that was loaded from a file, but differs between the containerd store and the older ones.
  // A registry's digest is the same on both.
  const digest = digestOf(job.image, RepoDigests ?? []);
  return runAs(Id).catch((thrown: unknown) => {
    if (thrown instanceof ImageNotOnNode && digest) return runAs(digest);
    throw thrown;
  });
}

function refuseInstall(): never {
  throw new Fault('task', "The project has dependencies, and an install is not shared between a Swarm's nodes.", {
    remedy: 'Set scheduler to engine.',
  });
}

function checkSettings({ maxConcurrent }: DockerOptions, keepWarm: boolean): void {
  const problems = [
    keepWarm &&
      'keep_warm cannot work with scheduler=swarm, nor can reuse_browser or --watch: a manager cannot enter a kept container.',
    maxConcurrent > 0 && 'max_concurrent cannot work with scheduler=swarm: Swarm places runs by memory and cores.',
  ].filter(Boolean);
  if (problems.length > 0)
    throw new Fault('task', problems.join('\n'), { remedy: 'Take that out of the task, or set scheduler to engine.' });
}

/** An image that came from several repositories has a digest in each. The task's own is the one that the nodes know. */
function digestOf(image: string, digests: readonly string[]): string | undefined {
  const repository = image.replace(/(?::[^/@]*)?(?:@.*)?$/, '');
  return digests.find((digest) => digest.startsWith(`${repository}@`)) ?? digests[0];
}
