import { execFileSync } from 'node:child_process';
import { test } from 'vitest';
import { lacks } from '../tools.ts';

/** `test`, skipped where there is no PHP. */
export const phpTest = test.skipIf(lacks('php'));

/** Runs PHP code that reads `$input` and returns a value, both passed as JSON. Any PHP warning is an error. */
export function php<Result>(code: string, input: unknown): Result {
  const program = `
    set_error_handler(fn($level, $message) => throw new Exception($message));
    echo json_encode((function ($input) { ${code} })(json_decode(stream_get_contents(STDIN), true)));`;
  const output = execFileSync('php', ['-d', 'display_errors=stderr', '-r', program], {
    input: JSON.stringify(input),
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return JSON.parse(output);
}

/** Encodes as the console does whatever is typed: PHP's named entities, then numbers for what SQL might mind. */
export function consoleEncode(texts: readonly string[]): string[] {
  return php<string[]>(`return array_map(fn($text) => htmlentities($text, ENT_QUOTES, 'UTF-8'), $input);`, texts).map(
    (text) =>
      text
        .replace(/[\\()]|\/\*|\*\//g, (match) => [...match].map((char) => `&#${char.charCodeAt(0)};`).join(''))
        .replace(/&\w+;/g, (entity) => RESPELT[entity] ?? entity)
        .replace(/[^!-\uffff]/g, (char) => `&#x${char.charCodeAt(0).toString(16).padStart(2, '0')};`),
  );
}

const RESPELT: Record<string, string> = {
  '&ordm;': '&#xba;',
  '&deg;': '&#176;',
  '&iquest;': '¿',
  '&iexcl;': '¡',
  '&euro;': '€',
};
