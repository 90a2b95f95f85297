import { expect, test } from 'vitest';
import { type Hop, navigationTimes } from '../../../docker/page-metrics/navigation.ts';

const UNSEEN = {
  domainLookupStart: -1,
  domainLookupEnd: -1,
  connectStart: -1,
  secureConnectionStart: -1,
  connectEnd: -1,
  requestStart: -1,
  responseStart: -1,
  responseEnd: -1,
};
const hop = (url: string, timing: Partial<Hop['timing']>): Hop => ({
  url,
  timing: { startTime: 1000, ...UNSEEN, ...timing },
});
const CONNECTED = { domainLookupStart: 0, domainLookupEnd: 10, connectStart: 10, connectEnd: 30, responseStart: 100 };
const SECURED = { ...CONNECTED, secureConnectionStart: 30, connectEnd: 80 };

test('the stages of a redirect add up, and the first byte counts from the first request', () => {
  const hops = [hop('http://shop.test/', CONNECTED), hop('https://www.shop.test/', { ...SECURED, startTime: 1105 })];
  expect(navigationTimes(hops, false)).toEqual({ dnsMs: 20, connectMs: 40, tlsMs: 50, firstByteMs: 205 });
});

test.each([
  ['an address', hop('http://[::1]/', CONNECTED), false, { connectMs: 20, firstByteMs: 100 }],
  ['a connection in use', hop('https://shop.test/', { responseStart: 100 }), false, { firstByteMs: 100 }],
  ['a proxy', hop('https://shop.test/', SECURED), true, { tlsMs: 50, firstByteMs: 100 }],
  ['a response that the test made up', hop('https://shop.test/', {}), false, {}],
])('what cannot be measured with %s is left out', (_, only, proxied, times) => {
  expect(navigationTimes([only], proxied)).toEqual(times);
});
