import { setTimeout as sleep } from 'node:timers/promises';
import type { ContainerCreateOptions, ContainerInfo } from 'dockerode';
import type { Deadline } from '../../deadline.ts';
import { Fault } from '../../fault.ts';
import { ownerIsAlive } from '../../owner.ts';
import { classifyContainers, type ListedContainer, leasedName, RENEW_LEASE_MS, rivals } from './classify-containers.ts';
import { nameTaken, refused } from './connection.ts';
import type { Engine } from './engine.ts';
import { LABEL, labelsFor, nameFor, taskKey } from './labels.ts';

export interface LeaseRequest {
  task: string;
  /** Tells apart the containers of one run. */
  part?: string;
  /** Stop an earlier run of the task instead of giving way to it. */
  override: boolean;
  urgent?: boolean;
  container: ContainerCreateOptions;
}

/** A container outlives its deadline only by the time it takes to go. */
export const LIFETIME_MARGIN_MS = 20_000;
const MAX_SWEPT = 20;
const NAME_ATTEMPTS = 8;

/**
 * A run's container from its creation to its removal. While it exists no other run of the task can begin, and it
 * stands for the run in the engine's queue. The engine is all that runners share, so they agree through it alone.
 */
export class RunLease implements AsyncDisposable {
  readonly id: string;
  /** The engine's containers as last seen, oldest first. */
  entries: ListedContainer[] = [];
  readonly #engine: Engine;
  readonly #deadline: Deadline;
  readonly #name: string;
  readonly #createdAtMs = performance.now();
  readonly #renewal: NodeJS.Timeout;
  #renaming: Promise<unknown> = Promise.resolve();
  #waiting = false;
  #share?: number;
  #gone = false;

  private constructor(engine: Engine, deadline: Deadline, id: string, name: string) {
    this.id = id;
    this.#engine = engine;
    this.#deadline = deadline;
    this.#name = name;
    this.#renewal = setInterval(() => this.#rename().catch(() => {}), RENEW_LEASE_MS).unref();
  }

  /** Creates the container, sweeps the engine's leftovers, and makes sure that the task is not running already. */
  static async take(engine: Engine, request: LeaseRequest, deadline: Deadline): Promise<RunLease> {
    const name = nameFor(request.task, request.part);
    const lease = new RunLease(engine, deadline, await createNamed(engine, name, request, deadline), name);
    try {
      const me = await lease.look();
      const others = rivals(lease.entries, me);
      if (others[0] && !request.override) throw stillRunning(others[0]);
      await Promise.all(others.map(({ id }) => engine.remove(id, deadline.signal)));
      if (others.length > 0) await lease.look();
      return lease;
    } catch (thrown) {
      await lease[Symbol.asyncDispose]();
      throw thrown;
    }
  }

  /** Our own entry among `entries`. */
  get me(): ListedContainer {
    const me = this.entries.find(({ id }) => id === this.id);
    if (me) return me;
    throw new Fault('engine', 'The container was removed before it could start.', {
      remedy: 'Check whether a newer run of the task overrode this one, or something prunes stopped containers.',
    });
  }

  /** Refreshes `entries`, and removes the leftovers among them. */
  async look(): Promise<ListedContainer> {
    const { signal } = this.#deadline;
    const containers = await this.#engine.list(LABEL.task, signal);
    const created = containers.find(({ Id }) => Id === this.id)?.Created ?? 0;
    this.entries = classifyContainers(containers, created + this.#ageSeconds(), ownerIsAlive);
    // One that is being removed needs no help, and one that cannot be removed must not fail this run.
    const going = new Set(containers.filter(({ State }) => State === 'removing').map(({ Id }) => Id));
    const leftovers = this.entries.filter(({ id, leftover }) => leftover && id !== this.id && !going.has(id));
    await Promise.allSettled(leftovers.slice(0, MAX_SWEPT).map(({ id }) => this.#engine.remove(id, signal)));
    return this.me;
  }

  /** Tells other runners whether this run is waiting or claims a place, and renews its lease. */
  setWaiting(waiting: boolean): Promise<void> {
    this.#waiting = waiting;
    return this.#rename();
  }

  /** Tells other runners how many places this run takes, now that it has started. */
  setShare(share: number): Promise<void> {
    this.#share = share;
    return this.#rename();
  }

  #rename(): Promise<void> {
    const renamed = this.#renaming.then(async () => {
      const name = leasedName(this.#name, {
        waiting: this.#waiting,
        share: this.#share,
        ageSeconds: this.#ageSeconds(),
      });
      await this.#engine.rename(this.id, name, this.#deadline.signal).catch((thrown: unknown) => {
        if (!refused(thrown, 400) || !/same name/.test(thrown.reason)) throw thrown;
      });
    });
    this.#renaming = renamed.catch(() => {});
    return renamed;
  }

  /** A running container needs no lease: it ends by itself. */
  async endLease(): Promise<void> {
    clearInterval(this.#renewal);
    await this.#renaming;
  }

  /** The engine has removed the container itself. */
  markGone(): void {
    this.#gone = true;
  }

  /** If the engine cannot be reached now, the container's own deadline or a later run's sweep removes it. */
  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#renewal);
    if (!this.#gone) await this.#engine.remove(this.id, this.#deadline.cleanUpSignal()).catch(() => {});
  }

  #ageSeconds(): number {
    return (performance.now() - this.#createdAtMs) / 1000;
  }
}

/** The engine gives a name to one container only, which settles a race between two runs of a task. */
async function createNamed(engine: Engine, name: string, request: LeaseRequest, deadline: Deadline): Promise<string> {
  const Labels = labelsFor(request.task, 'run', deadline.remainingMs() + LIFETIME_MARGIN_MS);
  if (request.urgent) Labels[LABEL.urgent] = '1';
  for (let attempt = 1; ; attempt++) {
    deadline.signal.throwIfAborted();
    // A name that stays taken belongs to a container that is not ours, or that cannot be removed. It blocks nothing.
    const options = { ...request.container, Labels, name: attempt < NAME_ATTEMPTS ? name : `${name}_${process.pid}` };
    try {
      // Giving up on this request would leave a container whose id we never learnt.
      return await engine.create(options, deadline.graceSignal());
    } catch (thrown) {
      if (!nameTaken(thrown) || attempt === NAME_ATTEMPTS) throw thrown;
    }
    const containers = await engine.list(`${LABEL.key}=${taskKey(request.task)}`, deadline.signal);
    const holder = containers.find(({ Names }) => Names.includes(`/${name}`));
    if (holder) await evict(engine, holder, request, deadline);
    else await sleep(50 * attempt);
  }
}

async function evict(
  engine: Engine,
  holder: ContainerInfo,
  { override }: LeaseRequest,
  { signal }: Deadline,
): Promise<void> {
  const { SystemTime } = await engine.info(signal);
  const [entry] = classifyContainers([holder], Date.parse(SystemTime) / 1000, ownerIsAlive);
  if (entry && !entry.leftover && !override) throw stillRunning(entry);
  await engine.remove(holder.Id, signal).catch(() => {});
}

export function stillRunning({ ageSeconds }: Pick<ListedContainer, 'ageSeconds'>): Fault {
  return new Fault(
    'busy',
    `An earlier run of this task is still running, since ${Math.max(0, Math.round(ageSeconds))} s ago.`,
    {
      remedy: 'Let it finish, lengthen the interval, or set override_container to stop it.',
    },
  );
}
