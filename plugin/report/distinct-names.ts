/** Pandora's database tells no two emoji apart, nor a letter from itself with an accent that Latin-1 lacks. */
import { nameKey } from '../../runner/verdict/phases.ts';
import type { Module } from './agent.ts';

const EMOJI = /[\u{10000}-\u{10ffff}]/gu;
const ACCENTED = /[\u0100-\u04ff\u1e00-\u1fff]/g;

const MAX_PLAIN_NAMES = 600;

/**
 * Keeps apart the modules that Pandora would take for one. The first to have such a name keeps it for good, which is
 * what `plainNames` remembers. In any other, each such character is followed by its code, as in `vote 👎[1F44E]`.
 */
export function withDistinctNames(
  modules: readonly Module[],
  known: readonly string[] = [],
): { modules: Module[]; plainNames?: string[] } {
  const names = modules.map(({ name }) => name);
  const holders = new Map<string, string>();
  for (const name of [...names.filter((name) => withCodes(name) === name), ...known, ...names]) {
    if (!holders.has(databaseKey(name))) holders.set(databaseKey(name), name);
  }
  const isHolder = (name: string): boolean => nameKey(holders.get(databaseKey(name)) ?? '') === nameKey(name);
  const plainNames = [...holders.values()].filter((name) => withCodes(name) !== name).slice(0, MAX_PLAIN_NAMES);
  return {
    modules: modules.map((module) => (isHolder(module.name) ? module : { ...module, name: withCodes(module.name) })),
    plainNames: plainNames.length > 0 ? plainNames : undefined,
  };
}

/** Equal for two names that the database takes as one. */
export function databaseKey(name: string): string {
  return nameKey(name)
    .replace(EMOJI, '\ufffd')
    .replace(ACCENTED, (letter) => letter.normalize('NFD').charAt(0));
}

function withCodes(name: string): string {
  const code = (character: string): string => Number(character.codePointAt(0)).toString(16).toUpperCase();
  return Array.from(name, (character) =>
    databaseKey(character) === nameKey(character) ? character : `${character}[${code(character)}]`,
  ).join('');
}
