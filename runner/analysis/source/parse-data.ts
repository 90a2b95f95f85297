import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { parse as parseYamlDocument } from 'yaml';
import { tryOr } from '../../../docker/common/fallbacks.ts';

/** The value of a YAML text, an empty one being an empty map, or `undefined` when it is not valid. */
export function parseYaml(text: string): unknown {
  return tryOr(() => parseYamlDocument(text, { logLevel: 'error', uniqueKeys: false }) ?? {}, undefined);
}

/** The value of a JSON text, comments and trailing commas allowed, or `undefined` when it is not valid. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parseJsonWithComments(text);
  }
}

function parseJsonWithComments(text: string): unknown {
  const errors: ParseError[] = [];
  try {
    const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true });
    return errors.length === 0 ? value : undefined;
  } catch {
    // The parser recurses, so absurd nesting overflows its stack.
    return undefined;
  }
}
