import { expect, test } from 'vitest';
import { meaningOf, meaningOfTunnel } from '../../../docker/network/proxy-answer.ts';

/** The headers that Squid 5.7 and Tinyproxy 1.11.1 send. */
const SQUID_PASSES = { via: '1.1 px (squid/5.7)' };
const SQUID_SAYS = { ...SQUID_PASSES, server: 'squid/5.7', 'x-squid-error': 'ERR_ACCESS_DENIED 0' };
const TINYPROXY_PASSES = { via: '1.1 px (tinyproxy/1.11.1)' };
const TINYPROXY_SAYS = { server: 'tinyproxy/1.11.1' };

test.each([
  [407, SQUID_SAYS, 'login'],
  [403, SQUID_SAYS, 'no-site'],
  [503, SQUID_SAYS, 'no-site'],
  [401, SQUID_PASSES, 'site'],
  [500, SQUID_PASSES, 'site'],
  [503, SQUID_PASSES, 'no-site'],
  [401, TINYPROXY_SAYS, 'login'],
  [403, TINYPROXY_SAYS, 'no-site'],
  [500, TINYPROXY_SAYS, 'no-site'],
  [401, { ...TINYPROXY_SAYS, ...TINYPROXY_PASSES }, 'site'],
  [500, TINYPROXY_PASSES, 'site'],
  [200, {}, 'site'],
  [401, {}, 'site'],
  [403, {}, 'site'],
  [407, {}, 'login'],
  [500, {}, 'no-site'],
])('%i with %j means %s', (statusCode, headers, meaning) => {
  expect(meaningOf({ statusCode, headers })).toBe(meaning);
});

test.each([
  [200, 'site'],
  [401, 'login'],
  [407, 'login'],
  [302, 'no-site'],
  [403, 'no-site'],
])('%i to CONNECT means %s', (statusCode, meaning) => {
  expect(meaningOfTunnel({ statusCode, headers: {} })).toBe(meaning);
});
