/** Finds the passwords in addresses, which need not be known to be recognised. */
import { unescape as unescaped } from 'node:querystring';
import { isToken } from '../addresses.ts';
import type { Span } from './readings.ts';

const USER = String.raw`[^\s/?#:"<>[]{0,256}:`;

/** Each has the secret as its only group. */
const LOGINS = [
  // The login runs to the host's own @, as a browser reads it.
  String.raw`://${USER}([^\s/?#"<>]{1,256})@`,
  // People leave a / or a # in a password unescaped. After digits alone, that is a port and its path.
  String.raw`://${USER}(?!\d*[/?#])([^\s"<>@]{1,256})@`,
  // The text was cut before the @.
  String.raw`://${USER}(?!\d*[/?#…])([^\s/?#"<>@]{1,256})…`,
].map((source) => new RegExp(source, 'dg'));

/** Git hosts take a token in place of the user. */
const LONE_USER = /:\/\/([^\s/?#:"<>@]{16,256}):?@/dg;

export function passwordSpans(text: string): Span[] {
  if (!text.includes('://')) return [];
  const spansOf = (pattern: RegExp): Span[] =>
    [...text.matchAll(pattern)].flatMap(({ indices }) => (indices?.[1] ? [indices[1]] : []));
  return [...LOGINS.flatMap(spansOf), ...spansOf(LONE_USER).filter((span) => isToken(text.slice(...span)))];
}

/**
 * The passwords of the addresses in a setting, to be masked where they stand alone too. One that is a plain word, as in
 * `admin:admin@`, is left out: masking that word everywhere would rename the phase `/admin`.
 */
export function passwordsIn(setting: string): string[] {
  const passwords = passwordSpans(setting).map((span) => unescaped(setting.slice(...span)));
  return [...new Set(passwords)].filter((password) => !/^(?:[A-Z]?[a-z]{1,11}|.{1,4})$/.test(password));
}
