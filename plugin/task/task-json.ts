import { type Node, type ParseError, type ParseErrorCode, parseTree, printParseErrorCode } from 'jsonc-parser';
import { tryOr } from '../../docker/common/fallbacks.ts';

/** A key and its value as they were written. A key may come twice. */
export type WrittenEntry = readonly [key: string, value: unknown];

const SYNTAX: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CloseBraceExpected: 'a closing brace is missing',
  CloseBracketExpected: 'a closing bracket is missing',
  CommaExpected: 'a comma is missing',
  ColonExpected: 'a colon is missing',
  PropertyNameExpected: 'a key in double quotes is expected',
  ValueExpected: 'a value is missing',
  EndOfFileExpected: 'there is text after the end, or an opening brace is missing',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash must be written twice',
  InvalidSymbol: 'keys and values other than numbers, true, false and null must be in straight double quotes',
};

/**
 * The entries of a task's JSON, which may have comments and trailing commas. Broken JSON gives a `problem` that quotes
 * nothing, since any part could be a password, along with the entries that could still be made out.
 */
export function parseTaskJson(text: string): { entries: WrittenEntry[]; problem?: string } {
  const errors: ParseError[] = [];
  // Thousands of nested brackets overflow the parser's stack, and are no task either way.
  const root = tryOr(() => parseTree(text, errors, { allowTrailingComma: true }), undefined);
  const properties = root?.type === 'object' ? (root.children ?? []) : [];
  const entries = properties.flatMap(({ children: [key, value] = [] }): WrittenEntry[] =>
    key && value ? [[String(key.value), written(value, text)]] : [],
  );
  if (text.trim() === '') return { entries, problem: 'The task JSON is empty; {} gives the defaults.' };
  if (errors[0])
    return {
      entries,
      problem: `The task JSON is broken at ${position(text, errors[0].offset)}: ${wording(errors[0].error)}.`,
    };
  return root?.type === 'object' ? { entries } : { entries, problem: 'The task JSON must be one object, in braces.' };
}

/** A number stays as it was typed: as a password or a prefix, 1.10 is not 1.1, and twenty digits do not fit one. */
function written(node: Node, text: string): unknown {
  if (node.type === 'number') return text.slice(node.offset, node.offset + node.length);
  return node.children?.map((item) => item.value ?? {}) ?? node.value;
}

function wording(code: ParseErrorCode): string {
  return SYNTAX[printParseErrorCode(code)] ?? 'this is not valid JSON';
}

function position(text: string, offset: number): string {
  const lines = text.slice(0, offset).split('\n');
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
