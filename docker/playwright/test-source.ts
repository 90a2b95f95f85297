/** What the text of a test's files shows. It is read with patterns, since a parser would cost every run its loading. */
import { readFileSync, statSync } from 'node:fs';

const MAX_SOURCE_BYTES = 5 * 1024 * 1024;

/** A statement longer than this is not looked at. */
const STATEMENT_LINES = 100;

const COMMENT_OR_STRING = /\/\*[\s\S]*?\*\/|\/\/.*|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\.|[^`\\])*`/g;

/** The end of a statement, and then `expect` or `test` with all that follows up to a dot. `#` stands for `(...)`. */
const BARE_CHAIN =
  /(?:[;{}#]|[\w\]](?<!await|return|yield|void)[ \t\r]*\n)\s*(?:expect|test)(?:\s*\.\s*\w+|#)*\s*\.\s*$/;

/**
 * Whether the assertion or step at a place is a statement by itself, so that nothing can await it. `column` is that of
 * the matcher's name, as Playwright gives it. Without one, the place is the line's `test.step`.
 */
export function isBareStatement(source: string, line: number, column?: number): boolean {
  const lines = source.split('\n').slice(Math.max(0, line - STATEMENT_LINES), line);
  const last = lines.pop() ?? '';
  const start = column ? last.slice(0, column - 1) : (/^.*?\btest\.(?=step\b)/.exec(last)?.[0] ?? '');
  let code = [...lines, start].join('\n').replace(COMMENT_OR_STRING, (text) => (text.startsWith('/') ? '' : '0'));
  while (/\([^()]*\)/.test(code)) code = code.replace(/\([^()]*\)/g, '#');
  return start !== '' && BARE_CHAIN.test(code.slice(-1000));
}

/** Whether a file gives a variable a default or tests it, and so expects it to be unset at times. */
export function expectsUnset(source: string, name: string): boolean {
  const after = String.raw`\b${name}(?:['"]\])?\s*(?:\|\||\?(?!\.)|&&|[=!]=|=(?!>|\s*process\.env))`;
  const before = String.raw`(?:!|\b(?:if|Boolean)\s*\()\s*process\.env(?:\.|\[['"])${name}\b`;
  return new RegExp(`${after}|${before}`).test(source);
}

/** Whether a file puts a variable straight into a text, where an unset one becomes the word "undefined". */
export function interpolates(source: string, name: string): boolean {
  const read = String.raw`process\.env(?:\.${name}\b|\[['"]${name}['"]\])!?`;
  return new RegExp(String.raw`(?:\$\{|\+|\b(?:String|encodeURIComponent)\()\s*${read}|${read}\s*\+`).test(source);
}

export function sourceOf(file: string): string {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_SOURCE_BYTES ? readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}
