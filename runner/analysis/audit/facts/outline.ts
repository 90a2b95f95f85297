import type { Class, NewExpression, Node, Program, TSTypeReference } from '@babel/types';
import { unwrap, visit } from '../../source/syntax.ts';
import { type Call, callOf } from './calls.ts';
import type { NodeInTree } from './nodes.ts';

/** The nodes of one file that the facts are read from, gathered in one walk. */
export class Outline {
  readonly calls: Call[] = [];
  readonly classes: NodeInTree<Class>[] = [];
  readonly constructions: NodeInTree<NewExpression>[] = [];
  readonly types: TSTypeReference[] = [];
  /** First values of variables and parameters. Null where two of one name leave the value in doubt. */
  readonly #values = new Map<string, Node | null>();

  constructor(program: Program) {
    visit(program, (node, ancestors) => {
      if (ancestors.length > MAX_NESTING) return 'skip';
      const call = callOf(node, ancestors);
      if (call) this.calls.push(call);
      else if (node.type === 'NewExpression') this.constructions.push({ node, ancestors: [...ancestors] });
      else if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression')
        this.classes.push({ node, ancestors: [...ancestors] });
      else if (node.type === 'TSTypeReference') this.types.push(node);
      else if (node.type === 'VariableDeclarator' && node.init) this.#bind(node.id, node.init);
      else if (node.type === 'AssignmentPattern') this.#bind(node.left, node.right);
      return undefined;
    });
  }

  /** What a variable of this file was set to; any other node as it is. */
  valueOf(node: Node): Node {
    return unwrap((node.type === 'Identifier' && this.#values.get(node.name)) || node);
  }

  numberOf(node: Node | undefined, depth = 0): number | undefined {
    const value = node && this.valueOf(node);
    if (value?.type === 'NumericLiteral') return value.value;
    if (value?.type !== 'BinaryExpression' || depth > MAX_ARITHMETIC_DEPTH) return undefined;
    const [left, right] = [this.numberOf(value.left, depth + 1), this.numberOf(value.right, depth + 1)];
    if (left === undefined || right === undefined) return undefined;
    return value.operator === '*' ? left * right : value.operator === '+' ? left + right : undefined;
  }

  /** The text of a string or a template, with `*` for each part that is filled in at run time. */
  textOf(node: Node | undefined): string | undefined {
    const value = node && this.valueOf(node);
    if (value?.type === 'StringLiteral') return value.value;
    return value?.type === 'TemplateLiteral' ? value.quasis.map((part) => part.value.cooked).join('*') : undefined;
  }

  #bind(target: Node, value: Node): void {
    if (target.type === 'Identifier') this.#values.set(target.name, this.#values.has(target.name) ? null : value);
  }
}

/** Each call keeps its ancestors, so in generated code memory could grow with the square of the file's size. */
const MAX_NESTING = 150;
const MAX_ARITHMETIC_DEPTH = 4;
