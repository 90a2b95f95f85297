import { expect, test } from 'vitest';
import { timingOf } from '../../../docker/recorder/browser-requests.ts';
import { pageReportOf } from '../../../runner/log/page-metrics.ts';
import { logOf, navigation, request } from '../../support/event-log.ts';

const valuesOf = (...args: Parameters<typeof logOf>) =>
  Object.fromEntries(
    Object.entries(pageReportOf(logOf(...args))).map(([measure, reading]) => [measure, reading?.value]),
  );
const timesOf = (...args: Parameters<typeof logOf>) =>
  Object.fromEntries(Object.entries(valuesOf(...args)).filter(([measure]) => measure.endsWith('Ms')));

const UNSEEN = {
  domainLookupStart: -1,
  domainLookupEnd: -1,
  connectStart: -1,
  secureConnectionStart: -1,
  connectEnd: -1,
  responseStart: -1,
};
const CONNECTED = { domainLookupStart: 0, domainLookupEnd: 10, connectStart: 10, connectEnd: 30, responseStart: 100 };
const SECURED = { ...CONNECTED, secureConnectionStart: 30, connectEnd: 80 };
const timed = (marks: object, firstHop?: object) => ({
  timing: timingOf({ startTime: 1000, ...UNSEEN, ...marks }, firstHop),
});

test('the stages of a redirect add up, and the first byte counts from the first request', () => {
  const hops = [
    navigation('/', 0, { status: 302, location: 'https://www.shop.test/', ...timed(CONNECTED) }),
    navigation('https://www.shop.test/', 105, {
      redirectedFrom: 0,
      ...timed({ ...SECURED, startTime: 1105 }, { startTime: 1000 }),
    }),
  ];
  expect(timesOf(hops)).toEqual({ dnsMs: 20, connectMs: 40, tlsMs: 50, firstByteMs: 205 });
  expect(timesOf(hops, { browser: 'webkit' })).toEqual({ firstByteMs: 205 });
});

test.each([
  ['an address', 'http://[::1]:81/', timed(CONNECTED), { connectMs: 20, firstByteMs: 100 }],
  ['a connection in use', '/', timed({ responseStart: 100 }), { firstByteMs: 100 }],
  ['a proxy', '/', { via: 'proxy', ...timed(SECURED) }, { tlsMs: 50, firstByteMs: 100 }],
  ["a proxy's own error", '/', { via: 'proxy', status: 502, ...timed(SECURED) }, {}],
  ['the cache', '/', { servedBy: 'cache', ...timed(SECURED) }, {}],
  ['a response that the test made up', '/', { routed: 'mocked', ...timed(SECURED) }, {}],
])('what cannot be measured with %s is left out', (_, url, more, times) => {
  expect(timesOf([navigation(url, 0, more)])).toEqual(times);
});

test("the load time is the first document's, and each vital the worst page's", () => {
  const vital = (measure: string, value: number, atMs: number) => [
    'vitals',
    { page: 0, measure, value, atMs, url: `/${value}` },
  ];
  const later = [navigation('/next', 50), vital('loadMs', 9, 60), vital('lcpMs', 30, 60)];
  expect(timesOf([navigation('/', 0), vital('loadMs', 7, 10), vital('lcpMs', 20, 10), ...later])).toEqual({
    loadMs: 7,
    lcpMs: 30,
  });
  expect(timesOf([navigation('/', 0), ...later])).toEqual({ lcpMs: 30 });
});

test('a size that the browser cannot tell leaves the sum out', () => {
  expect(valuesOf([navigation('/', 0, { bytes: 5 }), request('/a', 1, { bytes: 6 })]).transferredBytes).toBe(11);
  expect(
    valuesOf([navigation('/', 0, { bytes: 5 }), request('/a', 1, { bytes: -1 })]).transferredBytes,
  ).toBeUndefined();
});

test('failures are all counted, and the first five different ones are named', () => {
  const failures = [...'aabcdef'].map((name) => request(`/${name}`, 0, { status: 404 }));
  const { failedRequests } = pageReportOf(
    logOf([...failures, request('/left', 0, { status: undefined, cancelled: true })]),
  );
  expect(failedRequests).toEqual({
    value: 7,
    offenders: [...'abcde'].map((name) => `404 GET http://shop.test/${name}`),
  });
});

test("the test's own requests are measured only if it loads no page", () => {
  const own = [
    request('/old', 10, { from: 'test', status: 301, answeredMs: 20 }),
    request('/new', 21, { from: 'test', redirectedFrom: 0, answeredMs: 50, certificate: { validTo: 1, daysLeft: 9 } }),
  ];
  expect(valuesOf(own, { browser: undefined })).toEqual({ firstByteMs: 40, certificateDays: 9 });
  expect(valuesOf([...own, navigation('/', 60)])).toEqual({ requests: 1, failedRequests: 0, consoleErrors: 0 });
});
