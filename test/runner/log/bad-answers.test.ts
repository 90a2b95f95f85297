import { expect, test } from 'vitest';
import { call, events, navigation, request, UNANSWERED } from '../../support/event-log.ts';
import { attempt, FINISHED, failing, harvested, plan, verdicts } from '../../support/frames.ts';

const REFUSED = { ...UNANSWERED, failure: 'net::ERR_CONNECTION_REFUSED', endMs: 20 };

/** A new test hands Playwright a null, on a page that loaded well after whatever else happened. */
function verdictAfter(asked: ReturnType<typeof request>): string {
  const log = events('t', [asked, navigation('/', 100), call(200)], { errorsAtMs: [300] });
  const failed = attempt('t', failing('Error: page.fill: value: expected string, got null'));
  return verdicts(harvested([plan(['t']), { type: 'hook', hook: 'requests', held: true }, failed, log, FINISHED])).t;
}

test.each([
  ["the test's own request", request('/token', 10, { from: 'test', page: undefined, status: 500 })],
  ["a page's script", request('/token', 10, { status: 503 })],
  ['a frame', navigation('http://pay.test/card', 10, { from: 'frame', status: 502 })],
  ['a socket', request('ws://shop.test/live', 10, { type: 'websocket', status: 502 })],
  ['a service worker', request('/token', 10, { from: 'worker', page: undefined, status: 500 })],
  ['another page', navigation('/login', 10, { page: 1, status: 500 })],
  ['a script that the site refused', request('http://shop.test:81/token', 10, REFUSED)],
])('a bad answer to %s makes a rejected argument the failure of the site', (_, asked) => {
  expect(verdictAfter(asked)).toBe('failed');
});

test.each([
  ['a good answer', request('/token', 10)],
  ['a missing icon', request('/favicon.ico', 10, { type: 'other', status: 404 })],
  ['an answer that the test made up', request('/token', 10, { status: 500, routed: 'mocked' })],
  ['a tracker that cannot be reached', request('http://tags.test/collect', 10, REFUSED)],
  ['an answer after the failure', request('/log-out', 400, { status: 500 })],
])('%s does not', (_, asked) => expect(verdictAfter(asked)).toBe('unmeasured'));
