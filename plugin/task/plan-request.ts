import type { EvidenceRequest } from '../../docker/protocol/evidence.ts';
import type { Overrides } from '../../docker/protocol/job-spec.ts';
import type { Fault } from '../../runner/fault.ts';
import type { PlanFlags, PlanRequest } from '../../runner/plan/plan.ts';
import { readSettings } from './read-settings.ts';
import type { Settings } from './settings.ts';
import type { Task } from './task.ts';

export interface RunFlags extends PlanFlags {
  /** Lets `test.only` narrow the run, as someone editing a test expects. */
  allowOnly?: boolean;
  /** What to record, or why the run must not start since there is no place for it. */
  evidence?: { request?: EvidenceRequest; fault?: Fault; isStored?: boolean };
}

/** A task's settings in the runner's terms. */
export function planRequest(task: Task, { allowOnly, evidence, ...flags }: RunFlags = {}): PlanRequest {
  const { settings, env, network } = task;
  const overrides = { ...overridesFor(settings), forbidOnly: !allowOnly };
  return {
    ...flags,
    fault: task.fault ?? evidence?.fault,
    image: settings.docker_image,
    env,
    network,
    options: {
      overrides,
      evidence: evidence?.request,
      stepPictures: evidence?.isStored,
      secretNames: Object.keys(env).filter((name) => task.secrets.includes(env[name] ?? '')),
      pageMetrics: settings.page_metrics,
      pageVisits: settings.auto_phases,
    },
    projectOverrides: settings.task_overrides_config ? overrides : changedOverrides(overrides),
    shards: settings.shards,
    files: listIn(settings.project_files, /[\r\n]/),
    grep: settings.project_grep || undefined,
    projectNames: listIn(settings.project_names, /[\r\n,]/),
    config: settings.project_config || undefined,
  };
}

function listIn(text: string, separator: RegExp): string[] | undefined {
  const items = text.split(separator).flatMap((item) => item.trim() || []);
  return items.length > 0 ? items : undefined;
}

/** The Playwright config that a task's settings amount to, for a test that brings none of its own. */
function overridesFor(settings: Settings): Overrides {
  const advanced = settings.advanced_timeouts;
  return {
    timeout: toMs(settings.global_timeout),
    retries: settings.retries,
    expect: advanced ? { timeout: toMs(settings.expect_timeout) } : undefined,
    use: {
      browserName: settings.browser,
      viewport: { width: settings.browser_width, height: settings.browser_height },
      actionTimeout: advanced ? toMs(settings.action_timeout) : undefined,
      navigationTimeout: advanced ? toMs(settings.navigation_timeout) : undefined,
    },
  };
}

/** Rounds up, since to Playwright 0 means no limit at all. */
function toMs(seconds: number): number {
  return Math.ceil(Number((seconds * 1000).toFixed(6)));
}

/**
 * `overrides` without those that a task with no setting at all would have too. The wizard writes every setting, so a
 * default cannot be told from a choice, and must not undo what a project's config says.
 */
function changedOverrides(overrides: Overrides): Overrides {
  const defaults = overridesFor({ ...readSettings().settings, advanced_timeouts: true });
  return { ...changed(overrides, defaults), use: changed(overrides.use ?? {}, defaults.use ?? {}) };
}

function changed<T extends object>(values: T, defaults: T): T {
  const differs = ([key, value]: [string, unknown]): boolean =>
    value !== undefined && JSON.stringify(value) !== JSON.stringify(defaults[key as keyof T]);
  return Object.fromEntries(Object.entries(values).filter(differs)) as T;
}
