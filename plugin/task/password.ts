import { createHash, randomBytes } from 'node:crypto';
import { chmodSync, existsSync, linkSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import nacl from 'tweetnacl';
import { codeOf, Fault, messageOf } from '../../runner/fault.ts';
import { PACKAGE_NAME } from '../view/formats/addresses.ts';

/** `pw1`, the format's version; which key sealed it; then nonce and box in base64url. No shell or JSON minds any of it. */
const SEALED = /^pw1\.(builtin|keyfile|console)\.([\w-]+)$/;

/** `keyfile` is the administrator's key, and `console` the one that the console makes when there is none. */
type KeyName = 'builtin' | 'keyfile' | 'console';

const DEFAULT_KEY_FILE = '/etc/pandora_playwright/key';
const DEFAULT_SPOOL = '/var/spool/pandora/data_in';
const KEY_FILE_BYTES = { least: 16, most: 4096 };

/** Anyone can read it here, so it only keeps a password from a passing glance. */
const BUILT_IN_SECRET = 'pandora_playwright built-in key 1';

const TYPE_AGAIN = 'Type the password again in the console, or seal it again with password_encrypter -e.';

/** What the wizard stores when the encrypter fails. Given no output, the console would store the password itself. */
export const NOT_SEALED = 'pw1.not-sealed';

/** Seals with the administrator's key file where there is one. A key file that cannot be used is a fault. */
export function sealPassword(plain: string): string {
  // A task with no password must not depend on the key file.
  const secret = plain === '' ? undefined : readKey(keyFile());
  return secret ? seal(plain, 'keyfile', secret) : seal(plain, 'builtin', BUILT_IN_SECRET);
}

/** Seals what a console stores, never with the built-in key. */
export function sealForConsole(plain: string): string {
  const secret = readKey(keyFile());
  return secret ? seal(plain, 'keyfile', secret) : seal(plain, 'console', consoleKey());
}

/** Undefined for a text that is not a sealed value. */
export function sealedWith(text: string): KeyName | undefined {
  return SEALED.exec(text)?.[1] as KeyName | undefined;
}

/** Blank opens as empty: a step that was never saved has sealed nothing. `what` starts a sentence about the value. */
export function openPassword(sealed: string, what = 'The stored password'): string {
  const cannotOpen = (reason: string): Fault =>
    new Fault('task', `${what} cannot be opened: ${reason}.`, { remedy: TYPE_AGAIN });
  if (sealed.trim() === '') return '';
  if (sealed.trim() === NOT_SEALED) throw notSealed();
  const [, keyName, body = ''] = SEALED.exec(sealed.trim()) ?? [];
  if (!keyName) throw cannotOpen('this version of password_encrypter did not seal it');

  const path = keyName === 'console' ? consoleKeyFile() : keyFile();
  const secret = keyName === 'builtin' ? BUILT_IN_SECRET : readKey(path);
  if (!secret) throw cannotOpen(`it was sealed with a key file, and there is none at ${path}`);

  const plain = unbox(Buffer.from(body, 'base64url'), secret);
  if (plain) return Buffer.from(plain).toString();
  throw cannotOpen(keyName === 'builtin' ? 'it is damaged' : `it is damaged, or ${path} is not the key it had`);
}

function seal(plain: string, keyName: KeyName, secret: string): string {
  const nonce = randomBytes(nacl.secretbox.nonceLength);
  const box = nacl.secretbox(Buffer.from(plain), nonce, keyFrom(secret));
  return `pw1.${keyName}.${Buffer.concat([nonce, box]).toString('base64url')}`;
}

function unbox(bytes: Buffer, secret: string): Uint8Array | null {
  const { nonceLength } = nacl.secretbox;
  if (bytes.length < nonceLength) return null;
  return nacl.secretbox.open(bytes.subarray(nonceLength), bytes.subarray(0, nonceLength), keyFrom(secret));
}

function keyFrom(secret: string): Buffer {
  return createHash('sha256').update(secret, 'latin1').digest();
}

function keyFile(): string {
  return process.env.PANDORA_PLAYWRIGHT_KEY_FILE || DEFAULT_KEY_FILE;
}

/** Beside the package's folder, which an upgrade empties. The console and the server share the spool, and no one serves it. */
function consoleKeyFile(): string {
  return join(process.env.PANDORA_PLAYWRIGHT_SPOOL || DEFAULT_SPOOL, 'discovery', `${PACKAGE_NAME}.key`);
}

/** Made on first use. Of two who make it at once, both end up with the first one's. */
function consoleKey(): string {
  const path = consoleKeyFile();
  const draft = `${path}.${process.pid}`;
  try {
    if (!existsSync(path)) {
      writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flag: 'wx', flush: true });
      // A server that is not root reads it as a member of the spool's group.
      chmodSync(draft, 0o640);
      linkSync(draft, path);
    }
  } catch (cause) {
    if (!existsSync(path)) {
      throw new Fault('task', `No key for secrets can be made at ${path} (${codeOf(cause)}).`, {
        remedy: "Let the console's web user write in that folder.",
        cause,
      });
    }
  } finally {
    rmSync(draft, { force: true });
  }
  return readKey(path) as string;
}

/** A file that was named must be there: a mistyped path must not quietly leave passwords under another key. */
function readKey(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > KEY_FILE_BYTES.most) throw new Error('it is not a small, regular file');
    // Trimmed, since an editor or a paste onto the console's host may change the last line end.
    const secret = readFileSync(path, 'latin1').trim();
    if (secret.length < KEY_FILE_BYTES.least) throw new Error(`it holds under ${KEY_FILE_BYTES.least} bytes`);
    return secret;
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT' && [DEFAULT_KEY_FILE, consoleKeyFile()].includes(path)) return undefined;
    throw new Fault('task', `The key file ${path} cannot be used: ${messageOf(cause)}.`, {
      remedy: "It must hold the output of `openssl rand -hex 32`, readable by Pandora's server and its web user.",
      cause,
    });
  }
}

function notSealed(): Fault {
  return new Fault('task', 'The password was not stored, because password_encrypter failed on the console.', {
    remedy: 'Type the password again in the editor on the Transactions page, which says what is wrong.',
  });
}
