import { expect, test } from 'vitest';
import { harOf, requestsByStep } from '../../../plugin/view/browser/model/requests.ts';
import type { Run } from '../../../plugin/view/browser/model/run.ts';
import { FAILED_LOG } from '../../support/kept-log.ts';

const phases: Run['phases'] = [
  { name: 'open', start: 50, ms: 20 },
  { name: 'login', start: 110, ms: 9000, status: 'failed' },
  { name: 'pay', status: 'unreached' },
];
const run: Run = { at: Date.UTC(2027, 0, 1, 0, 0, 10), verdict: 'failed', ms: 10_000, phases };

test('each request is under the step that it began in or after, with what was wrong with it', () => {
  const groups = requestsByStep(run, FAILED_LOG).map(({ name, requests }) => [
    name,
    requests.map(({ trouble }) => trouble ?? 'fine'),
  ]);
  expect(groups).toEqual([
    ['Before the first step', ['fine']],
    ['open', ['fine']],
    ['login', ['failed', 'pending', 'fine']],
  ]);
});

test('a pass has no pending request, and one with no steps has one group', () => {
  const requests = FAILED_LOG.requests
    .slice(3, 4)
    .map((request) => ({ ...request, endMs: undefined, failure: undefined }));
  expect(requestsByStep({ ...run, phases: [] }, { ...FAILED_LOG, requests, failure: undefined })).toMatchObject([
    { name: 'Whole test', requests: [{ trouble: undefined, untilMs: 10_000 }] },
  ]);
});

test("a HAR entry's stages add up to its time, with TLS inside connecting", () => {
  const { log } = JSON.parse(JSON.stringify(harOf(run, FAILED_LOG)));
  expect(log.pages[2]).toMatchObject({ id: 'step-2', title: 'login' });
  expect(log.entries[2]).toMatchObject({
    pageref: 'step-2',
    startedDateTime: '2027-01-01T00:00:00.200Z',
    time: 1010,
    request: { method: 'POST', url: 'https://shop.test/api/login' },
    response: { status: 500, content: { text: '<b>Database</b> is down' } },
    timings: { dns: 5, connect: 30, ssl: 20, send: 0, wait: 965, receive: 10 },
    _traceId: 't-9',
  });
});
