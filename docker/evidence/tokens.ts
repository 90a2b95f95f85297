/** Tells the credentials that a site issues, which no setting names, by what they are called and how they look. */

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
  return tokensIn(text).reduce((rest, token) => rest.replaceAll(token, '***'), text);
}
