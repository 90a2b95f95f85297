import { type ParserOptions, type ParserPlugin, parse } from '@babel/parser';
import type { Program } from '@babel/types';
import { tryOr } from '../../../docker/common/fallbacks.ts';

export const SCRIPT_EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];

export function isScript(path: string): boolean {
  return SCRIPT_EXTENSIONS.includes(path.slice(path.lastIndexOf('.')));
}

const LENIENT: ParserOptions = {
  sourceType: 'unambiguous',
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
  allowReturnOutsideFunction: true,
  allowUndeclaredExports: true,
  attachComment: false,
  errorRecovery: true,
};

const PROPOSALS: ParserPlugin[] = [
  'decorators-legacy',
  'decoratorAutoAccessors',
  'deprecatedImportAssert',
  'explicitResourceManagement',
];

/** Parses JavaScript, TypeScript or JSX, with or without a file name. Throws the parser's error when it is none of them. */
export function parseSource(text: string, fileName = ''): Program {
  // `<T>value` is a cast without JSX and a tag with it, so the extension only says which reading to try first.
  const jsxFirst = isScript(fileName) && !fileName.endsWith('ts');
  try {
    return parseAs(text, jsxFirst);
  } catch (firstError) {
    try {
      return parseAs(text, !jsxFirst);
    } catch {
      throw firstError;
    }
  }
}

export function tryParse(text: string): Program | undefined {
  return tryOr(() => parseSource(text), undefined);
}

function parseAs(text: string, jsx: boolean): Program {
  const plugins: ParserPlugin[] = jsx ? ['typescript', 'jsx', ...PROPOSALS] : ['typescript', ...PROPOSALS];
  return parse(text, { ...LENIENT, plugins }).program;
}
