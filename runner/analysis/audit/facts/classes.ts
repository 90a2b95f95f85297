import type { Class, Function as FunctionNode, Node } from '@babel/types';
import { lineOf, unwrap, visit } from '../../source/syntax.ts';
import { type Call, pathOf } from './calls.ts';
import type { ClassFacts, Method } from './facts.ts';
import { isFunction, keyOf, type NodeInTree } from './nodes.ts';

import type { Outline } from './outline.ts';

const OPENS_URL = /^(_?page\.goto|cy\.visit|browser\.url|_?driver\.get|this\.(open|goto|visit|navigate))$/;
const URL_FIELD = /^(page)?(url|path|route)$/i;
const LEAVES_PAGE = /^(go|navigate)_?to_?[a-z]/i;

export function classesOf(outline: Outline): ClassFacts[] {
  return outline.classes.map((site) => {
    const { node } = site;
    const calls = callsIn(node, outline.calls);
    const methods: Method[] = [];
    const fields: string[] = [];
    const urls = calls.filter((call) => OPENS_URL.test(`${call.receiver}.${call.name}`)).map((call) => call.args[0]);
    for (const member of node.body.body) {
      const name = 'key' in member ? keyOf(member.key) : undefined;
      if (name === undefined || name === 'constructor') continue;
      const value = 'value' in member && member.value ? unwrap(member.value) : undefined;
      const fn = 'kind' in member && member.kind === 'method' ? member : value;
      if (isFunction(fn)) methods.push({ name, line: lineOf(member), navigatesBlind: navigatesBlind(name, fn, calls) });
      else fields.push(name);
      if (URL_FIELD.test(name)) urls.push(value);
    }
    const binding = bindingOf(site);
    return {
      name: node.id?.name ?? binding,
      binding,
      line: lineOf(node.id ?? node),
      endLine: node.loc?.end.line ?? 1,
      parent: parentOf(node.superClass),
      fields,
      methods,
      urls: [...new Set(urls.flatMap((url) => addressOf(outline.textOf(url)) ?? []))],
    };
  });
}

function bindingOf(site: NodeInTree<Class>): string {
  if (site.node.type === 'ClassDeclaration' && site.node.id) return site.node.id.name;
  const holder = site.ancestors.findLast(
    (node) => node.type === 'VariableDeclarator' || node.type === 'AssignmentExpression',
  );
  if (holder?.type === 'VariableDeclarator') return keyOf(holder.id) ?? 'default';
  const name = holder?.type === 'AssignmentExpression' ? pathOf(holder.left).at(-1) : undefined;
  return name === undefined || name === 'exports' ? 'default' : name;
}

/** A mixin, as in `extends withMenu(BasePage)`, stands for the class that it is given. */
function parentOf(superClass: Node | null | undefined): string | undefined {
  if (!superClass) return undefined;
  const node = unwrap(superClass);
  return node.type === 'CallExpression' ? parentOf(node.arguments[0]) : pathOf(node).join('.');
}

function navigatesBlind(name: string, method: FunctionNode, classCalls: Call[]): boolean {
  const calls = callsIn(method, classCalls);
  if (!calls.some((call) => /^click/.test(call.name))) return false;
  if (!LEAVES_PAGE.test(name) && !calls.some((call) => /^waitFor(URL|Navigation)$/.test(call.name))) return false;
  let returns = method.body.type !== 'BlockStatement';
  visit(method.body, (node) => {
    if (node.type === 'ReturnStatement' && node.argument) returns = true;
    return isFunction(node) ? 'skip' : undefined;
  });
  return !returns;
}

function callsIn({ start, end }: Node, calls: Call[]): Call[] {
  return calls.filter(({ node }) => (node.start ?? 0) >= (start ?? 0) && (node.end ?? 0) <= (end ?? 0));
}

/** The path alone: a host may carry a password, and a query a token. */
function addressOf(url: string | undefined): string | undefined {
  const path = url?.replace(/^(\w+:\/\/[^/]*|\*+)/, '').replace(/\?.*/s, '');
  return path && /^\/?#?\/?\w/.test(path) ? `/${path.replace(/^\/|\/$/g, '')}` : undefined;
}
