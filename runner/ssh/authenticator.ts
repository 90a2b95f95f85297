import ssh2, { type AnyAuthMethod, type ParsedKey, type Prompt } from 'ssh2';
import { Fault } from '../fault.ts';
import { fromPkcs8, isPkcs8 } from './pkcs8.ts';
import { accountOf, type SshTarget } from './target.ts';

/** What the login may send to the host. */
export interface Credentials {
  key?: ParsedKey;
  password?: string;
}

/** Opens the key, if there is one. A password that turns out to be its passphrase is never sent. */
export function credentialsOf({ key, password, settings }: SshTarget): Credentials {
  if (!key) return { password };
  const plain = parseKey(key.content);
  const opened = plain instanceof Error && password ? parseKey(key.content, password) : plain;
  if (!(opened instanceof Error) && opened.isPrivateKey()) {
    return opened === plain ? { key: opened, password } : { key: opened };
  }
  if (plain instanceof Error && /encrypted/i.test(plain.message)) {
    const problem = password ? 'does not open with the SSH password' : 'needs a passphrase';
    throw new Fault('task', `The key ${key.path} ${problem}.`, {
      remedy: `Give its passphrase as ${settings.password}.`,
    });
  }
  throw new Fault('task', `${key.path} is not a private key that can be used.`, {
    remedy: `Give ${settings.keyFile} an Ed25519, ECDSA or RSA key as ssh-keygen writes it, not the .pub file.`,
  });
}

/** Chooses each step of one login. The password is sent at most once, since every refusal counts towards a lockout. */
export class Authenticator {
  readonly #target: SshTarget;
  readonly #credentials: Credentials;
  readonly #fail: (fault: Fault) => void;
  readonly #sent = new Set<'key' | 'password'>();
  #askedForPrompts = false;

  constructor(target: SshTarget, credentials: Credentials, fail: (fault: Fault) => void) {
    this.#target = target;
    this.#credentials = credentials;
    this.#fail = fail;
  }

  get sentPassword(): boolean {
    return this.#sent.has('password');
  }

  /** `offered` is null before the host has named its methods, which an attempt with `none` makes it do. */
  next(offered: readonly string[] | null, partlyAccepted: boolean | null): AnyAuthMethod | false {
    const username = this.#target.user;
    const { key, password } = this.#credentials;
    if (!offered) return { type: 'none', username };
    if (key && offered.includes('publickey') && !this.#sent.has('key')) {
      this.#sent.add('key');
      return { type: 'publickey', username, key };
    }
    if (password !== undefined && !this.sentPassword) {
      if (offered.includes('password')) {
        this.#sent.add('password');
        return { type: 'password', username, password };
      }
      if (offered.includes('keyboard-interactive') && !this.#askedForPrompts) {
        this.#askedForPrompts = true;
        return {
          type: 'keyboard-interactive',
          username,
          prompt: (_name, _instructions, _language, prompts, finish) => this.#answer(prompts, password, finish),
        };
      }
    }
    this.#fail(partlyAccepted || this.#sent.size === 0 ? this.#unmet(offered) : this.refused());
    return false;
  }

  refused(): Fault {
    const what = [...this.#sent].map((sent) => (sent === 'key' ? `the key ${this.#target.key?.path}` : 'the password'));
    return new Fault('ssh', `SSH refused ${what.join(' and ')} for ${accountOf(this.#target)}.`, {
      remedy: this.sentPassword
        ? 'Check the user and the password. For root, check PermitRootLogin.'
        : "Check the user, and add the public key to that user's authorized_keys.",
    });
  }

  #answer(prompts: Prompt[], password: string, finish: (answers: string[]) => void): void {
    const [first] = prompts;
    if (!first) {
      finish([]);
    } else if (prompts.length === 1 && !first.echo && !this.sentPassword) {
      this.#sent.add('password');
      finish([password]);
    } else {
      const asked = prompts.map(({ prompt }) => JSON.stringify(prompt.trim().slice(0, 80))).join(', ');
      this.#fail(
        new Fault('ssh', `The login of ${accountOf(this.#target)} asks for more than a password: ${asked}.`, {
          remedy: `Renew the password if it has expired, or use ${this.#target.settings.keyFile}.`,
        }),
      );
    }
  }

  #unmet(offered: readonly string[]): Fault {
    const { keyFile, password } = this.#target.settings;
    return new Fault('ssh', `The login of ${accountOf(this.#target)} needs one of: ${offered.join(', ')}.`, {
      remedy: `Give ${keyFile} for publickey, and ${password} for password or keyboard-interactive.`,
    });
  }
}

function parseKey(content: Buffer, passphrase?: string): ParsedKey | Error {
  const readable = isPkcs8(content) ? fromPkcs8(content, passphrase) : content;
  if (readable instanceof Error) return readable;
  // OpenSSH's format holds a list of keys, which ssh2 unwraps to undefined when it is empty.
  return ssh2.utils.parseKey(readable, passphrase) ?? new Error('No key');
}
