import type { ForOfStatement, IfStatement, Node } from '@babel/types';
import { visit } from '../syntax.ts';
import { assuming, decided, type FunctionValue, literal, oneOf, truthOf, unknown, type Value } from '../value.ts';
import { evaluate, evaluateKey } from './expressions.ts';
import { member, merged } from './objects.ts';
import type { Scope } from './scope.ts';

/** The values that the statements so far may have returned, and whether one of them surely did. */
interface Returns {
  values: Value[];
  done: boolean;
}

/** Follows declarations, assignments, conditions and returns. A loop that cannot be unrolled is followed once, as code that may not run. */
export function follow(statements: Node[], scope: Scope, returns: Returns = { values: [], done: false }): Returns {
  for (const statement of statements) {
    const declared = 'declaration' in statement ? statement.declaration : statement;
    if (declared?.type === 'FunctionDeclaration' && declared.id)
      scope.declare(declared.id.name, close(declared, scope));
  }
  for (const statement of statements) if (!returns.done) followOne(statement, scope, returns);
  return returns;
}

export function close(node: Node, outer: Scope): FunctionValue {
  const place = outer.placeOf(node);
  const call = (args: Value[]): Value => {
    if (!('params' in node && 'body' in node)) return unknown(place);
    const scope = outer.child();
    for (const [index, param] of node.params.entries()) {
      if (param.type === 'RestElement')
        bind(param.argument, { kind: 'array', items: args.slice(index), ...place }, scope);
      else bind(param, args[index] ?? literal(undefined, place), scope);
    }
    if (node.body.type !== 'BlockStatement') return evaluate(node.body, scope);
    const { values, done } = follow(node.body.body, scope);
    const results = done ? values : [...values, literal(undefined, place)];
    return results.length === 1 && results[0] ? results[0] : oneOf(results, place);
  };
  return { kind: 'function', call, ...place };
}

function followOne(node: Node, scope: Scope, returns: Returns): void {
  const place = scope.placeOf(node);
  switch (node.type) {
    case 'VariableDeclaration':
      for (const { id, init } of node.declarations)
        bind(id, init ? evaluate(init, scope) : literal(undefined, place), scope);
      break;
    case 'ExportNamedDeclaration':
      if (node.declaration) followOne(node.declaration, scope, returns);
      break;
    case 'ExportDefaultDeclaration':
      // No identifier can be called `default`, so the name is free to hold that export.
      scope.declare('default', evaluate(node.declaration, scope));
      break;
    case 'TSExportAssignment':
      scope.declare('default', evaluate(node.expression, scope));
      break;
    case 'ExpressionStatement':
      evaluate(node.expression, scope);
      break;
    case 'BlockStatement':
      follow(node.body, scope.child(), returns);
      break;
    case 'IfStatement':
      followIf(node, scope, returns);
      break;
    case 'ForOfStatement':
      followForOf(node, scope, returns);
      break;
    case 'ReturnStatement':
      returns.values.push(node.argument ? evaluate(node.argument, scope) : literal(undefined, place));
      returns.done = true;
      break;
    default:
      for (const branch of uncertainBranches(node)) followInDoubt(branch, scope, returns);
  }
}

function followIf(node: IfStatement, scope: Scope, returns: Returns): void {
  const truth = truthOf(decided(evaluate(node.test, scope)));
  const alternate = node.alternate ? [node.alternate] : [];
  if (truth !== undefined) follow(truth ? [node.consequent] : alternate, scope, returns);
  else
    returns.done =
      [[node.consequent], alternate].filter((branch) => followInDoubt(branch, scope, returns)).length === 2;
}

function followForOf(node: ForOfStatement, scope: Scope, returns: Returns): void {
  const list = evaluate(node.right, scope);
  const variable = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : undefined;
  let certain = list.kind === 'array';
  visit(node.body, ({ type }) => {
    scope.session.spend(1);
    if (type === 'BreakStatement' || type === 'ContinueStatement') certain = false;
  });
  for (const item of list.kind === 'array' ? list.items : [unknown(list)]) {
    scope.session.spend(1);
    const inner = scope.child();
    if (variable) bind(variable, item, inner);
    (certain ? follow : followInDoubt)([node.body], inner, returns);
  }
}

/** Whether the branch, if taken, surely returns. */
function followInDoubt(branch: Node[], scope: Scope, returns: Returns): boolean {
  scope.session.doubt++;
  const { done } = follow(branch, scope.child(), { values: returns.values, done: false });
  scope.session.doubt--;
  return done;
}

function uncertainBranches(node: Node): Node[][] {
  switch (node.type) {
    case 'ForStatement':
    case 'ForInStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      return [[node.body]];
    case 'SwitchStatement':
      return node.cases.map((branch) => branch.consequent);
    case 'TryStatement':
      return [node.block, node.handler?.body, node.finalizer].map((block) => block?.body ?? []);
    default:
      return [];
  }
}

/** Declares the names of a pattern, such as a parameter or the left of `const { a, b = 1 } = value`. */
function bind(pattern: Node, value: Value, scope: Scope): void {
  const place = scope.placeOf(pattern);
  const part = (key: string | undefined): Value =>
    key === undefined ? unknown(place) : member(value, key, place, scope.session);
  if (pattern.type === 'Identifier') scope.declare(pattern.name, value);
  else if (pattern.type === 'RestElement') bind(pattern.argument, unknown(place), scope);
  else if (pattern.type === 'AssignmentPattern') {
    const given = decided(value);
    const absent = given.kind === 'literal' && given.value === undefined;
    bind(pattern.left, absent ? assuming(evaluate(pattern.right, scope), given) : value, scope);
  } else if (pattern.type === 'ArrayPattern') {
    for (const [index, element] of pattern.elements.entries()) if (element) bind(element, part(String(index)), scope);
  } else if (pattern.type === 'ObjectPattern') {
    const rest = merged([value], place, scope.session);
    for (const property of pattern.properties) {
      if (property.type === 'RestElement') bind(property.argument, rest, scope);
      else {
        const key = evaluateKey(property.key, property.computed, scope);
        rest.entries.delete(key ?? '');
        bind(property.value, part(key), scope);
      }
    }
  }
}
