import { readWithin } from '../../analysis/discover/time-limit.ts';
import type { Job, Needs } from '../../plan/job.ts';
import type { Scope } from '../../scope.ts';
import type { Runtime, TryLink } from '../backend.ts';
import type { DockerOptions } from './confinement.ts';
import type { EngineLink } from './connection.ts';
import { Engine } from './engine.ts';
import type { InstallOptions } from './install/dependencies.ts';

export interface EngineSettings {
  /** Opens the way to an engine on another host. Absent for the one on this machine. */
  link?: () => Promise<EngineLink | undefined>;
  image: string;
  /** Resolves once the engine has an image that it lacked. Absent if images are not to be pulled. */
  pull?: (engine: Engine, image: string) => Promise<void>;
  shards: number;
  container: DockerOptions;
  install: InstallOptions;
}

/** How many containers of a folder with many projects exist at a time, unless there are more shards. */
const SIDE_BY_SIDE = 4;

/** A task's connection to a container engine, and its images there. The Docker and Swarm backends each have one. */
export class EngineWorker implements AsyncDisposable {
  readonly width: number;
  readonly #settings: EngineSettings;
  readonly #scope: Scope;
  readonly #obtained = new Map<string, Promise<void>>();
  #engine?: Engine;

  constructor(settings: EngineSettings, scope: Scope) {
    this.width = Math.max(settings.shards, SIDE_BY_SIDE);
    this.#settings = settings;
    this.#scope = scope;
  }

  get engine(): Engine {
    if (!this.#engine) throw new Error('The backend is not connected.');
    return this.#engine;
  }

  async connect(): Promise<void> {
    this.#engine ??= new Engine(this.#scope.trace, await this.#settings.link?.());
  }

  async ping(): Promise<void> {
    await this.engine.ping(this.#scope.deadline.signal);
  }

  /** Makes a job ready to run. `install` is called if its project has dependencies that the image lacks. */
  async prepare(job: Job, install: (needs: Needs) => Promise<Runtime>): Promise<Runtime> {
    const { needs, image } = job;
    const given = { memoryLimitMb: this.#settings.container.memoryLimitMb, lfsPointers: needs?.lfsPointers };
    if (needs) {
      const { needsInstall } = await import('./install/dependencies.ts');
      if (readWithin(this.#scope.deadline, () => needsInstall(needs, this.#settings.install)))
        return { ...(await install(needs)), ...given };
    }
    await this.obtain(image);
    return {
      job,
      place: `image ${image}`,
      ...given,
      wantedPlaywright: needs?.project.playwrightVersion ?? undefined,
    };
  }

  /** Pulls an image if it is missing and may be pulled, once for all the jobs that want it. */
  async obtain(image: string): Promise<void> {
    const { pull } = this.#settings;
    if (!pull) return;
    const obtain = async (): Promise<void> => {
      if (!(await this.engine.hasImage(image, this.#scope.deadline.signal))) await pull(this.engine, image);
    };
    if (!this.#obtained.has(image)) this.#obtained.set(image, obtain());
    await this.#obtained.get(image);
  }

  /** Tries the way to the engine, then the scheduler if there is one, and last the image. */
  async check(tryLink: TryLink, checkScheduler?: () => Promise<unknown>): Promise<void> {
    const { link, image } = this.#settings;
    const { signal } = this.#scope.deadline;
    await tryLink(
      link ? 'SSH' : 'Worker',
      () => this.connect(),
      () => this.engine.name,
    );
    await tryLink('Engine', () => this.engine.describe(signal), String);
    await checkScheduler?.();
    await tryLink(
      'Image',
      () => this.obtain(image).then(() => this.engine.inspectImage(image, signal)),
      () => image,
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#engine?.[Symbol.asyncDispose]();
  }
}
