import type { AssignmentExpression, ExportNamedDeclaration, Node, ObjectExpression, Program } from '@babel/types';
import { sumOf } from '../../../../docker/common/lists.ts';
import { lineOf, literalText, unwrap } from '../../source/syntax.ts';
import { callOf, pathOf } from './calls.ts';
import { BODY, type Declaration, type Imported } from './facts.ts';
import { holdsFunction, isFunction, keyOf, namesIn } from './nodes.ts';

/** The top level of a file: what it declares, and what it exports as an ES or a CommonJS module. */
export class TopLevel {
  readonly declarations = new Map<string, Declaration>();
  readonly exports = new Map<string, string | Imported>();
  readonly exportsAllOf: string[] = [];
  /** The value of each declaration. */
  readonly values: Node[] = [];
  readonly #body = new Set<string>();

  constructor(program: Program) {
    this.declarations.set(BODY, { line: 1, isCode: false, uses: this.#body });
    for (const statement of program.body) this.#read(statement);
  }

  get dataLines(): number {
    return sumOf(this.values.filter(isData), (node) => (node.loc?.end.line ?? 1) - lineOf(node) + 1);
  }

  /** Returns the names that the statement declares. */
  #read(node: Node): string[] {
    if ((node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') && node.id) {
      return [this.#declare(node.id.name, node)];
    }
    if (node.type === 'VariableDeclaration') {
      return node.declarations.flatMap(({ id, init }) =>
        (id.type === 'Identifier' ? [id.name] : [...namesIn(id)]).map((name) => this.#declare(name, init ?? id)),
      );
    }
    if (node.type === 'ExportNamedDeclaration') this.#readNamedExport(node);
    else if (node.type === 'ExportAllDeclaration') this.exportsAllOf.push(node.source.value);
    else if (node.type === 'ExportDefaultDeclaration') this.#export('default', node.declaration);
    else if (node.type === 'TSExportAssignment') this.#export('default', node.expression);
    else if (node.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression') {
      this.#readAssignment(node.expression);
    } else if (node.type !== 'ImportDeclaration' && !node.type.startsWith('TS')) this.#run(node);
    return [];
  }

  #readNamedExport({ declaration, specifiers, source }: ExportNamedDeclaration): void {
    for (const name of declaration ? this.#read(declaration) : []) this.exports.set(name, name);
    for (const part of specifiers) {
      const name = part.type === 'ExportSpecifier' ? (keyOf(part.local) ?? '') : '*';
      this.exports.set(keyOf(part.exported) ?? '', source ? { specifier: source.value, name } : name);
    }
  }

  #readAssignment(node: AssignmentExpression): void {
    const path = pathOf(node.left);
    const [root, name = 'default'] = path[0] === 'module' ? path.slice(1) : path;
    if (root !== 'exports') this.#run(node);
    else if (name === 'default' && node.right.type === 'ObjectExpression') this.#exportMembers(node.right);
    else this.#export(name, node.right);
  }

  #exportMembers({ properties }: ObjectExpression): void {
    for (const member of properties) {
      if (member.type !== 'SpreadElement') {
        this.#export(keyOf(member.key) ?? '', member.type === 'ObjectMethod' ? member : member.value);
        continue;
      }
      const specifier = requiredBy(member.argument);
      if (specifier === undefined) this.#run(member);
      else this.exportsAllOf.push(specifier);
    }
  }

  #export(name: string, exported: Node): void {
    const value = unwrap(exported);
    const specifier = requiredBy(value);
    if (specifier !== undefined) {
      this.exports.set(name, { specifier, name: '*' });
      if (name === 'default') this.exportsAllOf.push(specifier);
    } else if (value.type === 'Identifier') this.exports.set(name, value.name);
    else {
      const ownName =
        value.type === 'FunctionDeclaration' || value.type === 'ClassDeclaration' ? value.id?.name : undefined;
      this.exports.set(name, this.#declare(ownName ?? name, value));
    }
  }

  #declare(name: string, declared: Node): string {
    const value = unwrap(declared);
    this.values.push(value);
    const isCode = isFunction(value) || (/^(Class|ObjectExpression)/.test(value.type) && holdsFunction(value));
    this.declarations.set(name, { line: lineOf(value), isCode, uses: namesIn(value) });
    return name;
  }

  #run(node: Node): void {
    for (const name of namesIn(node)) this.#body.add(name);
  }
}

function isData(value: Node): boolean {
  return ['ObjectExpression', 'ArrayExpression', 'TemplateLiteral'].includes(value.type) && !holdsFunction(value);
}

function requiredBy(node: Node): string | undefined {
  const call = callOf(node);
  return call?.path.join('.') === 'require' ? literalText(call.args[0]) : undefined;
}
