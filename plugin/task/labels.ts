import { SETTINGS, type SettingKey } from './settings.ts';

/** One of our own sentences, with each setting called as the console's forms call it and not by its key. */
export function withLabels(sentence: string): string {
  // A key of one word, such as `proxy`, is also a plain word, unless it starts the sentence.
  return sentence.replace(/^[a-z]+(?=[ ,])|(?<![\w/.-])[a-z]+(?:_[a-z]+)+(?![\w/=-])/gm, (key) =>
    Object.hasOwn(SETTINGS, key) ? `"${SETTINGS[key as SettingKey].label}"` : key,
  );
}
