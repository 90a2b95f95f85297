import type { Setting } from './settings/kinds.ts';
import { NETWORK_SETTINGS } from './settings/network.ts';
import { PROJECT_SETTINGS } from './settings/project.ts';
import { DEBUG_SETTINGS, TEST_SETTINGS } from './settings/test.ts';
import { CAPACITY_SETTINGS, WORKER_SETTINGS } from './settings/worker.ts';

export type { Setting };

/**
 * Every setting of a task. The validation schema and the `Settings` type derive from this table, and tests hold the
 * wizard and docs/reference.md to it.
 */
export const SETTINGS = {
  ...WORKER_SETTINGS,
  ...TEST_SETTINGS,
  ...NETWORK_SETTINGS,
  ...DEBUG_SETTINGS,
  ...PROJECT_SETTINGS,
  ...CAPACITY_SETTINGS,
} as const satisfies Record<string, Setting>;

/** The same settings by purpose, as the editor folds them. */
export const SETTING_GROUPS: Record<string, Partial<typeof SETTINGS>> = {
  'How the test runs': TEST_SETTINGS,
  'Where it runs': WORKER_SETTINGS,
  Network: NETWORK_SETTINGS,
  Evidence: DEBUG_SETTINGS,
  Project: PROJECT_SETTINGS,
  'Sharing the worker': CAPACITY_SETTINGS,
};

export type SettingKey = keyof typeof SETTINGS;

/** A task's settings once read: complete, typed and valid. */
export type Settings = { readonly [Key in SettingKey]: (typeof SETTINGS)[Key]['default'] };
