import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanLine, cleanUrl } from '../../../docker/protocol/addresses.ts';
import { holds } from '../../support/property.ts';

test.each([
  ['/a.png?token=1#top', '/a.png'],
  ['/pay;jsessionid=9/done', '/pay/done'],
  ['/app?x=1#/orders/12?token=1', '/app#/orders/12'],
  ['/#access_token=1', '/'],
  ['/(S(mzqwlkabcdefghijklmnopqr))/Basket.aspx', '/:id/Basket.aspx'],
  ['/reset/0b1f3c52-9a77-4c1e-8d20-5f6a7b8c9d0e', '/reset/:id'],
  ['/s/9f86d081884c7d659a2feaa0/cart', '/s/:id/cart'],
  ['/magic/xK-fPq_zLmW3aB-cDe9fGh', '/magic/:id'],
  ['/caf%C3%A9/%E6%B3%A8%E6%96%87/a%2Fb/%E2%80%AE', '/café/注文/a%2Fb/%E2%80%AE'],
])('%s is logged as %s', (path, clean) =>
  expect(cleanUrl(`https://ann:p@ss@shop.test${path}`)).toBe(`https://shop.test${clean}`),
);

test.each([
  '/orders/1042',
  '/p/phone-15-pro-max-256gb-natural-titanium',
  '/MyAccount/OrderHistoryAndInvoices2024.aspx',
  '/assets/index-4f9a1c7be02d85a36c1b.js',
])('%s stays as it is', (path) => expect(cleanUrl(`http://shop.test${path}`)).toBe(`http://shop.test${path}`));

test.each([
  ['500 POST https://ann:p@ss@shop.test/pay;jsessionid=9', '500 POST https://shop.test/pay'],
  ['No reply from wss://shop.test?key=1 or /api#access_token=2', 'No reply from wss://shop.test or /api'],
  ['Cannot load cart.json?sid=3', 'Cannot load cart.json'],
  ['At https://d1a2b3c4d5e6f7g8h.cdn.test/9f86d081884c7d659a2f/a', 'At https://d1a2b3c4d5e6f7g8h.cdn.test/:id/a'],
  ['Is #total missing? Yes; it is', 'Is #total missing? Yes; it is'],
  ['\nError: no stock\n    at https://shop.test/app.js?v=1', 'Error: no stock'],
])('the line %j is logged as %j', (text, line) => expect(cleanLine(text)).toBe(line));

test('nothing of an address is left but its host and path', () => {
  const part = fc.stringMatching(/^[a-z=&?#;:@.-]{0,12}$/);
  holds(
    fc.property(fc.webPath(), fc.constantFrom('?', '#'), part, part, (path, mark, before, after) => {
      const url = `https://ann:SECRET@shop.test${path}${mark}${before}SECRET${after}`;
      expect(cleanUrl(url) + cleanLine(`at ${url} now`)).not.toContain('SECRET');
    }),
  );
});
