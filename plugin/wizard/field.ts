import { SETTINGS, type Setting, type SettingKey, type Settings } from '../task/settings.ts';
import type { Field } from '../view/formats/task-form.ts';
import type { FieldKey } from './steps.ts';

/** Macros that no form shows, which hold the rest of a test that is too long for one. */
export const TEST_PARTS: readonly string[] = [2, 3, 4, 5, 6].map((part) => `_testPart${part}_`);

/** Empty in every task but a trial, where it has the trial's id, and the md5 of the task that it is a draft of. */
export const TRIAL_MACRO = '_trial_';

/** Not mandatory, since a project takes its place. */
const TEST_FIELD: Field = {
  macro: '_playwrightTest_',
  name: 'Playwright test (.ts)',
  type: 'textarea',
  tip: 'A whole Playwright test file. Each test becomes an agent, and each top-level step a phase.',
  mandatory_field: false,
};

const FROM_STORE = { type: 'select', select_data: 'credentials.custom' } as const;
const ALERT_TEMPLATE = { type: 'select', select_data: 'alert_templates' } as const;
const WITH_ADVANCED_TIMEOUTS = { show_on_true: SETTINGS.advanced_timeouts.macro };

/** What a setting's type does not tell. A field that can be hidden is never mandatory: that would block the form. */
const PARTICULARS: Partial<Record<SettingKey, Partial<Field>>> = {
  ssh_address: { mandatory_field: true },
  ssh_password: {
    type: 'password',
    encrypt_on_true: SETTINGS.ssh_password_encrypt.macro,
  },
  ssh_credential: FROM_STORE,
  credential: FROM_STORE,
  project_credential: FROM_STORE,
  alert_template: ALERT_TEMPLATE,
  runner_alert_template: ALERT_TEMPLATE,
  silence_alert_template: ALERT_TEMPLATE,
  report_agent: { show_on_true: SETTINGS.full_report.macro },
  action_timeout: WITH_ADVANCED_TIMEOUTS,
  navigation_timeout: WITH_ADVANCED_TIMEOUTS,
  expect_timeout: WITH_ADVANCED_TIMEOUTS,
  debug_directory: { show_on_true: SETTINGS.debug.macro },
};

const CONTROLS: Record<Setting['type'], Field['type']> = {
  text: 'string',
  lines: 'textarea',
  integer: 'number',
  // The console's number input has no step, so a browser refuses 2.5 in it.
  number: 'string',
  flag: 'checkbox',
  choice: 'select',
};

export function fieldFor(key: FieldKey): Field {
  if (key === 'test') return TEST_FIELD;
  const setting: Setting = SETTINGS[key];
  return {
    macro: setting.macro,
    name: setting.label,
    type: CONTROLS[setting.type],
    tip: setting.help,
    mandatory_field: false,
    ...(setting.type === 'choice' && { select_data: Object.fromEntries(setting.choices.map((name) => [name, name])) }),
    ...PARTICULARS[key],
  };
}

/**
 * The one switch for a kept container. A task may have either of its two settings on, so the switch is the one that is.
 * If both are, a hidden field saves `keep_warm` as off.
 */
export function keepSwitch({ keep_warm, reuse_browser }: Pick<Settings, 'keep_warm' | 'reuse_browser'>): Field[] {
  const [shown, { macro }] = [fieldFor('reuse_browser'), SETTINGS.keep_warm];
  if (!keep_warm) return [shown];
  if (!reuse_browser) return [{ ...shown, macro }];
  // The console hides a field until the control that it names is ticked, which a select never is.
  return [shown, { ...fieldFor('keep_warm'), type: 'select', select_data: { 0: 'off' }, show_on_true: macro }];
}
