import { closest, distance } from 'fastest-levenshtein';
import { normalise } from './normalise.ts';
import { SETTINGS, type SettingKey, type Settings } from './settings.ts';
import type { WrittenEntry } from './task-json.ts';
import { validate } from './validate.ts';

export interface ReadSettings {
  /** Complete even when there are problems: a wrong value gives way to its default. */
  settings: Settings;
  problems: string[];
  warnings: string[];
}

const KEYS = Object.keys(SETTINGS) as SettingKey[];
const DEFAULTS = Object.fromEntries(KEYS.map((key) => [key, SETTINGS[key].default])) as Settings;

/** Turns what was written into settings. A value in a later layer replaces an earlier one, unless it is blank. */
export function readSettings(...layers: (readonly WrittenEntry[])[]): ReadSettings {
  const problems: string[] = [];
  const warnings: string[] = [];
  const values: Partial<Record<SettingKey, unknown>> = {};
  for (const layer of layers) {
    const seen = new Set<SettingKey>();
    for (const [name, written] of layer) {
      const key = KEYS.find((known) => known === name.trim().toLowerCase());
      if (!key) warnings.push(unknownKey(name));
      const value = key && normalise(SETTINGS[key], written);
      if (!key || value === undefined) continue;
      if (seen.has(key) && values[key] !== value) problems.push(`${key} is given twice, with different values.`);
      seen.add(key);
      values[key] = value;
    }
  }

  const changed = Object.entries(values).filter(([key, value]) => value !== DEFAULTS[key as SettingKey]);
  const wrong = changed.length > 0 ? validate(Object.fromEntries(changed)) : new Map<SettingKey, string>();
  const valid = Object.fromEntries(changed.filter(([key]) => !wrong.has(key as SettingKey)));
  return { settings: { ...DEFAULTS, ...valid }, problems: [...problems, ...wrong.values()], warnings };
}

function unknownKey(name: string): string {
  const typed = name.trim().toLowerCase().slice(0, 60);
  const nearest = closest(typed, KEYS);
  const near = distance(typed, nearest) <= Math.max(typed.length, nearest.length) / 2;
  const suggestion = (!near && KEYS.find((key) => typed.length > 3 && key.includes(typed))) || nearest;
  return `Unknown setting "${name.trim().slice(0, 60)}" is ignored. Did you mean ${suggestion}?`;
}
