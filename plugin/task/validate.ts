import type { SchemaObject } from 'ajv';
import { compile } from '../schema.ts';
import { SETTINGS, type Setting, type SettingKey } from './settings.ts';

/** What some texts must look like, beyond being text. */
const SHAPES: Partial<Record<SettingKey, { pattern: string; must: string }>> = {
  docker_image: { pattern: '^[A-Za-z0-9][A-Za-z0-9_.:/@-]{0,400}$', must: 'an image name, such as name:tag' },
  docker_network: {
    pattern: '^(?![Hh][Oo][Ss][Tt]$)[A-Za-z0-9][A-Za-z0-9_.-]{0,200}$',
    must: 'the name of a Docker network other than host',
  },
};

/** For each of `values` that its setting does not allow, a sentence that says what it must be. */
export function validate(values: Partial<Record<SettingKey, unknown>>): Map<SettingKey, string> {
  // Only the keys that were given are compiled, which keeps the cost at a few milliseconds.
  const keys = Object.keys(values) as SettingKey[];
  const properties = Object.fromEntries(keys.map((key) => [key, schemaOf(key)]));
  const check = compile({ type: 'object', properties });
  check(values);
  const wrong = new Set(check.errors?.map(({ instancePath }) => instancePath.slice(1)));
  return new Map(keys.filter((key) => wrong.has(key)).map((key) => [key, complaint(key, values[key])]));
}

function schemaOf(key: SettingKey): SchemaObject {
  const setting: Setting = SETTINGS[key];
  switch (setting.type) {
    case 'choice':
      return { enum: setting.choices };
    case 'flag':
      return { type: 'boolean' };
    case 'integer':
    case 'number':
      return { type: setting.type, minimum: setting.range[0], maximum: setting.range[1] };
    default:
      return { type: 'string', ...(SHAPES[key] && { pattern: SHAPES[key].pattern }) };
  }
}

function complaint(key: SettingKey, value: unknown): string {
  const setting: Setting = SETTINGS[key];
  // Only what is plainly a number or a word is echoed: a password may have been pasted into the wrong field.
  const harmless =
    !setting.secret && typeof value !== 'object' && /^(?:[\d.,+-]{1,12} ?[a-z]{0,7}|[a-z]{1,12})$/i.test(String(value));
  return `${key} must be ${SHAPES[key]?.must ?? expectation(setting)}${harmless ? `, not "${value}"` : ''}.`;
}

function expectation(setting: Setting): string {
  switch (setting.type) {
    case 'choice':
      return `one of ${setting.choices.join(', ')}`;
    case 'flag':
      return '1 or 0 (or true, yes, on, false, no, off)';
    case 'integer':
    case 'number':
      return `a ${setting.type === 'integer' ? 'whole ' : ''}number from ${setting.range[0]} to ${setting.range[1]}`;
    default:
      return 'text';
  }
}
