import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LogWriter } from '../../../docker/recorder/log-writer.ts';
import { pageReportOf } from '../../../runner/log/page-metrics.ts';
import { readLog } from '../../../runner/log/read-log.ts';
import { holds } from '../../support/property.ts';

const LIMITS = { requests: 10, navigations: 10, calls: 10, errors: 10, dialogs: 10, vitals: 10 };

function recorder() {
  const clock = { ms: 0 };
  const writer = new LogWriter(() => clock.ms, LIMITS);
  writer.log.browser = 'chromium';
  const frames = [];
  const send = () => frames.push(JSON.parse(JSON.stringify(writer.takeChanges() ?? null)));
  const ask = (url: string) =>
    writer.add('requests', { from: 'page', type: 'fetch', method: 'GET', url, startMs: clock.ms });
  const answer = (url: string, status: number, bytes = 1) => {
    const entry = ask(url);
    writer.amend('requests', entry, { status, endMs: clock.ms });
    writer.amend('requests', entry, { bytes });
  };
  const log = () => {
    send();
    return readLog(frames, { status: 'passed', bodyEndMs: 0 });
  };
  return { clock, writer, send, ask, answer, log };
}

test('a full log still takes a new error, what hangs, and the latest', () => {
  const { clock, writer, ask, answer, log } = recorder();
  for (let count = 0; count < 500; count++) answer('/poll', count < 100 ? 200 : 404);
  ask('/hangs');
  answer('/orders', 500);
  answer('/passed-over', 200);
  answer('/latest', 200);
  clock.ms = 2000;
  writer.sample();
  const urls = log().requests.map(({ url }) => url);
  expect(urls.filter((url) => url !== '/poll')).toEqual(['/hangs', '/orders', '/latest']);
  expect(urls.length).toBeLessThan(20);
});

test('a flood of one error leaves room for another', () => {
  const { writer, log } = recorder();
  for (const text of [...Array(5000).fill('again'), 'the cause'])
    writer.add('errors', { kind: 'console', text, atMs: 0 });
  expect(pageReportOf(log()).consoleErrors).toEqual({ value: 5001, offenders: ['again', 'the cause'] });
  expect(log().errors.length).toBeLessThan(20);
});

test('the counts are exact however much is left out, and the log stays within its bounds', () => {
  const answers = fc.array(fc.tuple(fc.nat(40), fc.constantFrom(200, 404, 500), fc.nat(999), fc.nat(9)), {
    minLength: 1,
    maxLength: 200,
    size: 'max',
  });
  holds(
    fc.property(answers, (all) => {
      const { writer, send, answer, log } = recorder();
      for (const [path, status, bytes, chance] of all) {
        answer(`/${path}`, status, bytes);
        if (chance === 0) writer.sample();
        if (chance < 3) send();
      }
      expect(pageReportOf(log())).toMatchObject({
        requests: { value: all.length },
        failedRequests: { value: all.filter(([, status]) => status > 200).length },
        transferredBytes: { value: all.reduce((sum, [, , bytes]) => sum + bytes, 0) },
      });
      const samples = all.filter(([, , , chance]) => chance === 0).length;
      expect(log().requests.length).toBeLessThanOrEqual(2 * LIMITS.requests + 2 * samples);
    }),
  );
});
