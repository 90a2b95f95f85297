import fc from 'fast-check';
import { expect, test } from 'vitest';
import { elementsOf } from '../../../runner/diagnosis/outline.ts';
import { baselineOf, explain, goodRun, NO_BUY } from '../../support/diagnosis.ts';
import { call, type Logged, navigation, request, shown } from '../../support/event-log.ts';
import { anyText, holds } from '../../support/property.ts';

const SHOP = `- navigation:
  - link "Home":
    - /url: /
  - link "Cart (2)"
- main:
  - heading "Lamps" [level=1]
  - paragraph: A lamp for the desk
  - textbox "Quantity": "3"
  - button "Save for later"
  - button "Buy"
- contentinfo: Drawn in 12 ms`;

const VISIT = [navigation('/', 0), shown('/', 0)];
const passOn = (tree: string, more: Logged[] = []) =>
  goodRun([...VISIT, call(5, { element: 'button "Buy"' }), ...more], { trees: { '/': tree } });
const baseline = baselineOf(passOn(SHOP));
const WITHOUT_BUY = SHOP.replace('  - button "Buy"\n', '');

test.each<[string, string, string | undefined]>([
  [
    'only numbers and typed text differ',
    WITHOUT_BUY.replace('(2)', '(5)').replace('"3"', 'six').replace('12', '9'),
    undefined,
  ],
  ['the button is renamed', SHOP.replace('"Buy"', '"Order"'), 'button "Buy" is now "Order"'],
  [
    'its neighbour is renamed too',
    SHOP.replace('"Buy"', '"Order"').replace('Save for', 'Keep for'),
    'button "Buy" is now "Order"',
  ],
  ['two buttons become one', WITHOUT_BUY.replace('Save for later', 'Order'), undefined],
  ['another button comes elsewhere', WITHOUT_BUY.replace('- main:', '- button "Order"\n- main:'), undefined],
  [
    'an alert comes',
    `${WITHOUT_BUY}\n- alert:\n  - strong: Sorry\n  - text: Sold out\n  - button "Close"`,
    'the page says "Sorry Sold out"',
  ],
  ['a dialog comes', `${WITHOUT_BUY}\n- dialog "New terms":\n  - button "Accept"`, 'a dialog says "New terms"'],
  [
    'a sentence is put in',
    WITHOUT_BUY.replace('- main:', '- paragraph: The shop is closed\n- main:'),
    'the page now says "The shop is closed"',
  ],
  [
    'the heading changes',
    WITHOUT_BUY.replace('"Lamps"', '"Not found"'),
    'the page now says "Not found" in place of "Lamps"',
  ],
  [
    'another page is served',
    '- heading "Back soon"\n- button "Retry"',
    'the page now says "Back soon" in place of "Lamps"',
  ],
  ['a bare text is served', '- text: Forbidden', 'the page now says "Forbidden"'],
  ['nothing is drawn', '', 'the page is blank'],
])('when %s', (_, tree, changed) => {
  expect(explain(VISIT, { baseline, tree }).changed).toBe(changed);
});

test('a rename comes with a locator and its line, and leaves the cause as it is', () => {
  const { error, suggestion, cause } = explain(VISIT, { baseline, tree: SHOP.replace('"Buy"', `"Let's go"`) });
  expect(error?.split('\n').slice(0, 2)).toEqual([
    `button "Buy" is now "Let's go"; no button "Buy" appeared in 5 s (a.spec.ts, line 7)`,
    String.raw`If the new name is right, use getByRole('button', { name: 'Let\'s go' }).`,
  ]);
  expect(suggestion).toEqual({ locator: expect.stringContaining('s go'), file: 'a.spec.ts', line: 7 });
  expect(cause).toBe('locator');
});

test('the last part of a longer locator is followed too', () => {
  const failure = { ...NO_BUY, element: "getByRole('main').getByRole('button', { name: 'buy' }).first()" };
  const tree = SHOP.replace('"Buy"', '"Order"');
  expect(explain(VISIT, { baseline, tree, failure }).changed).toBe('button "Buy" is now "Order"');
});

test('a button that failed to change its label has not been renamed', () => {
  const clicked = [...VISIT, call(5, { element: 'button "Choose"' })];
  expect(explain(clicked, { baseline, tree: SHOP.replace('"Buy"', '"Choose"') }).changed).toBeUndefined();
});

test('a heading that differs between good runs is noise', () => {
  const rotating = baselineOf(passOn(SHOP), passOn(SHOP.replace('Lamps', 'Chairs')));
  expect(explain(VISIT, { baseline: rotating, tree: WITHOUT_BUY.replace('Lamps', 'Tables') }).changed).toBeUndefined();
});

test("a page that no good run saw is quoted, and one that was only not pictured isn't", () => {
  const tree = '- link "Home"\n- heading "Change your password"';
  expect(explain(VISIT, { baseline, tree, path: '/expired' }).changed).toBe(
    'the page /expired now says "Change your password"',
  );
  const unpictured = baselineOf(passOn(SHOP, [shown('/expired', 9)]));
  expect(explain(VISIT, { baseline: unpictured, tree, path: '/expired' }).changed).toBeUndefined();
});

test('a page that was never pictured is quoted once it has lost most of its size', () => {
  const sized = (bytes: number) => [navigation('/', 0, { bytes }), shown('/', 0)];
  const circumstances = { baseline: baselineOf(goodRun(sized(50_000))), tree: '- heading "Welcome"' };
  expect(explain(sized(45_000), circumstances).changed).toBeUndefined();
  expect(explain(sized(9000), circumstances).changed).toBe('the page / now says "Welcome"');
});

test('a page that was pictured while it loaded is no guide, and leaves an earlier outline in place', () => {
  const early = { ...passOn(SHOP), pages: [{ url: 'http://shop.test/', tree: '- heading "Wait"', isLoading: true }] };
  expect(explain(VISIT, { baseline: baselineOf(early), tree: WITHOUT_BUY }).changed).toBeUndefined();
  const tree = SHOP.replace('"Buy"', '"Order"');
  expect(explain(VISIT, { baseline: baselineOf(passOn(SHOP), early), tree }).changed).toMatch(/is now "Order"/);
});

test('what broke comes before what the page says of it', () => {
  const { line, cause } = explain([...VISIT, request('/api/stock', 9, { status: 500 })], {
    tree: '- alert: Try later',
  });
  expect(line).toBe('GET /api/stock answered 500; the page says "Try later"; no button "Buy" appeared in 5 s');
  expect(cause).toBe('http');
});

test("a browser's dialog is quoted unless good runs have it too", () => {
  const dialog: Logged = ['dialogs', { type: 'alert', message: 'Database is read-only', atMs: 9, page: 0 }];
  expect(explain([...VISIT, dialog]).changed).toBe('a dialog said "Database is read-only"');
  expect(explain([...VISIT, dialog], { baseline: baselineOf(passOn(SHOP, [dialog])) }).changed).toBeUndefined();
});

test("a baseline holds no text of the page but its headings and the test's own elements", () => {
  expect(JSON.stringify(baseline)).not.toMatch(/desk|Quantity|later/);
});

test("a tree's quoting is undone", () => {
  const tree = `- 'heading "It''s #7: \\"late\\"" [level=1]'\n- text: "Total: 5"\n- list:\n  - /url: /a`;
  expect(elementsOf(tree).map(({ name }) => name)).toEqual([`It's #7: "late"`, 'Total: 5']);
});

test('whatever a page says, the headline stays one line that ends in the symptom', () => {
  holds(
    fc.property(anyText, fc.constantFrom('- alert: ', '- heading ', '- button ', ''), (text, start) => {
      const tree = `${WITHOUT_BUY}\n${start}${JSON.stringify(text)}\n${text}`;
      expect(explain(VISIT, { baseline, tree, failure: NO_BUY }).line).toMatch(/; no button "Buy" appeared in 5 s$/);
    }),
  );
});
