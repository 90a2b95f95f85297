/** Tells an HTTP proxy's own answers from those that it passes on from the site. */
import type { IncomingMessage } from 'node:http';

/** `login`: the proxy wants one, or another. `no-site`: it cannot or will not reach the site. */
export type ProxyAnswerKind = 'site' | 'login' | 'no-site';

type Answer = Pick<IncomingMessage, 'statusCode' | 'headers'>;

const UNAUTHORIZED = 401;
const PROXY_LOGIN_REQUIRED = 407;
const GATEWAY_ERRORS = [502, 503, 504];

/** Every answer to CONNECT is the proxy's own. Tinyproxy refuses a wrong password with 401. */
export function meaningOfTunnel({ statusCode = 0 }: Answer): ProxyAnswerKind {
  if (statusCode === PROXY_LOGIN_REQUIRED || statusCode === UNAUTHORIZED) return 'login';
  return statusCode < 300 ? 'site' : 'no-site';
}

/** Of the answer to a plain HTTP request. In doubt a server error is the proxy's, since the site is down either way. */
export function meaningOf(answer: Answer): ProxyAnswerKind {
  const { statusCode = 0, headers } = answer;
  if (statusCode === PROXY_LOGIN_REQUIRED || (statusCode >= 400 && isSigned(answer))) return meaningOfTunnel(answer);
  // A proxy should add Via to all that it passes on.
  return GATEWAY_ERRORS.includes(statusCode) || (statusCode >= 500 && !headers.via) ? 'no-site' : 'site';
}

function isSigned({ headers }: Answer): boolean {
  return 'x-squid-error' in headers || (!headers.via && /^tinyproxy\b/.test(String(headers.server)));
}
