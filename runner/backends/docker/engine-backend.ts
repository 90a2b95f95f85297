import type { Job } from '../../plan/job.ts';
import type { Scope } from '../../scope.ts';
import { readWithin } from '../../within-deadline.ts';
import type { Backend, Exit, Runtime, Session, TryLink } from '../backend.ts';
import type { DockerOptions } from './docker-options.ts';
import { Engine } from './engine.ts';
import { handIn } from './hand-in.ts';
import type { Dependencies, InstallOptions } from './install/dependencies.ts';
import type { EngineLink } from './link.ts';

export interface EngineSettings {
  /** Opens the way to an engine on another host. Absent for the one on this machine. */
  link?: () => Promise<EngineLink>;
  image: string;
  /** Resolves once the engine has an image that it lacked. Absent if images are not to be pulled. */
  pull?: (engine: Engine, image: string) => Promise<void>;
  shards: number;
  container: DockerOptions;
  install: InstallOptions;
}

/** How many containers of a folder with many projects exist at a time, unless there are more shards. */
const SIDE_BY_SIDE = 4;

/** What the backends that speak to a container engine share: the connection, its checks, and installs. */
export abstract class EngineBackend implements Backend {
  readonly width: number;
  readonly hand: Backend['hand'] = ({ part }, file) =>
    handIn(this.engine, { task: this.settings.container.task, part }, file, this.scope.deadline.signal);
  protected readonly settings: EngineSettings;
  protected readonly scope: Scope;
  readonly #obtained = new Map<string, Promise<void>>();
  #engine?: Engine;
  #dependencies?: Dependencies;

  constructor(settings: EngineSettings, scope: Scope) {
    this.width = Math.max(settings.shards, SIDE_BY_SIDE);
    this.settings = settings;
    this.scope = scope;
  }

  abstract run(job: Job, session: Session): Promise<Exit>;

  async connect(): Promise<void> {
    await this.#open();
  }

  async ping(): Promise<void> {
    await this.engine.ping(this.scope.deadline.signal);
  }

  async install(job: Job): Promise<Runtime> {
    const { install, container } = this.settings;
    const plain = { job, place: `image ${job.image}`, memoryLimitMb: container.memoryLimitMb };
    const { needs } = job;
    if (needs) {
      const { Dependencies, needsInstall } = await import('./install/dependencies.ts');
      if (readWithin(this.scope.deadline, () => needsInstall(needs, install))) {
        const obtain = (image: string): Promise<void> => this.#obtain(image);
        this.#dependencies ??= new Dependencies(this.installEngine(), { ...install, obtain }, container, this.scope);
        return { ...plain, ...(await this.#dependencies.provide(job, needs)) };
      }
    }
    await this.#obtain(job.image);
    return { ...plain, wantedPlaywright: job.needs?.project.playwrightVersion ?? undefined };
  }

  async check(tryLink: TryLink): Promise<void> {
    const { link, image } = this.settings;
    const { signal } = this.scope.deadline;
    const engine = await tryLink(
      link ? 'SSH' : 'Worker',
      () => this.#open(),
      ({ name }) => name,
    );
    await tryLink('Engine', () => engine.describe(signal), String);
    await this.checkScheduler(tryLink);
    await tryLink(
      'Image',
      () => this.#obtain(image).then(() => engine.inspectImage(image, signal)),
      () => image,
    );
  }

  async release(): Promise<void> {}

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#engine?.[Symbol.asyncDispose]();
  }

  protected get connected(): boolean {
    return this.#engine !== undefined;
  }

  protected get engine(): Engine {
    if (!this.#engine) throw new Error('The backend is not connected.');
    return this.#engine;
  }

  /** The engine that installs. A backend that cannot install throws why. */
  protected installEngine(): Engine {
    return this.engine;
  }

  /** Tries whatever lies between the engine and a job. */
  protected async checkScheduler(_tryLink: TryLink): Promise<void> {}

  /** Pulls an image if it is missing and may be pulled, once for all the jobs that want it. */
  async #obtain(image: string): Promise<void> {
    const { pull } = this.settings;
    if (!pull) return;
    const obtain = async (): Promise<void> => {
      if (!(await this.engine.hasImage(image, this.scope.deadline.signal))) await pull(this.engine, image);
    };
    if (!this.#obtained.has(image)) this.#obtained.set(image, obtain());
    await this.#obtained.get(image);
  }

  async #open(): Promise<Engine> {
    this.#engine ??= new Engine(this.scope.trace, await this.settings.link?.());
    return this.#engine;
  }
}
