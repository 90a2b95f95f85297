import { setTimeout as sleep } from 'node:timers/promises';
import type { ContainerInfo } from 'dockerode';
import { readWithin } from '../../../analysis/discover/time-limit.ts';
import type { Deadline } from '../../../deadline.ts';
import { Fault } from '../../../fault.ts';
import { ownerIsAlive } from '../../../owner.ts';
import { classifyContainers } from '../classify-containers.ts';
import { EngineRefusal } from '../connection.ts';
import type { Engine } from '../engine.ts';
import { LABEL } from '../labels.ts';
import { imageName, prune } from './images.ts';
import { type Install, installKey } from './install.ts';
import { begin, failureOf, type InstallOptions } from './install-container.ts';

const LOOK_AGAIN_MS = 250;

/** Runs that share an install race to take its result, and the engine refuses the losers, who then look again. */
const MAX_REFUSALS = 5;

const FAILURE_REMEDY =
  'Mend the project, or set package_manager, install_flags or variables; --ignore-scripts skips a script that needs the source. The next run tries again.';

/** One run's way to the image of an install: it finds it, or joins the install that is going on, or begins one. */
export class SharedInstall {
  readonly #engine: Engine;
  readonly #install: Install;
  readonly #options: InstallOptions;
  readonly #deadline: Deadline;
  readonly #key: string;
  /** The install container that this run started, or saw running. */
  #joined?: string;
  /** How the attempt of an earlier run ended, which no run has reported. */
  #earlierFailure?: string;

  constructor(engine: Engine, install: Install, options: InstallOptions, deadline: Deadline) {
    this.#engine = engine;
    this.#install = install;
    this.#options = options;
    this.#deadline = deadline;
    this.#key = readWithin(deadline, () => installKey(install));
  }

  /** The image's name. `onWait` is called once, if there is no such image yet. */
  async image(onWait: () => void): Promise<string> {
    const image = imageName(this.#key);
    const exists = (): Promise<boolean> => this.#engine.hasImage(image, this.#deadline.signal);
    if (await exists()) return image;
    onWait();
    let refusals = 0;
    try {
      do {
        await this.#advance(exists).catch(async (thrown: unknown) => {
          if (!(thrown instanceof EngineRefusal) || ++refusals > MAX_REFUSALS) throw thrown;
          await sleep(LOOK_AGAIN_MS * refusals);
        });
      } while (!(await exists()));
      return image;
    } catch (thrown) {
      throw this.#joined && thrown instanceof Fault && thrown.kind === 'deadline' ? this.#goesOn() : thrown;
    }
  }

  async #advance(exists: () => Promise<boolean>): Promise<void> {
    const [engine, { signal }] = [this.#engine, this.#deadline];
    // The containers that run on the image inherit its labels, but have another role.
    const labelled = await engine.list(`${LABEL.install}=${this.#key}`, signal);
    const container = labelled.find(({ Labels }) => Labels[LABEL.role] === 'install');
    if (!container) {
      // A container is removed only after its commit, so either it or its image is found.
      if (await exists()) return;
      const id = await begin(engine, this.#install, this.#key, this.#options, this.#deadline);
      this.#joined = id ?? this.#joined;
      if (!id) await sleep(LOOK_AGAIN_MS);
    } else if (container.State === 'created' || container.State === 'removing') {
      if (await this.#isLeftover(container)) await engine.remove(container.Id, signal);
      else await sleep(LOOK_AGAIN_MS);
    } else {
      if (container.State === 'running') this.#joined = container.Id;
      await this.#finish(container.Id);
    }
  }

  async #finish(id: string): Promise<void> {
    const [engine, deadline] = [this.#engine, this.#deadline];
    const failure = await failureOf(engine, id, deadline.signal);
    if (failure === undefined) {
      this.#joined = id;
      await engine.commit(id, imageName(this.#key), deadline.signal);
    }
    await engine.remove(id, deadline.cleanUpSignal());
    if (failure === undefined) await prune(engine, this.#key, deadline.signal);
    else if (id === this.#joined) throw new Fault('install', failure, { remedy: FAILURE_REMEDY });
    else this.#earlierFailure = failure;
  }

  async #isLeftover(container: ContainerInfo): Promise<boolean> {
    const info = await this.#engine.info(this.#deadline.signal);
    const nowSeconds = Date.parse(info.SystemTime) / 1000;
    return classifyContainers([container], nowSeconds, ownerIsAlive).some(({ leftover }) => leftover);
  }

  #goesOn(): Fault {
    const seconds = Math.round(this.#deadline.totalMs / 1000);
    const waiting = `The project's dependencies were still being installed when the run's ${seconds} s ran out. The install goes on.`;
    if (!this.#earlierFailure)
      return new Fault('install', waiting, { remedy: 'The first run after it has ended will measure.' });
    return new Fault('install', `${waiting} It is a new attempt. ${this.#earlierFailure}`, { remedy: FAILURE_REMEDY });
  }
}
