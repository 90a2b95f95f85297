import { Fault } from '../../runner/fault.ts';
import type { Verdicts } from '../../runner/verdict/verdicts.ts';
import { SETTINGS, type SettingKey } from './settings.ts';

/** One of our own sentences, with each setting called as the console's forms call it and not by its key. */
export function withLabels(sentence: string): string {
  // A key of one word, such as `proxy`, is also a plain word, unless it starts the sentence.
  return sentence
    .replace(/ \((?:[a-z]+_)+[a-z]+\)/g, (aside) => (Object.hasOwn(SETTINGS, aside.slice(2, -1)) ? '' : aside))
    .replace(/^[a-z]+(?=[ ,])|(?<![\w/.-])[a-z]+(?:_[a-z]+)+(?![\w/=-])/gm, (key) =>
      Object.hasOwn(SETTINGS, key) ? `"${SETTINGS[key as SettingKey].label}"` : key,
    );
}

export function faultsWithLabels(verdicts: Verdicts): Verdicts {
  const labelled = ({ kind, message, remedy, cause }: Fault): Fault =>
    // A script's fault quotes the test.
    new Fault(kind, kind === 'script' ? message : withLabels(message), { remedy: withLabels(remedy), cause });
  return {
    ...verdicts,
    fault: verdicts.fault && labelled(verdicts.fault),
    unmeasured: verdicts.unmeasured.map((test) => ({ ...test, fault: labelled(test.fault) })),
  };
}
