import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { LoggedRequest } from '../../../docker/protocol/events.ts';
import type { Failure } from '../../../docker/protocol/failure.ts';
import { baselineOf, explain, goodRun } from '../../support/diagnosis.ts';
import { call, type Logged, navigation, request, UNANSWERED } from '../../support/event-log.ts';
import { holds } from '../../support/property.ts';

const HOME = navigation('/', 0, { contentType: 'text/html' });
const SYMPTOM = 'no button "Buy" appeared in 5 s';
const UNEXPLAINED = `locator | the page / answered 200; ${SYMPTOM}`;
const LOGIN = 'http://login.test:8443/sign-in';
const TO_LOGIN = navigation('/', 0, { status: 302, location: LOGIN });
const GOTO: Failure = { cause: 'timeout', request: { url: 'http://shop.test/' }, waitedMs: 6000, awaitsLoad: true };
const refused = (failure = 'net::ERR_CONNECTION_REFUSED') => ({ ...UNANSWERED, endMs: 20, failure });
const thrown = (text: string, kind = 'uncaught'): Logged => ['errors', { kind, text, atMs: 50, page: 0 }];

function said(...args: Parameters<typeof explain>): string {
  const { cause, line } = explain(...args);
  return `${cause} | ${line}`;
}

describe('with no baseline', () => {
  test.each<[string, Logged[], Failure | undefined, string]>([
    ['nothing is amiss', [HOME, request('/api/cart', 10)], undefined, UNEXPLAINED],
    [
      'the identity provider refuses',
      [TO_LOGIN, navigation(LOGIN, 10, refused())],
      { cause: 'connection', request: { url: 'http://shop.test/' } },
      'connection | login.test/sign-in could not be loaded (ERR_CONNECTION_REFUSED)',
    ],
    [
      'the identity provider hangs',
      [TO_LOGIN, navigation(LOGIN, 10, UNANSWERED)],
      GOTO,
      'timeout | login.test/sign-in did not answer in 6 s',
    ],
    [
      'the identity provider answers 503',
      [TO_LOGIN, navigation(LOGIN, 10, { status: 503 })],
      undefined,
      `http | login.test/sign-in answered 503; ${SYMPTOM}`,
    ],
    [
      "the site's API fails, and so does a tracker",
      [
        HOME,
        request('http://tags.test/a', 5, { status: 503 }),
        request('http://api.shop.test/orders', 10, { status: 500 }),
      ],
      undefined,
      `http | GET api.shop.test/orders answered 500; ${SYMPTOM}`,
    ],
    ['only a tracker fails', [HOME, request('http://tags.test/a', 5, { status: 403 })], undefined, UNEXPLAINED],
    ['only an image fails', [HOME, request('/a.png', 5, { type: 'image', status: 404 })], undefined, UNEXPLAINED],
    ['a second try worked', [HOME, request('/api', 5, { status: 503 }), request('/api', 9)], undefined, UNEXPLAINED],
    [
      'the test made the error up',
      [HOME, request('/api', 5, { status: 500, routed: 'mocked' })],
      undefined,
      UNEXPLAINED,
    ],
    ['the error came after the failure', [HOME, request('/api', 6500, { status: 500 })], undefined, UNEXPLAINED],
    [
      'an earlier page had it',
      [navigation('/old', 0), request('/api', 0, { status: 500 }), HOME],
      undefined,
      UNEXPLAINED,
    ],
    [
      'an API refuses, as it may always do',
      [HOME, request('/api/me', 5, { status: 401 })],
      undefined,
      `locator | GET /api/me answered 401; ${SYMPTOM}`,
    ],
    [
      'the frame that the test looks into fails',
      [HOME, navigation('http://pay.test/card', 5, { from: 'frame', status: 502 })],
      { cause: 'locator', element: "locator('iframe').contentFrame().getByLabel('Card')" },
      "http | frame pay.test/card answered 502; Playwright's words",
    ],
    [
      'a frame that it ignores fails',
      [HOME, navigation('http://ads.test/', 5, { from: 'frame', status: 502 })],
      undefined,
      UNEXPLAINED,
    ],
    [
      'a socket is refused',
      [HOME, request('ws://shop.test/live', 5, { type: 'websocket', status: 502 })],
      undefined,
      `http | socket /live answered 502; ${SYMPTOM}`,
    ],
    [
      "a third party's script holds up the load",
      [HOME, request('http://tags.test/collect.js', 100, { type: 'script', ...UNANSWERED })],
      GOTO,
      'timeout | script tags.test/collect.js was still pending after 5.9 s; the page had not finished loading in 6 s',
    ],
    [
      'an API call hangs',
      [HOME, request('/api/cart', 1000, UNANSWERED)],
      undefined,
      `timeout | GET /api/cart was still pending after 5 s; ${SYMPTOM}`,
    ],
    [
      'a shared worker runs',
      [HOME, request('/sharedworker.js', 9, { type: 'script', ...UNANSWERED })],
      undefined,
      UNEXPLAINED,
    ],
    [
      'an API test throws over its only answer',
      [request('/api', 5, { from: 'test', status: 404 })],
      { cause: 'script' },
      "http | GET /api answered 404; Playwright's words",
    ],
    [
      'a policy forbids a script',
      [HOME, request('/app.js', 5, { type: 'script', ...refused('csp') })],
      undefined,
      `script | script /app.js was blocked by a security policy (csp); ${SYMPTOM}`,
    ],
    ['a long poll waits', [HOME, request('/socket.io/', 1000, UNANSWERED)], undefined, UNEXPLAINED],
    ['an answer is never read', [HOME, request('/api/seen', 1000, { endMs: undefined })], undefined, UNEXPLAINED],
    [
      'the next page does not come',
      [HOME, navigation('/cart', 1000, UNANSWERED)],
      undefined,
      'timeout | the next page, /cart, did not answer in 5 s',
    ],
    [
      'a title is wrong on an error page',
      [navigation('/', 0, { status: 503 })],
      { cause: 'assertion', compared: { expected: '"Shop"', received: '"Sorry"' } },
      'http | the page / answered 503; expected "Shop", received "Sorry"',
    ],
    [
      'an address is awaited on an error page',
      [navigation('/callback', 0, { status: 500 })],
      { cause: 'timeout', waitedMs: 1000 },
      "http | /callback answered 500; Playwright's words",
    ],
    [
      'redirects go round',
      [
        navigation('/', 0, { status: 302, location: 'http://shop.test/' }),
        navigation('/', 5, refused('net::ERR_TOO_MANY_REDIRECTS')),
      ],
      { cause: 'assertion', request: { url: 'http://shop.test/' } },
      'http | the page / redirects in a loop',
    ],
    [
      'a download breaks off',
      [HOME, navigation('/invoice.pdf', 10, { cancelled: true })],
      { cause: 'script', download: true },
      "connection | the download of /invoice.pdf was broken off; Playwright's words",
    ],
    [
      'a crash follows a bad answer',
      [HOME, request('/api', 5, { status: 500 })],
      { cause: 'crash' },
      "crash | GET /api answered 500; Playwright's words",
    ],
  ])('when %s', (_, entries, failure, expected) => {
    expect(said(entries, { failure })).toBe(expected);
  });

  test('the call that kept a test waiting is its symptom, whichever Playwright names', () => {
    const entries = [HOME, call(1000, { element: 'link "Invoice"', endMs: undefined })];
    const timedOut = { status: 'timedOut', failure: { cause: 'timeout', waitedMs: 6000 } } as const;
    expect(said(entries, { ...timedOut, tree: '- heading "Invoices"' })).toBe(
      'locator | the page / answered 200; no link "Invoice" appeared in 5 s',
    );
    expect(said(entries, { ...timedOut, tree: '- link "Invoice"' })).toMatch(
      /still waiting for link "Invoice" after 5 s/,
    );
  });

  test("the answer's body follows the first line, and tests that meet one cause share a key", () => {
    const broken = (id: number) =>
      explain([HOME, request(`/api/orders/${id}`, 5, { status: 500, body: 'No database' })]);
    expect(broken(17).error?.split('\n').slice(1)).toEqual(['The answer began: No database', expect.any(String)]);
    expect(broken(17).culprit).toEqual({ key: 'GET shop.test/api/orders/*', text: 'GET /api/orders/17 answered 500' });
    expect(broken(4).culprit?.key).toBe(broken(17).culprit?.key);
    expect(explain([HOME]).culprit).toBeUndefined();
  });
});

describe('against a baseline', () => {
  type Changes = Record<string, Partial<LoggedRequest>>;
  const certificate = { issuer: 'Good CA', validTo: 1, daysLeft: 9 };
  const USUAL: Changes = {
    '/': { type: 'document', contentType: 'text/html', ip: '192.0.2.1', certificate },
    '/app.js': { type: 'script', contentType: 'text/javascript', version: 'a', bytes: 90_000 },
    '/api/cart': { contentType: 'application/json', bytes: 4000, endMs: 110 },
    '/api/me': { status: 401 },
    '/api/wait': UNANSWERED,
    'http://cdn.test/lib.js': { type: 'script' },
    'http://tags.test/blocked.js': { type: 'script', ...refused() },
  };
  const run = (changes: Changes = {}): Logged[] =>
    Object.keys({ ...USUAL, ...changes }).map((url) => request(url, 10, { ...USUAL[url], ...changes[url] }));
  const baseline = baselineOf(
    ...[1, 2, 3].map(() => goodRun([...run(), thrown('ResizeObserver loop 3')], { steps: { all: 2000 } })),
  );

  test.each<[string, Changes, string]>([
    ['all is as it is in good runs', {}, UNEXPLAINED],
    ['an advert that was never seen fails', { 'http://ads.test/x.js': { type: 'script', status: 500 } }, UNEXPLAINED],
    ['a refusal becomes a failure', { '/api/me': { status: 500 } }, `http | GET /api/me answered 500; ${SYMPTOM}`],
    ['a new refusal', { '/api/cart': { status: 403 } }, `http | GET /api/cart answered 403; ${SYMPTOM}`],
    [
      "a third party's script that used to load does not",
      { 'http://cdn.test/lib.js': refused('net::ERR_NAME_NOT_RESOLVED') },
      `dns | script cdn.test/lib.js could not be resolved (ERR_NAME_NOT_RESOLVED); ${SYMPTOM}`,
    ],
    [
      'that script and our API both fail',
      { 'http://cdn.test/lib.js': { status: 500 }, '/api/cart': { status: 404 } },
      `http | GET /api/cart answered 404; ${SYMPTOM}`,
    ],
    [
      'an API redirects',
      { '/api/cart': { status: 302, location: LOGIN } },
      `http | GET /api/cart now redirects to login.test/sign-in; ${SYMPTOM}`,
    ],
    [
      'a script is a page',
      { '/app.js': { contentType: 'text/html' } },
      `http | script /app.js answered with text/html instead of text/javascript; ${SYMPTOM}`,
    ],
    [
      'an answer is nearly empty',
      { '/api/cart': { bytes: 200 } },
      `locator | GET /api/cart answered with only 200 bytes (usually 4 kB); ${SYMPTOM}`,
    ],
    [
      'an answer comes too late to help',
      { '/api/cart': { endMs: 5010 } },
      `timeout | GET /api/cart took 5 s (usually 0.1 s); ${SYMPTOM}`,
    ],
    [
      'another authority signs the certificate',
      { '/': { certificate: { ...certificate, issuer: 'Firewall' } } },
      `tls | shop.test has a new certificate, from "Firewall" instead of "Good CA"; ${SYMPTOM}`,
    ],
    [
      'the site was deployed anew',
      { '/app.js': { version: 'b' }, '/': { ip: '192.0.2.2' } },
      `${UNEXPLAINED}. Since the last pass, shop.test has moved from 192.0.2.1 to 192.0.2.2, and script /app.js has a new version.`,
    ],
  ])('when %s', (_, changes, expected) => {
    expect(said(run(changes), { baseline })).toBe(expected);
  });

  test('only an error that good runs do not have is named', () => {
    expect(said([...run(), thrown('ResizeObserver loop 41')], { baseline })).toBe(UNEXPLAINED);
    expect(said([...run(), thrown('cart is undefined')], { baseline })).toBe(
      `script | the page threw "cart is undefined"; ${SYMPTOM}`,
    );
  });

  test('an answer that is right before a login is wrong after it', () => {
    const toLogin = navigation('/', 0, { status: 302, location: 'http://shop.test/login' });
    const loggedOut = [toLogin, navigation('/login', 1), request('/api/me', 2, { status: 401 })];
    const inGoodRuns = { baseline: baselineOf(goodRun([...loggedOut, HOME, request('/api/me', 4)])) };
    expect(explain(loggedOut, inGoodRuns).changed).toBeUndefined();
    expect(explain([...loggedOut, toLogin, navigation('/login', 4)], inGoodRuns).changed).toBe(
      'the page / now redirects to /login',
    );
    expect(explain([...loggedOut, HOME, loggedOut[2]], inGoodRuns).changed).toBe('GET /api/me answered 401');
  });

  test('an address that differs between good runs is no change', () => {
    const at = (last: number) => run({ '/': { ip: `192.0.2.${last}` } });
    expect(said(at(9), { baseline: baselineOf(goodRun(at(1)), goodRun(at(2))) })).not.toContain('moved');
  });

  test('a new commit of the test is context', () => {
    const before = baseline && { ...baseline, commit: 'a'.repeat(40) };
    const { line, changed, culprit } = explain(run(), {
      baseline: before,
      edition: { fingerprint: 'new', commit: 'b'.repeat(40) },
    });
    expect(line).toMatch(/Since the last pass, the test is at commit b+ instead of a+\.$/);
    expect([changed, culprit]).toEqual([expect.stringMatching(/^the test is at/), undefined]);
  });

  test('context follows a sentence of Playwright after one full stop', () => {
    const circumstances = { baseline, edition: { fingerprint: 'new' }, message: 'Test timeout of 500ms exceeded.' };
    expect(explain(run(), { ...circumstances, failure: { cause: 'timeout' } }).line).toMatch(
      /exceeded\. Since the last/,
    );
  });

  test('no cause is ever found in requests that are just as they were in the good runs', () => {
    const anyRequest = fc.record({
      url: fc.constantFrom('/a', '/b/1', '/b/2', '/c.js', 'http://cdn.test/d', 'http://api.shop.test/e'),
      type: fc.constantFrom('fetch', 'script', 'stylesheet', 'image', 'websocket'),
      end: fc.constantFrom<Partial<LoggedRequest>>({}, { status: 404 }, { status: 500 }, UNANSWERED, refused(), {
        status: 302,
        location: LOGIN,
      }),
    });
    holds(
      fc.property(fc.array(anyRequest, { maxLength: 12 }), fc.integer({ min: 1, max: 7 }), (requests, runs) => {
        const entries = [HOME, ...requests.map(({ url, type, end }) => request(url, 10, { type, ...end }))];
        const same = baselineOf(...Array(runs).fill(goodRun(entries, { steps: { all: 2000 } })));
        expect(said(entries, { baseline: same })).toBe(UNEXPLAINED);
      }),
    );
  });
});
