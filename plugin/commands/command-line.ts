import yargs, { type Argv } from 'yargs';
import { HelpShown, UsageError } from '../exit-code.ts';
import { print } from '../print.ts';
import { VERSION } from '../version.ts';

/** A flag that takes one value, and one that may be given several times. */
export const VALUE = { type: 'string', requiresArg: true } as const;
export const VALUES = { ...VALUE, array: true } as const;

/** A strict yargs parser that guesses no numbers and never exits or prints by itself. Finish it with `parse`. */
export function commandLine(usage: string): Argv {
  return yargs()
    .scriptName('pandora_playwright')
    .usage(usage)
    .locale('en')
    .version(VERSION)
    .alias('help', 'h')
    .wrap(Math.min(110, process.stdout.columns || 110))
    .strict()
    .parserConfiguration({
      'parse-numbers': false,
      'parse-positional-numbers': false,
      'greedy-arrays': false,
      'dot-notation': false,
      'populate--': true,
    });
}

/** Parses `argv`, throwing `UsageError` or `HelpShown` instead of exiting. */
export function parse<T>(parser: Argv<T>, argv: readonly string[]): ReturnType<Argv<T>['parseSync']> {
  let failure: Error | undefined;
  let shown = '';
  const args = parser.parseSync([...argv], {}, (error: Error | undefined, _args: unknown, output: string) => {
    failure = error ?? undefined;
    shown = output;
  });
  if (failure) throw new UsageError(failure.message);
  if (shown) {
    print(`${shown}\n`);
    throw new HelpShown();
  }
  // yargs turns a flag given twice into a list, which no command expects of a single-valued flag.
  const lists = new Set((parser as unknown as { getOptions(): { array: string[] } }).getOptions().array.map(flagKey));
  const repeated = Object.entries(args).find(
    ([flag, value]) => Array.isArray(value) && flag.length > 2 && !lists.has(flagKey(flag)),
  );
  if (repeated) throw new UsageError(`--${repeated[0]} is given more than once.`);
  return args as ReturnType<Argv<T>['parseSync']>;
}

function flagKey(flag: string): string {
  return flag.replace(/[-_]/g, '').toLowerCase();
}
