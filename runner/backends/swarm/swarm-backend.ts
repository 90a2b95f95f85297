import { Fault } from '../../fault.ts';
import { IMAGE_MODULES } from '../../image.ts';
import type { Job } from '../../plan/job.ts';
import type { Scope } from '../../scope.ts';
import type { Exit, Session, TryLink } from '../backend.ts';
import { EngineBackend, type EngineSettings } from '../docker/engine-backend.ts';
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

/** Runs each job as a Swarm service of its own. The folder travels as secrets, and the frames are the service's log. */
export class SwarmBackend extends EngineBackend {
  /** The job may be on any node, and only its log comes back. */
  override readonly hand = undefined;
  readonly #keepWarm: boolean;
  #swarm?: Swarm;

  constructor(settings: EngineSettings, keepWarm: boolean, scope: Scope) {
    super(settings, scope);
    this.#keepWarm = keepWarm;
  }

  override async connect(): Promise<void> {
    await super.connect();
    await this.#inspect();
  }

  async run(job: Job, session: Session): Promise<Exit> {
    const [engine, { task, override, memoryLimitMb }] = [this.engine, this.settings.container];
    const { cluster, networkId } = await this.#inspect();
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

  protected override installEngine(): never {
    throw new Fault('task', "The project has dependencies, and an install is not shared between a Swarm's nodes.", {
      remedy: 'Set scheduler to engine.',
    });
  }

  protected override async checkScheduler(tryLink: TryLink): Promise<void> {
    await tryLink(
      'Swarm',
      async () => (await this.#inspect()).cluster.nodes.length,
      (nodes) => `a manager, with ${nodes} active ${nodes === 1 ? 'node' : 'nodes'}`,
    );
  }

  /** Refuses, before anything is created, the settings, the engine and the network with which no job could run. */
  async #inspect(): Promise<Swarm> {
    const { maxConcurrent, memoryLimitMb, network } = this.settings.container;
    const problems = [
      this.#keepWarm &&
        'keep_warm cannot work with scheduler=swarm, nor can reuse_browser or --watch: a manager cannot enter a kept container.',
      maxConcurrent > 0 && 'max_concurrent cannot work with scheduler=swarm: Swarm places runs by memory and cores.',
    ].filter(Boolean);
    if (problems.length > 0)
      throw new Fault('task', problems.join('\n'), {
        remedy: 'Take that out of the task, or set scheduler to engine.',
      });
    const { signal } = this.scope.deadline;
    this.#swarm ??= {
      cluster: await inspectCluster(this.engine, memoryLimitMb, signal),
      networkId: await overlayId(this.engine, network, signal),
    };
    return this.#swarm;
  }
}

/** An image that came from several repositories has a digest in each. The task's own is the one that the nodes know. */
function digestOf(image: string, digests: readonly string[]): string | undefined {
  const repository = image.replace(/(?::[^/@]*)?(?:@.*)?$/, '');
  return digests.find((digest) => digest.startsWith(`${repository}@`)) ?? digests[0];
}
