/** Needs the Babel that Playwright bundles in `lib/transform/babelBundle`. Without it, no code is known to be clean. */
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename } from 'node:path';
import type { Node } from '@babel/types';
import type { PlaywrightPackage } from '../playwright-package.ts';
import { KNOWN_GLOBALS, KNOWN_MEMBERS, KNOWN_MODULES } from './known-api.ts';

/** A node of the syntax tree in its place, as far as we use Babel's `NodePath`. */
interface Path {
  node: Node;
  key: string | number;
  parentPath: Path;
  scope: { getBinding(name: string): { referencePaths: Path[] } | undefined };
  isReferencedIdentifier(): boolean;
  findParent(test: (path: Path) => boolean): Path | null;
}

export interface Babel {
  babelParse(source: string, file: string, isModule: boolean): Node;
  traverse(tree: Node, visitor: Record<string, (path: Path) => void>): void;
}

/** Playwright's methods whose function runs in the page. */
const IN_PAGE = /^(?:evaluate(?:All|Handle)?|\$\$?eval|addInitScript|waitForFunction)$/;

/**
 * Members that lead out of what is known: to a class, where a change would outlast the run, to a timer or a socket
 * that `Leftovers` cannot see, or to Chromium's own protocol, which can act on the whole browser.
 */
const UNKNOWN_MEMBER = /^(?:prototype|constructor|__proto__|[gs]etPrototypeOf|unref|new(?:Browser)?CDPSession)$/;

/** Their usual uses, which only read. */
const ONLY_READS = /^(?:prototype\.\w+\.(?:call|apply)|constructor\.name)\b/;

/** Reads the code that a run has loaded, to tell whether it uses only what `known-api.ts` lists. */
export class CodeCheck {
  readonly #playwright: PlaywrightPackage;
  /** The text of each file that has passed. */
  readonly #clean = new Map<string, string>();

  constructor(playwright: PlaywrightPackage) {
    this.#playwright = playwright;
  }

  /** Why a process that has loaded `files` is not known to be clean, if so. */
  obstacleIn(files: readonly string[]): string | undefined {
    for (const file of files.filter((name) => !name.endsWith('.json'))) {
      const name = /.*\/node_modules\/(.*)/.exec(file)?.[1] ?? basename(file);
      try {
        const source = readFileSync(file, 'utf8');
        if (this.#clean.get(file) === source) continue;
        const [use] = unknownUses(this.#playwright.require('playwright/lib/transform/babelBundle'), source, file);
        if (use) return `${name} uses ${use}, whose effects could outlast a run`;
        this.#clean.set(file, source);
      } catch {
        return `${name} could not be read, to see what it uses`;
      }
    }
    return undefined;
  }
}

/** Names each use of Node, in a source file, that is not known to be harmless to the next run. */
export function unknownUses(babel: Babel, source: string, file: string): string[] {
  const uses: string[] = [];
  const inNode = (visit: (path: Path) => string[]) => (path: Path) => {
    const found = visit(path);
    if (found.length > 0 && !path.findParent(neverRunsInNode)) uses.push(...found);
  };
  babel.traverse(babel.babelParse(source, file, false), {
    Identifier: inNode(usesOfGlobal),
    'ImportDeclaration|ExportNamedDeclaration|ExportAllDeclaration': inNode(usesOfImport),
    'Import|ImportExpression': inNode(() => ['import()']),
    TSExternalModuleReference: inNode(() => ['import = require()']),
    'MemberExpression|OptionalMemberExpression': inNode((path) => {
      const member = memberName(path.node) ?? '';
      return UNKNOWN_MEMBER.test(member) && !ONLY_READS.test(chainFrom(path)) ? [`.${member}`] : [];
    }),
  });
  return uses;
}

function neverRunsInNode({ node, parentPath }: Path): boolean {
  if (/^TS(?:Type(?!Assertion)|Interface)/.test(node.type)) return true;
  const call = parentPath?.node;
  return /Function/.test(node.type) && call?.type === 'CallExpression' && IN_PAGE.test(memberName(call.callee) ?? '');
}

function usesOfGlobal(path: Path): string[] {
  const name = keyName(path.node) ?? '';
  const isNodes = name in globalThis || ['require', 'module'].includes(name);
  if (!isNodes || !path.isReferencedIdentifier() || path.scope.getBinding(name)) return [];
  const call = path.parentPath;
  if (name !== 'require' || call.node.type !== 'CallExpression' || path.key !== 'callee') return usesOf(path, name);
  const [request] = call.node.arguments;
  if (request?.type !== 'StringLiteral') return ['require() of a computed name'];
  const module = moduleName(request.value);
  return module ? usesOf(call, module) : [];
}

function usesOfImport({ node, scope }: Path): string[] {
  const module = 'source' in node && node.source?.type === 'StringLiteral' && moduleName(node.source.value);
  if (!module) return [];
  if (node.type !== 'ImportDeclaration') return isKnown(module) ? [] : [module];
  return node.specifiers.flatMap((specifier) => {
    const name = specifier.type === 'ImportSpecifier' ? `${module}.${keyName(specifier.imported)}` : module;
    return (scope.getBinding(specifier.local.name)?.referencePaths ?? [])
      .filter((reference) => !reference.findParent(neverRunsInNode))
      .flatMap((reference) => usesOf(reference, name));
  });
}

/** Nothing for a file or a package, whose own code is checked in its turn. Playwright's private files are not. */
function moduleName(request: string): string | undefined {
  return isBuiltin(request) || /^playwright(?:-core)?\/lib\//.test(request) ? request.replace(/^node:/, '') : undefined;
}

/** Follows the value of an expression, which is the part of Node called `name`, to where it is used. */
function usesOf({ key, parentPath }: Path, name: string): string[] {
  if (isKnown(name)) return [];
  const { node, scope } = parentPath;
  if (
    node.type === 'UnaryExpression' ||
    (key === 'left' && node.type === 'LogicalExpression' && node.operator === '&&')
  )
    return [];
  if (node.type === 'TSAsExpression' || node.type === 'TSNonNullExpression') return usesOf(parentPath, name);
  if (name.includes('.')) return [name];
  const member = key === 'object' && memberName(node);
  if (member) return usesOf(parentPath, `${name}.${member}`);
  if (node.type !== 'VariableDeclarator' || parentPath.parentPath.key === 'declaration') return [name];
  if (node.id.type === 'Identifier')
    return scope.getBinding(node.id.name)?.referencePaths.flatMap((reference) => usesOf(reference, name)) ?? [name];
  if (node.id.type !== 'ObjectPattern') return [name];
  return node.id.properties
    .map((part) => (part.type === 'ObjectProperty' && !part.computed ? `${name}.${keyName(part.key)}` : name))
    .filter((part) => !isKnown(part));
}

function isKnown(name: string): boolean {
  const [owner = '', member = ''] = name.split('.');
  const members = Object.hasOwn(KNOWN_MEMBERS, owner) ? KNOWN_MEMBERS[owner] : [];
  return KNOWN_GLOBALS.includes(owner) || KNOWN_MODULES.includes(owner) || members?.includes(member) === true;
}

/** `b.c.d`, for the path of `a.b` in `a.b.c.d()`. */
function chainFrom({ node, key, parentPath }: Path): string {
  const name = memberName(node) ?? '';
  return key === 'object' ? `${name}.${chainFrom(parentPath)}` : name;
}

function memberName(node: Node): string | undefined {
  if (node.type !== 'MemberExpression' && node.type !== 'OptionalMemberExpression') return undefined;
  return node.computed && node.property.type === 'Identifier' ? undefined : keyName(node.property);
}

function keyName(node: Node): string | undefined {
  if (node.type === 'StringLiteral') return node.value;
  return node.type === 'Identifier' ? node.name : undefined;
}
