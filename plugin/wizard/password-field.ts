/**
 * The console fills a password field with what our script makes of the stored value, and stores what our script makes
 * of the field. So the field gets a stand-in, which its user cannot open.
 */

import { decodeHTMLStrict } from 'entities';
import { Fault } from '../../runner/fault.ts';
import { NOT_SEALED, openPassword, sealedWith, sealForConsole } from '../task/password.ts';

/** Stands in for what another plugin sealed. Stored, it tells the run that the password must be typed again. */
export const FOREIGN = 'pw1.foreign';

/** What the field shows of a stored value. Anyone has the built-in key, so what that sealed is sealed again. */
export function standInFor(stored: string): string {
  const key = sealedWith(stored);
  if (!key) return stored === '' || stored === NOT_SEALED ? stored : FOREIGN;
  return key === 'builtin' ? valueToStore(stored) : stored;
}

/** What to store of a submitted field: a password as it was typed, or a stand-in that was left alone. */
export function valueToStore(field: string): string {
  if (field === NOT_SEALED || field === FOREIGN) return field;
  let plain: string;
  try {
    plain = sealedWith(field) ? openPassword(field) : field;
  } catch (thrown) {
    // The server may have a key that this console lacks. If not, the run says that it cannot open the value.
    if (thrown instanceof Fault) return field;
    throw thrown;
  }
  return plain === '' ? '' : sealForConsole(plain);
}

/** The console names characters as HTML 4 does, and HTML 5 gave these two names to other characters. */
const HTML_4: Readonly<Record<string, string>> = { '&lang;': '\u2329', '&rang;': '\u232a' };

/** Undoes the entity encoding that Pandora's console applies to whatever is typed. One pass: `&amp;lt;` is `&lt;`. */
export function decodeConsoleText(encoded: string): string {
  return encoded.replace(/&(?:#x([\da-f]{2})|#(\d{2,3})|\w+);/g, (entity, hex?: string, decimal?: string) => {
    // HTML's own rules would replace some of the control characters that the console writes as numbers.
    if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
    if (decimal) return String.fromCharCode(Number(decimal));
    return HTML_4[entity] ?? decodeHTMLStrict(entity);
  });
}
