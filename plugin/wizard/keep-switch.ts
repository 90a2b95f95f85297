import { SETTINGS, type Settings } from '../task/settings.ts';
import type { Field } from '../view/formats/task-form.ts';
import { fieldFor } from './field.ts';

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
