/** What a form shows in place of a secret. A mask that comes back unchanged keeps the stored value. */
import { Fault } from '../../runner/fault.ts';
import type { SettingKey } from '../task/settings.ts';

export const MASK = '••••••••';

export interface Masking {
  /** The text with a mask for each secret. Text that it leaves unchanged holds none. */
  hide(text: string): string;
  /** What was typed, with the secrets of `before` in place of their masks. */
  restore(typed: string, before: string): string;
}

const SECRET_LINE = /^\s*(?:export\s+)?([A-Za-z_]\w*)\s*=(.*)$/s;

/** The login runs to the last @, and its password from the first colon. */
const PROXY_PASSWORD = /(?<=^(?:\w+:\/\/|(?!\w+:\/\/))[^:]*:).+(?=@[^@]*$)/s;

export const MASKINGS: Partial<Record<SettingKey, Masking>> = {
  secrets: {
    // A comment may be an old secret, so only the names are shown.
    hide: (text) => [...linesByName(text).keys()].map((name) => `${name}=${MASK}`).join('\n'),
    restore: (typed, before) => {
      const stored = linesByName(before);
      const restored = typed.split('\n').map((line) => {
        const [, name = '', value] = SECRET_LINE.exec(line) ?? [];
        return value?.includes(MASK) ? kept(value.trim(), stored.get(name), `The secret ${name}`) : line;
      });
      return restored.join('\n');
    },
  },
  proxy: {
    hide: (text) => text.replace(PROXY_PASSWORD, MASK),
    restore: (typed, before) =>
      typed.replace(PROXY_PASSWORD, (password) =>
        password.includes(MASK) ? kept(password, PROXY_PASSWORD.exec(before)?.[0], "The proxy's password") : password,
      ),
  },
  ssh_password: {
    hide: (text) => text && MASK,
    restore: (typed, before) => (typed.includes(MASK) ? kept(typed, before, 'The SSH password') : typed),
  },
};

function linesByName(text: string): Map<string, string> {
  const named = text.split('\n').map((line) => [SECRET_LINE.exec(line)?.[1], line]);
  return new Map(named.filter(([name]) => name) as [string, string][]);
}

function kept(typed: string, stored: string | undefined, what: string): string {
  if (typed === MASK && stored) return stored;
  throw new Fault('task', `${what} holds the mask ${MASK}, which stands only for a whole value that is stored.`, {
    remedy: 'Type the value in its place.',
  });
}
