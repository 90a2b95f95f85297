import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { call, events, logOf, navigation, request, shown } from '../../support/event-log.ts';
import { attempt, FINISHED, failing, harvested, plan } from '../../support/frames.ts';
import { holds } from '../../support/property.ts';

const outcome = (frames, options?) =>
  harvested([plan(['t']), attempt('t', failing('No')), frames, FINISHED], options).tests[0];

test('a later entry replaces the one with its id, and every text of the site is masked', () => {
  const { log, page } = outcome(
    [
      events('t', [request('/hunter2', 5, { status: undefined }), call(1)]),
      events('t', [request('/hunter2', 5, { status: 500, body: '\u001b[31mbad\nhunter2' })], { errorsAtMs: [7] }),
    ],
    { redactor: new Redactor(['hunter2']) },
  );
  expect(log.requests).toMatchObject([{ url: 'http://shop.test/***', status: 500, body: 'bad ***' }]);
  expect(log.failure).toEqual({ atMs: 7, page: 0 });
  expect(page.failedRequests.offenders).toEqual(['500 GET http://shop.test/***']);
});

test('events that a test has forged cost only themselves', () => {
  const real = logOf([
    navigation('/', 1, { timing: { dns: 1 }, certificate: { validTo: 1, daysLeft: 1 } }),
    shown('/', 2),
    call(3),
  ]);
  const paths = (value) =>
    (value && typeof value === 'object' ? Object.keys(value) : []).flatMap((key) => [
      [key],
      ...paths(value[key]).map((rest) => [key, ...rest]),
    ]);
  holds(
    fc.property(fc.constantFrom(...paths({ changes: real })), fc.jsonValue(), (path, forged) => {
      const frame = { type: 'events', id: 't', changes: structuredClone(real) };
      path.slice(0, -1).reduce((inner, key) => inner[key], frame)[path.at(-1)] = forged;
      const { verdict, page = {} } = outcome([frame]);
      expect(verdict).toBe('failed');
      for (const reading of Object.values(page)) expect(reading.value).toSatisfy(Number.isFinite);
    }),
  );
});
