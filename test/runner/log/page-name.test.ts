import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type KnownPage, learnNames, pageName } from '../../../runner/log/page-name.ts';
import { anyText, holds } from '../../support/property.ts';

const nameOf = (path: string) => pageName(`https://user:secret@shop.test${path}`);

test.each([
  ['', '/'],
  ['/cart/?session=abc#total', '/cart'],
  ['/orders/1042/items/7', '/orders/:id/items/:id'],
  ['/orders/ORD-7/pay', '/orders/:id/pay'],
  ['/p/blue-shirt-991.html', '/p/:id'],
  ['/news/2026/Jan/05/latest', '/news/:id/:id/:id/latest'],
  ['/users/ann%40shop.test', '/users/:id'],
  ['/login.do;jsessionid=AB12', '/login.do'],
  ['/booking/QXZKPL', '/booking/:id'],
  ['/s/xKfPqzLm', '/s/:id'],
  ['/#/orders/12?tab=1', '/#/orders/:id'],
  ['/app/#!/cart', '/app#/cart'],
  ['/app#/', '/app'],
  ['/caf%C3%A9/100%', '/café/:id'],
])('%s is %s', (path, name) => expect(nameOf(path)).toBe(name));

test.each([
  '/v2/oauth2/authorize',
  '/checkout/step-2',
  '/MyAccount/orderHistory/Default.aspx',
  '/FAQ/may',
  '/kasse-schritt3.html',
  '/WARENKORB',
  '/rechtsschutzversicherung/kraftfahrzeughaftpflichtversicherung',
  '/оформление/шаг2',
  '/注文/確認1',
  '/bezwzględny/szczegóły',
  '/forgot-password/terms-and-conditions',
  '/auth/realms/master/protocol/openid-connect/2fa',
])('%s is its own name', (path) => expect(nameOf(path)).toBe(path));

test.each(['about:blank', 'chrome-error://chromewebdata/', 'data:text/html,a', ''])('%j is no page', (url) =>
  expect(pageName(url)).toBeUndefined(),
);

test('no id, date or query changes a name', () => {
  const date = fc.date({ noInvalidDate: true }).map((at) => at.toISOString());
  const id = fc.oneof(fc.nat(), fc.uuid(), fc.ulid(), date, fc.stringMatching(/^[0-9a-f]{8,40}$/));
  holds(
    fc.property(
      id,
      anyText,
      (it, query) => nameOf(`/orders/${it}/pay?${query.replaceAll('#', '')}`) === '/orders/:id/pay',
    ),
  );
});

/** The phases of each run. One that ends in `!` failed. */
function phasesOver(runs: string[], before: KnownPage[] = []): string[] {
  let known = before;
  return runs.map((run) => {
    const names = run.replace('!', '').split(' ');
    const learnt = learnNames(names, known, !run.endsWith('!'));
    known = learnt.known;
    return names.map((name) => learnt.phases.get(name)).join(' ');
  });
}

test('the part of a path that keeps changing becomes :id, and its neighbours keep their names', () => {
  const runs = ['hat', 'cap', 'mug', 'pen', 'hat'].map((name) => `/ /shop/${name}/buy /cart`);
  expect(phasesOver(runs)).toEqual([...runs.slice(0, 2), ...Array(3).fill('/ /shop/:id/buy /cart')]);
});

test('the pages of an outage become one, and the healthy page keeps its name', () => {
  expect(phasesOver(['/home', '/oops!', '/sorry!', '/alas!', '/woe!', '/home', '/welcome'])).toEqual([
    '/home',
    '/oops',
    '/sorry',
    '/:id',
    '/:id',
    '/home',
    '/welcome',
  ]);
});

test('two variants of a page, and a test that was rewritten, keep their pages apart', () => {
  const runs = ['/a /b /c', '/a /x /c', '/a /b /c', '/a /x /c', '/d /b /e /f'];
  expect(phasesOver(runs)).toEqual(runs);
});

test('a phase that has :id keeps it, unless it has been hiding several pages', () => {
  const known = (name: string): KnownPage[] => [{ name, place: 0, seen: 'last pass' }];
  expect(phasesOver(['/p/model-3 /cart'], known('/p/:id'))).toEqual(['/p/:id /cart']);
  expect(phasesOver(['/START /SEARCH', '/START!'], known('/:id'))).toEqual(['/START /SEARCH', '/START']);
});

test('whatever the paths, the names stay few', () => {
  const word = fc.stringMatching(/^[a-z]{4,8}$/);
  const run = fc.tuple(word, word, fc.constantFrom('', '!')).map(([a, b, end]) => `/ /${a} /p/${b}${end}`);
  holds(
    fc.property(fc.array(run, { minLength: 40, maxLength: 60 }), (runs) => {
      expect(new Set(phasesOver(runs).join(' ').split(' ')).size).toBeLessThanOrEqual(11);
    }),
  );
});
