/**
 * The console fills a password field with what our script makes of the stored value, for any user who may read
 * anything, and stores what our script makes of the field. So the field gets a stand-in, which that user cannot open.
 */
import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Fault } from '../../runner/fault.ts';
import { openPrivateFolder } from '../state/private-folder.ts';
import { type RecordFormat, StateStore } from '../state/store.ts';
import { NOT_SEALED, openPassword, sealedWith, sealPassword, sealStandIn } from '../task/password.ts';

const FORM_KEY: RecordFormat<string> = {
  folder: 'wizard',
  version: 1,
  schema: { type: 'string', minLength: 1 },
};

/** Stands in for what another plugin sealed. Stored, it tells the run that the password must be typed again. */
const FOREIGN = 'pw1.foreign';

/** What the field shows of a stored value. */
export async function standInFor(stored: string): Promise<string> {
  const key = sealedWith(stored);
  if (!key) return stored === '' || stored === NOT_SEALED ? stored : FOREIGN;
  if (key !== 'builtin') return stored;

  // Anyone has the built-in key. The key file comes first because several consoles may share it.
  const plain = openPassword(stored);
  const sealed = sealPassword(plain);
  return plain === '' || sealedWith(sealed) === 'keyfile' ? sealed : sealStandIn(plain, await formKey());
}

/** What to store of a submitted field: a password as it was typed, or a stand-in that was left alone. */
export async function valueToStore(field: string): Promise<string> {
  if (field === NOT_SEALED || field === FOREIGN) return field;
  const key = sealedWith(field);
  try {
    const plain = key ? openPassword(field, key === 'form' ? await formKey() : undefined) : field;
    return plain === '' ? '' : sealPassword(plain);
  } catch (thrown) {
    // The server may have a key that this console lacks. If not, the run says that it cannot open the value.
    if (key && thrown instanceof Fault) return field;
    throw thrown;
  }
}

/** A key of the web user's own. It has to last only while a form is open. */
async function formKey(): Promise<string> {
  const path = join(tmpdir(), `pandora_playwright-wizard-${process.getuid?.()}`);
  await mkdir(path, { recursive: true, mode: 0o700 });
  await using folder = await openPrivateFolder(path);
  const key = folder && (await new StateStore(folder.path).create(FORM_KEY, 'key', randomBytes(32).toString('hex')));
  if (!key) throw new Error(`No key can be kept in ${path}.`);
  return key;
}
