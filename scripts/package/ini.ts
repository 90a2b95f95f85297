/** An INI file as sections of `key = value` entries, where a key may carry an index, as in `name[1]`. */
export type Ini = Record<string, readonly IniEntry[]>;

export type IniEntry = readonly [key: string, value: string | number | boolean];

/** Writes for PHP's typed scanner, which gives back each value with its type. */
export function writeIni(ini: Ini): string {
  return Object.entries(ini)
    .map(([name, entries]) => `[${name}]\n${entries.map(([key, value]) => `${key} = ${literal(value)}\n`).join('')}`)
    .join('\n');
}

/** Double quotes, since single ones cannot hold an apostrophe. In them PHP would take `${...}` from the environment. */
function literal(value: IniEntry[1]): string {
  if (typeof value !== 'string') return String(value);
  if (/"$/m.test(value)) throw new Error(`PHP ends a string at an escaped quote that ends a line. Reword: ${value}`);
  return `"${value.replace(/["\\]|\$(?=\{)/g, '\\$&')}"`;
}
