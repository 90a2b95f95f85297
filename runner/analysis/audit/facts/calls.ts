import type { Node } from '@babel/types';
import { lineOf, unwrap } from '../../source/syntax.ts';
import type { NodeInTree } from './nodes.ts';

/** A call, with its callee flattened: `this.page.locator('a').click()` has the path `this page locator click`. */
export interface Call extends NodeInTree {
  path: string[];
  /** The last of the path. */
  name: string;
  /** The one before it, or '' for a plain function. */
  receiver: string;
  /** Without casts and `await`. */
  args: Node[];
  line: number;
}

export function callOf(node: Node, ancestors: readonly Node[] = []): Call | undefined {
  if (node.type !== 'CallExpression' && node.type !== 'OptionalCallExpression') return undefined;
  const callee = unwrap(node.callee);
  const path = pathOf(callee);
  // In a chain over several lines, the place of a call is that of its own name.
  const named = 'property' in callee ? callee.property : callee;
  return {
    node,
    ancestors: [...ancestors],
    path,
    name: path.at(-1) ?? '',
    receiver: path.at(-2) ?? '',
    args: node.arguments.map(unwrap),
    line: lineOf(named),
  };
}

/** The names along a chain of members and calls, with `?` for a part that has none. */
export function pathOf(start: Node): string[] {
  const path: string[] = [];
  for (let node = unwrap(start); ; node = unwrap(node)) {
    if (node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression') {
      const property = node.property.type === 'PrivateName' ? node.property.id : node.property;
      path.push(!node.computed && property.type === 'Identifier' ? property.name : '?');
      node = node.object;
    } else if (node.type === 'CallExpression' || node.type === 'OptionalCallExpression') node = node.callee;
    else if (node.type === 'NewExpression') node = node.callee;
    else {
      const isSelf = node.type === 'ThisExpression' || node.type === 'Super';
      path.push(node.type === 'Identifier' ? node.name : isSelf ? 'this' : '?');
      return path.reverse();
    }
  }
}
