import { createHash, randomUUID } from 'node:crypto';
import type { ContainerCreateOptions } from 'dockerode';
import { DELIVERY_NOTE, JOB_DELIVERED, KEEPER_PROGRAM, type Reuse } from '../../../docker/protocol/keeper.ts';
import type { Deadline } from '../../deadline.ts';
import { IMAGE_MODULES } from '../../image.ts';
import { folderOf, type Job } from '../../plan/job.ts';
import { program, programsDigest } from '../../plan/programs.ts';
import type { JobFile } from '../../source/job-file.ts';
import { archive } from '../archive.ts';
import type { Exit, Session } from '../backend.ts';
import { keptAhead, keptPlaces, type ListedContainer } from './classify-containers.ts';
import { confined, type DockerOptions, JOB_DIR } from './confinement.ts';
import { EngineRefusal } from './connection.ts';
import { demux } from './demux.ts';
import type { Engine } from './engine.ts';
import { runIn, withPlace } from './fresh-container.ts';
import { KeeperOutput } from './keeper-output.ts';
import { LABEL, labelsFor, nameFor, taskKey } from './labels.ts';
import type { RunLease } from './run-lease.ts';

/** How a task's container is kept between runs. */
export interface KeepOptions {
  /** The container removes itself after this long without a run. */
  idleMs: number;
  reuse: Reuse;
  /** The share of the engine's memory that all kept containers together may hold. */
  memoryPercent: number;
  /** Anything whose change must replace the container. It ends up hashed in a label, so no secret belongs here. */
  identity: unknown;
}

type KeptOptions = DockerOptions & KeepOptions;

const LIFETIME_MS = 24 * 3_600_000;

/**
 * Runs a task's jobs in a container that stays between them. The run's place in the queue is held by a second container
 * that never starts, so the kept one holds none while it idles.
 */
export class KeptContainers {
  readonly #engine: Engine;
  readonly #options: KeptOptions;

  constructor(engine: Engine, options: KeptOptions) {
    this.#engine = engine;
    this.#options = options;
  }

  run(job: Job, session: Session): Promise<Exit> {
    return withPlace(this.#engine, this.#options, job, session, (lease) => this.#run(lease, job, session));
  }

  async #run(lease: RunLease, job: Job, session: Session): Promise<Exit> {
    const [engine, options] = [this.#engine, this.#options];
    const { deadline } = session;
    const name = keptName(options.task, job);
    const identity = this.#identityOf(lease.me.imageId);
    const existing = lease.entries.find((entry) => entry.name === name);
    if (existing && fits(existing, identity, deadline.remainingMs())) {
      const reused = await this.#enter(existing.id, job, session, 'idle').catch(unlessRefused);
      if (reused) return {};
    }
    if (existing) await engine.remove(existing.id, deadline.signal);

    const id = await this.#createIfRoom(lease, this.#container(job, name, identity), deadline);
    if (id === undefined) {
      session.onWarning(
        `This run had a fresh container: kept ones already fill kept_memory_percent (${options.memoryPercent}%) of the memory of ${engine.name}.`,
      );
      return runIn(lease, engine, job, session);
    }
    await this.#enter(id, job, session, 'new');
    return {};
  }

  /** It counts again after creating, so that of two tasks that take the last place at once, the later steps back. */
  async #createIfRoom(
    lease: RunLease,
    container: ContainerCreateOptions,
    deadline: Deadline,
  ): Promise<string | undefined> {
    const [engine, name] = [this.#engine, String(container.name)];
    const { MemTotal } = await engine.info(deadline.signal);
    const hasRoom = (): boolean => keptAhead(lease.entries, name) < keptPlaces(MemTotal, this.#options.memoryPercent);
    if (!hasRoom()) return undefined;
    const id = await engine.create(container, deadline.graceSignal());
    let stays = false;
    try {
      await lease.look();
      stays = hasRoom();
    } finally {
      if (!stays) await engine.remove(id, deadline.cleanUpSignal());
    }
    return stays ? id : undefined;
  }

  /** Runs the job in the container, and says whether the keeper took it. It leaves the container idle or gone. */
  async #enter(id: string, job: Job, session: Session, state: 'new' | 'idle'): Promise<boolean> {
    const engine = this.#engine;
    const { nonce, deadline } = session;
    const { signal } = deadline;
    const output = new KeeperOutput(nonce, session.onOutput);
    const onChunk = demux((chunk) => output.push(chunk), state === 'new' ? session.onErrorOutput : () => {});
    try {
      const folder = folderOf(job, () => ({ nonce, budgetMs: deadline.remainingMs(), modules: IMAGE_MODULES }));
      const first = [{ path: `${DELIVERY_NOTE}${randomUUID()}`, content: '' }];
      if (state === 'new') first.push(program(KEEPER_PROGRAM));
      await engine.put(id, '/', archive(JOB_DIR, chain(first, folder)), signal);
      const stream = await engine.attach(id, signal);
      await Promise.all([
        engine.drain(stream, signal, onChunk, () => output.over),
        state === 'new' ? engine.start(id, signal) : engine.notify(id, JOB_DELIVERED, signal),
      ]);
      return output.taken;
    } finally {
      if (!output.over) await engine.remove(id, deadline.cleanUpSignal()).catch(() => {});
    }
  }

  #container(job: Job, name: string, identity: string): ContainerCreateOptions {
    const { task, idleMs, reuse } = this.#options;
    const args = [`${JOB_DIR}/${KEEPER_PROGRAM}`, JOB_DIR, Math.min(idleMs, LIFETIME_MS), LIFETIME_MS, reuse];
    const Labels = { ...labelsFor(task, 'kept', LIFETIME_MS), [LABEL.identity]: identity };
    return { ...confined(job.image, args.map(String), this.#options), name, Labels };
  }

  #identityOf(imageId: string): string {
    // A container is not replaced for the sake of a cache that was made after it had started.
    const made = [imageId, programsDigest(), { ...this.#options, cache: undefined }];
    return createHash('sha256').update(JSON.stringify(made)).digest('hex').slice(0, 16);
  }
}

/** Removes the containers that a task keeps for these jobs, or all of them. */
export async function releaseKept(
  engine: Engine,
  task: string,
  jobs: readonly Job[] | undefined,
  signal: AbortSignal,
): Promise<void> {
  const names = jobs?.map((job) => `/${keptName(task, job)}`);
  const containers = await engine.list(`${LABEL.key}=${taskKey(task)}`, signal);
  const kept = containers.filter(
    ({ Labels, Names }) => Labels[LABEL.role] === 'kept' && (names?.includes(Names[0] ?? '') ?? true),
  );
  await Promise.all(kept.map(({ Id }) => engine.remove(Id, signal)));
}

function keptName(task: string, { part }: Job): string {
  return `${nameFor(task, part)}_kept`;
}

function* chain(...lists: Iterable<JobFile>[]): Generator<JobFile> {
  for (const files of lists) yield* files;
}

function fits(kept: ListedContainer, identity: string, runMs: number): boolean {
  return !kept.leftover && kept.identity === identity && kept.ageSeconds * 1000 + runMs < LIFETIME_MS - 60_000;
}

/** The engine refuses to enter a container that has just ended by itself, and that only calls for a new one. */
function unlessRefused(thrown: unknown): false {
  if (thrown instanceof EngineRefusal) return false;
  throw thrown;
}
