import { stripVTControlCharacters } from 'node:util';
import type { ReportedError } from '../../docker/protocol.ts';
import type { FailureCause } from './run-result.ts';

/** The network errors of Chromium, Firefox, WebKit and Node, as the first line of an error names them. */
const BY_FIRST_LINE: [FailureCause, RegExp][] = [
  [
    'dns',
    /ERR_NAME_(?:NOT_RESOLVED|RESOLUTION)|ERR_DNS_|NS_ERROR_UNKNOWN_HOST|Error resolving|hostname could not be found|ENOTFOUND|EAI_AGAIN/,
  ],
  [
    'tls',
    /ERR_(?:CERT|SSL|TLS|BAD_SSL)_|(?:SEC|SSL|PKIX)_ERROR_|(?:TLS|SSL) (?:certificate|handshake|routines)|self.signed certificate|certificate has expired|unable to (?:verify the first|get local issuer) certificate|certificate's altnames|EPROTO/,
  ],
  ['timeout', /net::ERR_TIMED_OUT|NS_ERROR_NET_TIMEOUT/],
  ['assertion', /ERR_(?:HTTP_RESPONSE_CODE_FAILURE|TOO_MANY_REDIRECTS)/],
  [
    'connection',
    /net::ERR_(?!ABORTED)|NS_ERROR_(?:CONNECTION|NET|OFFLINE)|Could not connect|Connection (?:refused|reset|terminated)|ECONN(?:REFUSED|RESET)|E(?:HOST|NET)UNREACH|ETIMEDOUT|socket hang up|^TypeError: fetch failed/,
  ],
  ['crash', /(?:Page|Target|page) crashed|worker process exited unexpectedly|Browser (?:has been )?closed/],
  ['locator', /strict mode violation/],
];

/** What kind of failure a test's errors show, for routing alerts. The first error decides, with the others as context. */
export function failureCause(errors: readonly ReportedError[], timedOut: boolean): FailureCause {
  const messages = errors.map(({ message }) => stripVTControlCharacters(message));
  // After "Test timeout exceeded" comes the call that was interrupted, which says what the test was waiting for.
  const message = (timedOut ? messages[1] : undefined) ?? messages[0] ?? '';
  const [firstLine = ''] = message.split('\n');

  const isAssertion = /^(?:\w*Error: )?expect[.(]|^AssertionError/m.test(message) || /^Expected\b.*:/m.test(message);
  const named = BY_FIRST_LINE.find(([, pattern]) => pattern.test(firstLine))?.[0];
  if (named) return named;
  if (isAssertion) return /element\(s\) not found|strict mode violation/.test(message) ? 'locator' : 'assertion';
  if (timedOut || /Timeout \d+ms exceeded|timeout of \d+ms exceeded|Request timed out/.test(firstLine)) {
    const waitedForElement = /waiting for (?:locator|getBy|frameLocator)/.test(message);
    return waitedForElement && !/waiting for scheduled navigations|navigation to finish/.test(message)
      ? 'locator'
      : 'timeout';
  }
  if (/Target page, context or browser has been closed/.test(firstLine)) return 'crash';
  return /net::ERR_ABORTED/.test(firstLine) ? 'connection' : 'script';
}
