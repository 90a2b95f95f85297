import { stripVTControlCharacters } from 'node:util';
import type { FailureCause, ReportedError } from '../../protocol/failure.ts';

/** The network errors of Chromium, Firefox, WebKit and Node, as an error or its cause names them. */
const BY_NAME: [FailureCause, RegExp][] = [
  [
    'dns',
    /ERR_NAME_(?:NOT_RESOLVED|RESOLUTION)|ERR_DNS_|NS_ERROR_UNKNOWN_HOST|Error resolving|hostname could not be found|ENOTFOUND|EAI_AGAIN/,
  ],
  [
    'tls',
    /ERR_(?:CERT|SSL|TLS|BAD_SSL)_|(?:SEC|SSL|PKIX)_ERROR_|(?:TLS|SSL) (?:certificate|handshake|routines)|self.signed certificate|certificate (?:has expired|is not yet valid)|unable to (?:verify the first|get local issuer) certificate|certificate's altnames|EPROTO|client-certificate error|Operation was cancelled/,
  ],
  ['timeout', /net::ERR_TIMED_OUT|NS_ERROR_NET_TIMEOUT|aborted due to timeout|HeadersTimeoutError/],
  ['assertion', /ERR_(?:HTTP_RESPONSE_CODE_FAILURE|TOO_MANY_REDIRECTS)|NS_ERROR_(?:NET_ERROR_RESPONSE|REDIRECT_LOOP)/],
  [
    'connection',
    /net::ERR_(?!ABORTED)|NS_ERROR_(?:CONNECTION|NET|OFFLINE|PROXY_CONNECTION)|Message Corrupt|Could not connect|Connection (?:refused|reset|terminated)|ECONN(?:REFUSED|RESET)|E(?:HOST|NET)UNREACH|EADDRNOTAVAIL|ETIMEDOUT|socket hang up|socket disconnected|Proxy connection ended|proxy rejected connection|^TypeError: fetch failed/,
  ],
  ['crash', /(?:Page|Target|page) crashed|worker process exited unexpectedly|Browser (?:has been )?closed/],
  ['locator', /strict mode violation/],
];

const ASSERTION = /^(?:\w*Error: )?expect[.(]|^AssertionError|^Expected(?: \w+)?:/m;

/** What kind of failure a test's errors show, for routing alerts. The first error decides, with the others as context. */
export function failureCause(errors: readonly ReportedError[], timedOut: boolean): FailureCause {
  const messages = errors.map(({ message }) => stripVTControlCharacters(message));
  // After "Test timeout exceeded" comes the call that was interrupted, which says what the test was waiting for.
  const message = (timedOut ? messages[1] : undefined) ?? messages[0] ?? '';
  // An assertion quotes the page, and may begin with the author's own words: neither names what failed.
  if (ASSERTION.test(message)) return assertionCause(message);

  const [firstLine = ''] = message.split('\n');
  // Over BiDi, the browser's own words follow as a "Message".
  const said = `${firstLine} ${/^(?:Caused by|Message): .*/m.exec(message) ?? ''}`.replace(/\bhttps?:\/\/\S+/g, '');
  const named = BY_NAME.find(([, pattern]) => pattern.test(said))?.[0];
  if (named) return named;
  if (timedOut || /Timeout \d+ms exceeded|timeout of \d+ms exceeded|Request timed out/.test(said)) {
    const waitedForElement = /waiting for (?:locator|getBy|frameLocator)/.test(message);
    const waitedForPage = /waiting for scheduled navigations|navigation to finish/.test(message);
    return waitedForElement && !waitedForPage ? 'locator' : 'timeout';
  }
  if (/Target page, context or browser has been closed/.test(said)) return 'crash';
  return /net::ERR_ABORTED|NS_BINDING_ABORTED/.test(said) ? 'connection' : 'script';
}

/** What kind of failure the `failure` of a logged request is. */
export function networkCause(failure: string): FailureCause {
  return (
    BY_NAME.find(([, pattern]) => pattern.test(failure))?.[0] ??
    (/CERT|TLS|SSL|VERIFY/.test(failure) ? 'tls' : 'connection')
  );
}

function assertionCause(message: string): FailureCause {
  if (/^(?:Error: |\s+- )(?:Page|Target) crashed/m.test(message)) return 'crash';
  return /^(?:Error: |Received: <)(?:element\(s\) not found|.*strict mode violation)/m.test(message)
    ? 'locator'
    : 'assertion';
}

/**
 * Whether the page or the test gave a request up, as each navigation does with those of the page that it leaves. Firefox
 * says `NS_ERROR_FAILURE` of one that the test blocked. WebKit's "Operation was cancelled" is a bad certificate.
 */
export function wasCancelled(errorText: string): boolean {
  return /ERR_ABORTED|ERR_BLOCKED_BY_CLIENT|NS_BINDING_ABORTED|NS_ERROR_(?:ABORT|FAILURE)|(?<!Operation was )cancell?ed|Blocked by Web Inspector/i.test(
    errorText,
  );
}

/** The status with which a socket's handshake was refused, from Chromium's words or Playwright's. */
export function socketStatus(error: string): number | undefined {
  return Number(/: ([45]\d\d)$/.exec(error)?.[1]) || undefined;
}

/**
 * Whether an error in the console is the browser's and not the page's. Chromium and WebKit log each failed request,
 * which has a count of its own, and Firefox's error page trips over its own security policy.
 */
export function isBrowserNoise(text: string): boolean {
  return /^Failed to load resource|Content-Security-Policy: .*default-src chrome:/.test(text);
}

/** Whether an error says only that a call's page, context or test had gone before it could be answered. */
export function isFromClosedPage(message: string): boolean {
  return /^"?[\w.]+: .*(?:has been (?:closed|disposed)|context disposed|Test ended\.)/.test(message);
}
