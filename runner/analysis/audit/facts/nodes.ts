import type { Function as FunctionNode, Node, ObjectExpression } from '@babel/types';
import { keyName, unwrap, visit } from '../../source/syntax.ts';

/** A node, and the nodes around it from the outermost in. */
export interface NodeInTree<T extends Node = Node> {
  node: T;
  ancestors: readonly Node[];
}

/** The names that `root` mentions, as `name`, or as `name.member` where only that member is read. */
export function namesIn(root: Node): Set<string> {
  const names = new Set<string>();
  visit(root, (node, ancestors) => {
    if (node.type !== 'Identifier') return;
    const parent = ancestors.at(-1);
    if (!parent || !('computed' in parent) || parent.computed) names.add(node.name);
    else if (!('object' in parent)) {
      if (parent.key !== node) names.add(node.name);
    } else if (parent.object === node) names.add(`${node.name}.${keyOf(parent.property)}`);
  });
  return names;
}

export function holdsFunction(root: Node): boolean {
  let found = false;
  visit(root, (node) => {
    found ||= isFunction(node);
    return found ? 'skip' : undefined;
  });
  return found;
}

export function isFunction(node: Node | null | undefined): node is FunctionNode {
  return node !== null && node !== undefined && 'params' in node && 'body' in node;
}

/** The name of a property or a method, private ones too. */
export function keyOf(key: Node): string | undefined {
  return key.type === 'PrivateName' ? key.id.name : keyName(key);
}

export function propertyOf(object: ObjectExpression, name: string): Node | undefined {
  const found = object.properties.findLast((it) => it.type === 'ObjectProperty' && keyOf(it.key) === name);
  return found?.type === 'ObjectProperty' ? unwrap(found.value) : undefined;
}

/** The keys that a function takes out of its first parameter, as in `({ page, request }) => ...`. */
export function destructuredBy(fn: FunctionNode): string[] {
  const [first] = fn.params;
  if (first?.type !== 'ObjectPattern') return [];
  return first.properties.flatMap((it) => (it.type === 'ObjectProperty' ? (keyOf(it.key) ?? []) : []));
}

/** The name under which a function is declared, assigned or defined as a member. */
export function nameOfFunction(node: Node, holder: Node | undefined): string | undefined {
  if ('key' in node) return keyOf(node.key);
  if (holder?.type === 'VariableDeclarator') return keyOf(holder.id);
  if (holder && 'key' in holder) return keyOf(holder.key);
  if (holder?.type === 'AssignmentExpression' && holder.left.type === 'MemberExpression') {
    const name = keyOf(holder.left.property);
    if (name !== 'exports') return name;
  }
  return 'id' in node && node.id ? keyOf(node.id) : undefined;
}
