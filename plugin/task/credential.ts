import { tryOr } from '../../docker/common/fallbacks.ts';
import { decodeText } from '../../runner/decode-text.ts';
import { Fault } from '../../runner/fault.ts';
import type { SettingKey } from './settings.ts';

export interface Credential {
  user: string;
  password: string;
}

/** Opens an entry of Pandora's credential store, which the server hands over as base64 of JSON. */
export function readCredential(encoded: string, key: SettingKey): Credential {
  const { user, password } = parse(encoded);
  if (isScalar(user) && isScalar(password)) return { user: String(user), password: String(password) };
  throw new Fault('task', `${key} is not an entry of the credential store with a user and a password.`, {
    remedy: 'Choose a custom credential in the wizard, or give base64 of {"user": ..., "password": ...}.',
  });
}

function parse(encoded: string): { user?: unknown; password?: unknown } {
  return tryOr(() => JSON.parse(decodeText(Buffer.from(encoded, 'base64'))) ?? {}, {});
}

function isScalar(value: unknown): boolean {
  return typeof value === 'string' || typeof value === 'number';
}
