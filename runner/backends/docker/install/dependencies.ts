import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { InstallSpec, Manager } from '../../../../docker/protocol/install.ts';
import { JOB } from '../../../../docker/protocol/job-spec.ts';
import { installInputs, needsOnlyPlaywright } from '../../../analysis/discover/install-inputs.ts';
import { readWithin } from '../../../analysis/discover/time-limit.ts';
import { DEFAULT_IMAGE } from '../../../image.ts';
import type { Job, Needs } from '../../../plan/job.ts';
import type { Scope } from '../../../scope.ts';
import type { JobFile } from '../../../source/job-file.ts';
import { stageFiles } from '../../../source/stage.ts';
import type { Runtime } from '../../backend.ts';
import type { DockerOptions } from '../confinement.ts';
import type { Engine } from '../engine.ts';
import { splitFlags } from './install.ts';
import { SharedInstall } from './shared-install.ts';

export interface InstallOptions extends Pick<InstallSpec, 'env' | 'secrets' | 'certificates' | 'proxy'> {
  /** Absent means the one that the project uses. */
  manager?: Manager;
  /** As on a command line. */
  flags: string;
}

interface Options extends InstallOptions {
  /** Pulls a base image, where that is called for. */
  obtain(image: string): Promise<void>;
}

interface Installed {
  image: string;
  /** The image that it was installed on, which people know it by. */
  base: string;
  /** What was installed from. Some of it may lie outside the folder that is staged. */
  inputs: JobFile[];
}

/** Naming a manager is how a project that needs only Playwright gets its own version of that. */
export function needsInstall({ root, project }: Needs, { manager }: InstallOptions): boolean {
  if (!existsSync(join(root, project.installRoot, 'package.json')) && project.packageManager !== 'pnpm') return false;
  return manager !== undefined || !needsOnlyPlaywright(root, project);
}

/** Gives each project of a run its dependencies. Projects of one workspace share an install. */
export class Dependencies {
  readonly #engine: Engine;
  readonly #options: Options;
  readonly #container: DockerOptions;
  readonly #scope: Scope;
  readonly #installs = new Map<string, Promise<Installed>>();
  /** For each image that was provided, the way to make it again. */
  readonly #makers = new Map<string, () => Promise<string>>();

  constructor(engine: Engine, options: Options, container: DockerOptions, scope: Scope) {
    this.#engine = engine;
    this.#options = options;
    this.#container = container;
    this.#scope = scope;
  }

  async provide(job: Job, needs: Needs): Promise<Runtime> {
    const { installRoot, packageManager, image: own } = needs.project;
    const key = JSON.stringify([installRoot, packageManager, job.image === DEFAULT_IMAGE && own]);
    const install = this.#installs.get(key) ?? this.#install(job.image, needs);
    this.#installs.set(key, install);
    const { image, base, inputs } = await install;
    const staged = new Set(job.files.map(({ path }) => path));
    return {
      job: { ...job, image, files: [...inputs.filter(({ path }) => !staged.has(path)), ...job.files] },
      place: `image ${base}`,
      matchingImage: own === DEFAULT_IMAGE || own === base ? undefined : own,
    };
  }

  /**
   * Installs again if `image` was provided and has gone since, and says whether it did. Another run may prune an image
   * at any time until a container uses it.
   */
  async restore(image: string): Promise<boolean> {
    const make = this.#makers.get(image);
    if (!make || (await this.#engine.hasImage(image, this.#scope.deadline.signal))) return false;
    return (await make()) === image;
  }

  async #install(named: string, { root, origin, project }: Needs): Promise<Installed> {
    const { deadline, announce } = this.#scope;
    const { manager = project.packageManager, flags, obtain, ...given } = this.#options;
    const spec = { ...given, cwd: join(JOB.work, project.installRoot), manager, flags: splitFlags(flags) };
    const base = await this.#baseFor(named, project.image);
    await obtain(base);
    const baseImageId = (await this.#engine.inspectImage(base, deadline.signal)).Id;
    const inputs = readWithin(deadline, () => stageFiles(root, installInputs(root, project)));
    const install = {
      baseImageId,
      inputs,
      spec,
      origin: project.installRoot === '.' ? origin : `${origin}/${project.installRoot}`,
    };
    const make = (): Promise<string> =>
      new SharedInstall(this.#engine, install, this.#container, deadline).image(() =>
        announce?.(`Installing with ${manager} in ${install.origin}, on ${base}`),
      );
    const image = await make();
    this.#makers.set(image, make);
    return { image, base, inputs };
  }

  /** Where the project's own image is absent, the default one may well have the same browsers. */
  async #baseFor(named: string, own: string): Promise<string> {
    const has = (image: string): Promise<boolean> => this.#engine.hasImage(image, this.#scope.deadline.signal);
    return named !== DEFAULT_IMAGE || (!(await has(own)) && (await has(named))) ? named : own;
  }
}
