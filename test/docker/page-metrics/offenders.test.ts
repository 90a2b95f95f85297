import fc from 'fast-check';
import { expect, test } from 'vitest';
import { offender, Tally } from '../../../docker/page-metrics/offenders.ts';
import { holds } from '../../support/property.ts';

test.each([
  ['404 GET https://shop.test/a.png?token=1#top', '404 GET https://shop.test/a.png'],
  ['500 POST https://ann:p@ss@shop.test/pay;jsessionid=9', '500 POST https://shop.test/pay'],
  ['No reply from wss://shop.test?key=1 or /api#access_token=2', 'No reply from wss://shop.test or /api'],
  ['Cannot load cart.json?sid=3', 'Cannot load cart.json'],
  ['Is #total missing? Yes; it is', 'Is #total missing? Yes; it is'],
  ['\nError: no stock\n    at https://shop.test/app.js?v=1', 'Error: no stock'],
])('%j is shown as %j', (text, shown) => {
  expect(offender(text)).toBe(shown);
});

test('nothing of an address is left but its host and path', () => {
  const part = fc.stringMatching(/^[a-z=&/?#;:@.-]{0,12}$/);
  holds(
    fc.property(fc.webPath(), fc.constantFrom('?', '#'), part, part, (path, mark, before, after) => {
      expect(offender(`at https://ann:SECRET@shop.test${path}${mark}${before}SECRET${after} now`)).not.toContain(
        'SECRET',
      );
    }),
  );
});

test('a tally counts all, and keeps the first five different ones', () => {
  const tally = new Tally();
  for (const text of ['/a?1', '/a?2', '/b', '/c', '/d', '/e', '/f']) tally.add(text);
  expect(tally.reading()).toEqual({ value: 7, offenders: ['/a', '/b', '/c', '/d', '/e'] });
});
