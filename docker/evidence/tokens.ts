/** Tells the credentials that a site issues, which no setting names, by what they are called and how they look. */
import { percentDecoded } from '../common/fallbacks.ts';
import { formsOf, SHORTEST_FRAGMENT } from '../protocol/redactor/forms.ts';
import { HASHES, hashAt } from '../protocol/redactor/fragment-index.ts';
import { MASK } from '../protocol/redactor/mask.ts';

/** Names of headers, fields and parameters whose values let someone in. */
export const CREDENTIAL =
  /authorization|cookie|token|secret|passw|passphrase|api[-_]?key|sess(?:ion)?[-_]?id|csrf|xsrf|saml/i;

/** As in a query, a header, JSON, or a hidden field of a form. */
const ASSIGNMENT =
  /(?<![\w-])([\w-]{1,60})\\?["']?(?:\s{0,3}[:=]\s{0,3}|\s(?:value|content)=)\\?["']?(?:Bearer |Basic )?(?=([\w.~+/=%-]{8,}))/g;

const MAX_TOKEN_LENGTH = 20_000;

/** A cookie such as `theme=dark` must not take a word out of every page, so only what looks random is a token. */
export function isToken(text: string): boolean {
  const isMixed = text.length >= 8 && /\d/.test(text) && /[a-z]/i.test(text);
  return (isMixed || /^[a-z\d]{20,}$/i.test(text)) && !/\s|:\/\//.test(text) && text.length <= MAX_TOKEN_LENGTH;
}

export function tokensIn(text: string): string[] {
  const assignments = CREDENTIAL.test(text) ? [...text.matchAll(ASSIGNMENT)] : [];
  return assignments.flatMap(([, name = '', value = '']) => (CREDENTIAL.test(name) && isToken(value) ? value : []));
}

export function withoutTokens(text: string): string {
  return tokensIn(text).reduce((rest, token) => rest.replaceAll(token, MASK), text);
}

/** Masks the tokens in all their forms. A site may issue one with every answer, which is too many for one pattern. */
export function tokenMasker(tokens: readonly string[]): (text: string) => string {
  const forms = new Set(
    tokens.flatMap((token) => [encodeURIComponent(token), percentDecoded(token), ...formsOf(token)]),
  );
  const byHash = new Array<string[] | undefined>(HASHES);
  for (const form of [...forms].filter(({ length }) => length >= SHORTEST_FRAGMENT).sort((a, b) => b.length - a.length))
    byHash[hashAt(form, 0)] = [...(byHash[hashAt(form, 0)] ?? []), form];
  return (text) => {
    let [result, copied] = ['', 0];
    for (let at = 0; at + SHORTEST_FRAGMENT <= text.length; at++) {
      const found = byHash[hashAt(text, at)]?.find((form) => text.startsWith(form, at));
      if (!found) continue;
      result += text.slice(copied, at) + MASK;
      copied = at + found.length;
      at = copied - 1;
    }
    return result + text.slice(copied);
  };
}
