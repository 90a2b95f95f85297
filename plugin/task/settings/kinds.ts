/** The kinds of setting, each with what the schema and the wizard need to know of it. */

export type Setting = TextSetting | NumberSetting | FlagSetting | ChoiceSetting<string>;

interface SettingBase {
  macro: `_${string}_`;
  label: string;
  /** The wizard's tip and the reference's description. */
  help: string;
  /** A box that says how the wizard stores a value, and so is ticked there though a task file would not set it. */
  tickedInWizard?: true;
  /** Zero or less asks for the default, as with the vendor's plugin. */
  zeroIsDefault?: boolean;
  /** Spaces at either end are part of the value. */
  verbatim?: boolean;
  /** No error message may echo the value. */
  secret?: boolean;
}

type TextSetting = SettingBase & { type: 'text' | 'lines'; default: string };
type NumberSetting = SettingBase & { type: 'integer' | 'number'; default: number; range: readonly [number, number] };
type FlagSetting = SettingBase & { type: 'flag'; default: boolean };
type ChoiceSetting<Choice> = SettingBase & { type: 'choice'; default: Choice; choices: readonly Choice[] };

export function text(fallback: string, described: SettingBase): TextSetting {
  return { type: 'text', default: fallback, ...described };
}

export function lines(described: SettingBase): TextSetting {
  return { type: 'lines', default: '', verbatim: true, ...described };
}

export function integer(fallback: number, range: readonly [number, number], described: SettingBase): NumberSetting {
  return { type: 'integer', default: fallback, range, ...described };
}

export function number(fallback: number, range: readonly [number, number], described: SettingBase): NumberSetting {
  return { type: 'number', default: fallback, range, ...described };
}

export function flag(described: SettingBase & { default?: true }): FlagSetting {
  return { type: 'flag', default: false, ...described };
}

/** The first choice is the default. */
export function choice<const Choice extends string>(
  choices: readonly [Choice, ...Choice[]],
  described: SettingBase,
): ChoiceSetting<Choice> {
  return { type: 'choice', default: choices[0], choices, ...described };
}
