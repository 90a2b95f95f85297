/**
 * The console fills a password field with what our script makes of the stored value, and stores what our script makes
 * of the field. So the field gets a stand-in, which its user cannot open.
 */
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
