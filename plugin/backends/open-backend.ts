import type { Backend } from '../../runner/backends/backend.ts';
import { dockerBackend } from '../../runner/backends/docker/docker-backend.ts';
import type { EngineSettings } from '../../runner/backends/docker/engine-worker.ts';
import type { KeepOptions } from '../../runner/backends/docker/kept-container.ts';
import type { HostPlaywright } from '../../runner/backends/host/host-playwright.ts';
import type { Scope } from '../../runner/scope.ts';
import type { StateStore } from '../state/store.ts';
import type { Worker } from '../task/locations.ts';
import { SETTINGS, type Setting, type SettingKey } from '../task/settings.ts';
import type { Task } from '../task/task.ts';
import { VERSION } from '../version.ts';
import { openLink } from './open-link.ts';

/** What a command adds to a task's choice of backend. */
export interface BackendOptions {
  /** Holds the pinned host keys. */
  state: StateStore;
  /** Runs on this machine with no container. Only a flag can ask for it, never a task. */
  host?: HostPlaywright;
  /** How long a kept container waits for the next run. Without this it is not kept. */
  idleMs?: number;
  /** The tests are being edited, so an edit does not replace a kept container. */
  editing?: boolean;
  /** Somebody is waiting for the result, so the run goes to the front of the engine's queue. */
  urgent?: boolean;
}

/** The backend of one worker, not yet connected. Each but the usual one is loaded only when it is used. */
export async function openBackend(task: Task, worker: Worker, options: BackendOptions, scope: Scope): Promise<Backend> {
  const { scheduler, keep_warm, reuse_browser, shards } = task.settings;
  if (options.host) {
    const { HostBackend } = await import('../../runner/backends/host/host-backend.ts');
    return new HostBackend(options.host, shards, scope.trace);
  }
  const engine = engineSettings(task, worker, options, scope);
  if (scheduler === 'swarm') {
    const { swarmBackend } = await import('../../runner/backends/swarm/swarm-backend.ts');
    return swarmBackend(engine, keep_warm || reuse_browser, scope);
  }
  return dockerBackend(engine, keepOptions(task, options), scope);
}

function engineSettings(task: Task, worker: Worker, { state, urgent }: BackendOptions, scope: Scope): EngineSettings {
  const { name, settings, roots, env, secrets, network } = task;
  const access = { settings, roots, worker };
  return {
    link: worker.ssh && (() => openLink(access, state, scope)),
    image: settings.docker_image,
    pull: settings.pull_image
      ? async (engine, image) => (await import('./await-pull.ts')).awaitPull(engine, image, access, state, scope)
      : undefined,
    shards: settings.shards,
    container: {
      task: name,
      override: settings.override_container,
      maxConcurrent: settings.max_concurrent,
      urgent,
      memoryLimitMb: settings.memory_limit_mb,
      network: settings.docker_network,
    },
    install: {
      manager: settings.package_manager === 'auto' ? undefined : settings.package_manager,
      flags: settings.install_flags,
      env,
      secrets,
      ...network,
    },
  };
}

export function keepOptions({ settings }: Task, { idleMs, editing }: BackendOptions): KeepOptions | undefined {
  if (!(settings.keep_warm || settings.reuse_browser) || idleMs === undefined) return undefined;
  const open = Object.entries(settings)
    .filter(([key]) => !(SETTINGS[key as SettingKey] as Setting).secret)
    // An address, as in `project` and `control_url`, may hold a password or a token.
    .map(([key, value]) => [key, String(value).replace(/(?<=:\/\/).*@|\?.*/g, '')]);
  const reuse = editing ? 'across-edits' : 'until-edit';
  return { idleMs, reuse, memoryPercent: settings.kept_memory_percent, identity: [VERSION, open] };
}
