/** What the editor works out from a test's syntax, with the parser that Playwright itself uses. */
import { parse } from '@babel/parser';
import type { CallExpression, File, Node } from '@babel/types';

export interface Mistake {
  /** An offset in the text. */
  at: number;
  message: string;
}

const LOCATOR_METHOD = /^(?:getBy[A-Z]\w*|locator|filter|first|last|nth)$/;

function parsed(text: string): File & { errors?: unknown[] | null } {
  return parse(text, { sourceType: 'module', plugins: ['typescript', 'decorators'], errorRecovery: true });
}

export function mistakesIn(text: string): Mistake[] {
  let errors: unknown[];
  try {
    errors = parsed(text).errors ?? [];
  } catch (thrown) {
    errors = [thrown];
  }
  return (errors as { pos?: number; message: string }[]).map(({ pos = 0, message }) => ({
    at: Math.min(pos, text.length),
    message: message.replace(/ \(\d+:\d+\)$/, ''),
  }));
}

/** The text with `locator` in place of the one that `line` uses. Undefined unless that is exactly one. */
export function withLocator(text: string, line: number, locator: string): string | undefined {
  if (mistakesIn(text).length > 0) return undefined;
  const nodes = descendants(parsed(text));
  const isAtLine = ({ type, loc }: Node): boolean =>
    /^(?:ExpressionStatement|VariableDeclaration|ReturnStatement)$/.test(type) &&
    (loc?.start.line ?? 0) <= line &&
    line <= (loc?.end.line ?? 0);
  const statement = descendants(nodes.findLast(isAtLine));
  const names = statement.flatMap((node) => (node.type === 'Identifier' ? node.name : []));
  const declared = nodes.flatMap((node) =>
    node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && names.includes(node.id.name)
      ? descendants(node.init)
      : [],
  );
  const [chain, ...others] = [statement, declared].map(outermostLocators).find((found) => found.length > 0) ?? [];
  if (!chain || others.length > 0) return undefined;
  let root: Node = chain;
  while (receiverOf(root)) root = receiverOf(root) as Node;
  return `${text.slice(0, root.end ?? 0)}.${locator}${text.slice(chain.end ?? 0)}`;
}

/** What a call such as `page.getByText()` is made on. Undefined for any other node. */
function receiverOf(node: Node): Node | undefined {
  const { callee } = node as Partial<CallExpression>;
  const isLocator =
    callee?.type === 'MemberExpression' &&
    callee.property.type === 'Identifier' &&
    LOCATOR_METHOD.test(callee.property.name);
  return isLocator ? callee.object : undefined;
}

function outermostLocators(nodes: Node[]): Node[] {
  const calls = nodes.filter(receiverOf);
  return calls.filter((call) => !calls.some((other) => other !== call && descendants(other).includes(call)));
}

/** A node and all within it, the outer ones first. */
function descendants(value: unknown): Node[] {
  if (Array.isArray(value)) return value.flatMap(descendants);
  const isNode = typeof (value as Node | null | undefined)?.type === 'string';
  return isNode ? [value as Node, ...Object.values(value as Node).flatMap(descendants)] : [];
}
