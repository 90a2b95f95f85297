import type { LoggedRequest } from '../../docker/protocol/events.ts';
import type { KeptLog } from '../../plugin/view/formats/run-details.ts';

const SHOP = 'https://shop.test';

const REQUESTS: Partial<LoggedRequest>[] = [
  { url: `${SHOP}/`, type: 'document', startMs: 10, answeredMs: 60, endMs: 80, status: 200, bytes: 5200 },
  { url: `${SHOP}/app.js`, type: 'script', startMs: 85, answeredMs: 95, endMs: 105, status: 200 },
  {
    ...{ url: `${SHOP}/api/login`, method: 'POST', startMs: 200, answeredMs: 1200, endMs: 1210, status: 500 },
    ...{ timing: { dns: 5, connect: 10, tls: 20 }, body: '<b>Database</b> is down', requestId: 'r-7', traceId: 't-9' },
  },
  // Closing the page ended it, after the test had failed.
  { url: 'https://tags.test/collect.js', type: 'script', startMs: 300, endMs: 9300, failure: 'net::ERR_ABORTED' },
  { url: `${SHOP}/ads.js`, type: 'script', startMs: 400, endMs: 401, failure: 'net::ERR_FAILED', routed: 'aborted' },
];

/** The log of the run that `failed` in view.ts makes up: `open` passes, and `login` fails after 9 s. */
export const FAILED_LOG: KeptLog = {
  requests: REQUESTS.map(
    (request, id) => ({ id, from: 'page', type: 'fetch', method: 'GET', ...request }) as LoggedRequest,
  ),
  errors: [5, 6].map((id) => ({ id, kind: 'uncaught', text: 'Uncaught TypeError: user is null', atMs: 1300 })),
  dialogs: [],
  omitted: { requests: 0, failedRequests: 0, bytes: 0, errors: 0 },
  failure: { atMs: 9110 },
};
