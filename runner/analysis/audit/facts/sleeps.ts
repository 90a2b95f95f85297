import type { NewExpression, Node } from '@babel/types';
import { dottedName, lineOf, visit } from '../../source/syntax.ts';
import type { Framework } from '../result.ts';
import { type Call, callOf, pathOf } from './calls.ts';
import type { Imported, Sleep } from './facts.ts';
import { isFunction, type NodeInTree, nameOfFunction } from './nodes.ts';

import type { Outline } from './outline.ts';

const WRAPPER_NAMES = new Set(['sleep', 'delay', 'pause', 'wait']);
const SET_UP_HOOKS = new Set(['before', 'beforeAll', 'beforeEach']);
const DURATION_NAME = /(ms|millis(econds)?|sec(ond)?s?|time(out)?|delay|duration|interval|pause|sleep|wait)s?$/i;
const DRIVER_NAME = /(driver|browser)$/i;

/** The sleeps of a file, and the calls that may be calls of a wrapper around one. */
export function sleepsOf(outline: Outline, framework: Framework, imports: ReadonlyMap<string, Imported>): Sleep[] {
  const sleeps: Sleep[] = [];
  const add = (site: NodeInTree, sleep: Pick<Sleep, 'line' | 'code' | 'via'>): void => {
    sleeps.push({ ...sleep, inside: wrapperAround(site), inSetup: isInSetUp(site) });
  };
  for (const call of outline.calls) {
    const { line, name, path, args } = call;
    const code = (): string =>
      `${path.length > 1 ? `${shortReceiver(call)}.` : ''}${name}(${duration(args[0], outline)})`;
    const imported = path.length === 1 ? imports.get(name) : undefined;
    if (isSleep(call, outline, framework) || isPromisedTimer(call, outline, imports)) add(call, { line, code: code() });
    else if (name === 'setTimeout' && args[0] && dottedName(args[0]) === 'done' && !isInPromise(call)) {
      add(call, { line, code: `setTimeout(done, ${duration(args[1], outline)})` });
    } else if (mayCallWrapper(call, outline, imported)) {
      const via = { name, receiver: path.at(-2), numeric: isDuration(args[0], outline) };
      add(call, { line, code: code(), via });
    }
  }
  for (const site of outline.constructions) {
    const timer = timerOf(site.node);
    if (!timer) continue;
    add(site, { line: lineOf(site.node), code: `new Promise(setTimeout(${duration(timer.args[1], outline)}))` });
  }
  return sleeps.sort((a, b) => a.line - b.line);
}

function isSleep({ node, name, receiver, path, args }: Call, outline: Outline, framework: Framework): boolean {
  if (name === 'waitForTimeout') return true;
  if (name === 'pause') return DRIVER_NAME.test(receiver) && args.length > 0;
  if (name === 'sleep') return DRIVER_NAME.test(receiver);
  // A Cypress chain may also start at a page object's method, as in `this.button().click().wait(500)`.
  const isChain = path[0] === 'cy' || (framework === 'cypress' && isChained(node));
  return name === 'wait' && isChain && isDuration(args[0], outline);
}

function isChained(call: Node): boolean {
  return call.type === 'CallExpression' && 'object' in call.callee && callOf(call.callee.object) !== undefined;
}

/** `setTimeout` of `timers/promises` or through `promisify`, under any name. */
function isPromisedTimer({ path, name }: Call, outline: Outline, imports: ReadonlyMap<string, Imported>): boolean {
  const imported = imports.get(path[0] ?? '');
  if (imported?.specifier.endsWith('timers/promises')) return imported.name === 'setTimeout' || name === 'setTimeout';
  if (path.length > 1) return false;
  const made = callOf(outline.valueOf({ type: 'Identifier', name }));
  return made?.name === 'promisify' && made.args.some((arg) => pathOf(arg).at(-1) === 'setTimeout');
}

function mayCallWrapper({ name, receiver, path, args }: Call, outline: Outline, imported?: Imported): boolean {
  if (!WRAPPER_NAMES.has(name) && !WRAPPER_NAMES.has(imported?.name ?? '')) return false;
  // The drivers' own `wait` waits for a condition or an alias, and `page.pause()` is for the debugger.
  if (DRIVER_NAME.test(receiver) || path[0] === 'cy' || (receiver === 'page' && name === 'pause')) return false;
  const [first] = args;
  return !first || !(isFunction(first) || first.type === 'ArrayExpression' || outline.textOf(first) !== undefined);
}

/** The `setTimeout` of a promise that nothing else resolves. One that races an event, or rejects, is a deadline. */
function timerOf(promise: NewExpression): Call | undefined {
  const [executor] = promise.arguments;
  if (pathOf(promise.callee).at(-1) !== 'Promise' || !isFunction(executor)) return undefined;
  const [resolve] = executor.params;
  if (resolve?.type !== 'Identifier') return undefined;
  const timers: (Node | undefined)[] = [];
  visit(executor.body, (node, ancestors) => {
    if (node.type !== 'Identifier' || node.name !== resolve.name) return;
    timers.push(ancestors.findLast((above) => callOf(above)?.name === 'setTimeout'));
  });
  return timers[0] && timers.every(Boolean) ? callOf(timers[0]) : undefined;
}

function isDuration(node: Node | undefined, outline: Outline): boolean {
  if (!node || outline.textOf(node) !== undefined) return false;
  if (outline.numberOf(node) !== undefined) return true;
  const value = outline.valueOf(node);
  if (value.type === 'BinaryExpression') return value.operator === '*' || value.operator === '/';
  if (value.type === 'ConditionalExpression') return outline.numberOf(value.consequent) !== undefined;
  if (value.type === 'LogicalExpression') return outline.numberOf(value.right) !== undefined;
  const names = pathOf(node);
  return names.some((name) => DURATION_NAME.test(name)) && !names.some((name) => /alias/i.test(name));
}

function duration(node: Node | undefined, outline: Outline): string {
  if (!node) return '';
  return String(outline.numberOf(node) ?? (node.type === 'Identifier' ? node.name : '...'));
}

function shortReceiver({ path, receiver }: Call): string {
  return path[0] === 'cy' ? 'cy' : receiver === '?' ? '...' : receiver;
}

/** A sleep in a loop belongs to a poll, and the function around it is more than a wrapper. */
function wrapperAround({ ancestors }: NodeInTree): string | undefined {
  for (const [index, node] of [...ancestors.entries()].reverse()) {
    if (/^(For|While|DoWhile).*Statement$/.test(node.type)) return undefined;
    const name = isFunction(node) ? nameOfFunction(node, ancestors[index - 1]) : undefined;
    if (name !== undefined) return WRAPPER_NAMES.has(name) ? name : undefined;
  }
  return undefined;
}

function isInPromise({ ancestors }: NodeInTree): boolean {
  return ancestors.some((node) => node.type === 'NewExpression' && dottedName(node.callee) === 'Promise');
}

function isInSetUp({ ancestors }: NodeInTree): boolean {
  return ancestors.some((node) => SET_UP_HOOKS.has(callOf(node)?.name ?? ''));
}
