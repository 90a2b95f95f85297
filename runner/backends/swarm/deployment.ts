import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SecretRole } from '../../../docker/protocol/swarm.ts';
import type { Deadline } from '../../deadline.ts';
import { Fault } from '../../fault.ts';
import { ownerIsAlive, thisOwner } from '../../owner.ts';
import { refused } from '../docker/connection.ts';
import type { Engine } from '../docker/engine.ts';
import { labelsFor, taskKey } from '../docker/labels.ts';
import { LIFETIME_MARGIN_MS, stillRunning } from '../docker/run-lease.ts';
import { classifyObjects, serviceName } from './classify-objects.ts';
import type { Cluster } from './cluster.ts';
import { hasEnded } from './replica.ts';
import { createSecret, createService, listOurs, listReplicas, removeObject } from './requests.ts';
import type { SecretPayloads } from './secret-payload.ts';
import { type ServicePlan, STOP_GRACE_MS, serviceSpec } from './service-spec.ts';

export interface DeploymentOptions {
  task: string;
  /** Tells apart the services of one run. */
  part?: string;
  /** Stop an earlier run of the task instead of giving way to it. */
  override: boolean;
}

const MAX_SWEPT = 40;
const NAME_ATTEMPTS = 3;
const STOP_WAIT_MS = STOP_GRACE_MS + 8000;
const POLL_MS = 200;

/** A job's service and secrets, from their creation to their removal. While it exists no other run of the task can begin. */
export class Deployment implements AsyncDisposable {
  readonly #engine: Engine;
  readonly #cluster: Cluster;
  readonly #options: DeploymentOptions;
  readonly #deadline: Deadline;
  readonly #name: string;
  readonly #secrets: ServicePlan['secrets'] = [];
  #serviceId?: string;

  constructor(engine: Engine, cluster: Cluster, options: DeploymentOptions, deadline: Deadline) {
    this.#engine = engine;
    this.#cluster = cluster;
    this.#options = options;
    this.#deadline = deadline;
    this.#name = serviceName(options.task, options.part);
  }

  /** Resolves with the service's id. */
  async create(
    payloads: SecretPayloads,
    plan: Pick<ServicePlan, 'image' | 'memoryLimitMb' | 'networkId'>,
  ): Promise<string> {
    const deadline = this.#deadline;
    await this.#clearWay();
    const labels = labelsFor(this.#options.task, 'swarm', deadline.remainingMs() + LIFETIME_MARGIN_MS);
    await this.#createSecrets(payloads, labels);
    const endsAtMs = this.#cluster.nowMs() + deadline.remainingMs();
    const spec = serviceSpec({ ...plan, name: this.#name, labels, secrets: this.#secrets, endsAtMs });

    for (let attempt = 1; ; attempt++) {
      deadline.signal.throwIfAborted();
      try {
        // Giving up on this request would leave a service whose id we never learnt.
        this.#serviceId = await createService(this.#engine, spec, deadline.graceSignal());
        return this.#serviceId;
      } catch (thrown) {
        // Swarm gives a name to one service only, which settles a race between two runs of a task.
        if (!refused(thrown, 409) || attempt === NAME_ATTEMPTS) throw thrown;
      }
      await this.#clearWay();
    }
  }

  /** If the manager cannot be reached now, the container ends at its deadline and a later run removes the rest. */
  async [Symbol.asyncDispose](): Promise<void> {
    const [engine, signal] = [this.#engine, this.#deadline.cleanUpSignal()];
    if (this.#serviceId) await removeObject(engine, { kind: 'service', ID: this.#serviceId }, signal).catch(() => {});
    await Promise.allSettled(this.#secrets.map(({ id }) => removeObject(engine, { kind: 'secret', ID: id }, signal)));
  }

  /** Makes sure that the task is not running already, and sweeps the Swarm's leftovers. */
  async #clearWay(): Promise<void> {
    const [engine, { signal }, { task, override }] = [this.#engine, this.#deadline, this.#options];
    const objects = await Promise.all([listOurs(engine, 'service', signal), listOurs(engine, 'secret', signal)]);
    const me = { name: this.#name, key: taskKey(task), owner: thisOwner() };
    const { earlier, leftovers } = classifyObjects(objects.flat(), me, this.#cluster.nowMs(), ownerIsAlive);

    const rival = earlier.find(({ leftover }) => !leftover);
    if (rival && !override) throw stillRunning(rival);
    for (const service of earlier) await removeObject(engine, service, signal);
    // One that cannot be removed must not fail this run.
    for (const leftover of leftovers.slice(0, MAX_SWEPT)) await removeObject(engine, leftover, signal).catch(() => {});
    if (earlier.length > 0) await this.#awaitStopped(new Set(earlier.map(({ ID }) => ID)));
  }

  /** A service is gone at once, but its container only when its node has heard of that. */
  async #awaitStopped(serviceIds: ReadonlySet<string>): Promise<void> {
    const giveUpAtMs = performance.now() + STOP_WAIT_MS;
    const reachable = new Set(this.#cluster.nodes.map(({ ID }) => ID));
    do {
      const replicas = await listReplicas(this.#engine, taskKey(this.#options.task), this.#deadline.signal);
      const live = replicas.filter((replica) => serviceIds.has(replica.ServiceID) && !hasEnded(replica));
      if (!live.some(({ NodeID = '' }) => reachable.has(NodeID))) return;
      await sleep(POLL_MS);
    } while (performance.now() < giveUpAtMs);
    throw new Fault('busy', 'An earlier run of this task was told to stop, and its node has not confirmed that.', {
      remedy: 'See "docker node ls" on the manager. That run ends by itself at its deadline.',
    });
  }

  /** Every request is awaited even if one fails, so that each secret that came to be is known and removed. */
  async #createSecrets(payloads: SecretPayloads, Labels: Record<string, string>): Promise<void> {
    this.#deadline.signal.throwIfAborted();
    const run = randomBytes(3).toString('hex');
    const outcomes = await Promise.allSettled(
      (Object.entries(payloads) as [SecretRole, Buffer][]).map(async ([role, data]) => {
        const name = `${this.#name}_${run}_${role}`;
        const id = await createSecret(this.#engine, { Name: name, Labels, data }, this.#deadline.graceSignal());
        this.#secrets.push({ role, id, name });
      }),
    );
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }
}
