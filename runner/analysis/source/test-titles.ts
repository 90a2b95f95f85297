import type { Node, Program } from '@babel/types';
import { importsOf } from './imports.ts';
import { tryParse } from './parse.ts';
import { dottedName, literalText, visit } from './syntax.ts';

const TEST_CALLS = new Set(['', 'only', 'skip', 'fixme', 'fail', 'fail.only']);

/**
 * The describe titles and the title of each test whose titles are all literal, in the order of the source. A source
 * with a syntax error still gives those that can be made out.
 */
export function literalTestTitles(source: string): string[][] {
  const program = tryParse(source);
  return program ? titlesInTree(program) : titlesInBrokenText(source);
}

function titlesInTree(program: Program): string[][] {
  const aliases = importsOf(program).flatMap(({ names }) => names.filter(({ imported }) => imported === 'test'));
  const testNames = new Set(['test', ...aliases.map(({ local }) => local)]);
  const roleOfNode = (node: Node): Role | undefined =>
    node.type === 'CallExpression' ? roleOf(dottedName(node.callee) ?? '', testNames) : undefined;
  const titles: string[][] = [];
  visit(program, (node, ancestors) => {
    if (roleOfNode(node) !== 'test') return undefined;
    const path = [...ancestors.filter((ancestor) => roleOfNode(ancestor) === 'describe'), node].flatMap(titleOf);
    if (titleOf(node).length > 0 && isLiteral(path)) titles.push(path);
    return 'skip';
  });
  return titles;
}

/** Empty for a call without a title, such as `test.describe(() => {})`; `undefined` stands for a computed one. */
function titleOf(call: Node): (string | undefined)[] {
  return call.type === 'CallExpression' && call.arguments.length > 1 ? [literalText(call.arguments[0])] : [];
}

type Role = 'test' | 'describe';

function roleOf(callee: string, testNames: ReadonlySet<string>): Role | undefined {
  const [first = '', ...rest] = callee.split('.');
  if (!testNames.has(first)) return undefined;
  if (rest[0] === 'describe') return rest[1] === 'configure' ? undefined : 'describe';
  return TEST_CALLS.has(rest.join('.')) ? 'test' : undefined;
}

interface OpenDescribe {
  title: (string | undefined)[];
  /** Whether a call at this token lies outside it. */
  endsBefore(call: Token): boolean;
}

interface Token {
  text: string;
  line: number;
  /** Of the line that it starts on. */
  indent: number;
  /** The brackets of a call that are open before it. */
  depth: number;
}

/** With a bracket lost, brackets no longer tell what is inside a describe. Indentation does, wherever there is some. */
function titlesInBrokenText(source: string): string[][] {
  const tokens = tokensOf(source);
  const testNames = new Set(['test']);
  const titles: string[][] = [];
  let open: OpenDescribe[] = [];
  for (const [at, token] of tokens.entries()) {
    const role = tokens[at + 1]?.text === '(' ? roleOf(token.text, testNames) : undefined;
    if (!role) continue;
    open = open.filter((describe) => !describe.endsBefore(token));
    const first = tokens[at + 2]?.text ?? '';
    const title = tokens[at + 3]?.text === '+' ? undefined : quotedText(first);
    const path = [...open.flatMap((describe) => describe.title), title];
    if (role === 'test' && isLiteral(path)) titles.push(path);
    if (role === 'test') continue;
    const indented = (tokens.slice(at, at + 200).find(({ line }) => line > token.line)?.indent ?? 0) > token.indent;
    open.push({
      title: ['(', 'async', 'function'].includes(first) ? [] : [title],
      endsBefore: (call) => (indented ? call.indent <= token.indent : call.depth <= token.depth),
    });
  }
  return titles;
}

/** The parser gives no tokens for a source that it rejects. A quote that is never closed ends with its line. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|'(?:\\.|[^'\\\n])*'?|"(?:\\.|[^"\\\n])*"?|`(?:\\[\s\S]|[^`\\])*`|[\w$.]+|\n[ \t]*|\\.|\S/g;

function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  let [line, indent, depth] = [0, 0, 0];
  for (const [text] of `\n${source}`.matchAll(TOKEN)) {
    if (text.startsWith('\n')) [line, indent] = [line + 1, text.length - 1];
    else if (!text.startsWith('//') && !text.startsWith('/*')) tokens.push({ text, line, indent, depth });
    if (text === '(') depth++;
    if (text === ')') depth--;
  }
  return tokens;
}

function quotedText(token: string): string | undefined {
  const statement = tryParse(`(${token})`)?.body[0];
  return statement?.type === 'ExpressionStatement' ? literalText(statement.expression) : undefined;
}

function isLiteral(path: (string | undefined)[]): path is string[] {
  return !path.includes(undefined);
}
