import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Draft } from '../../../../plugin/view/browser/editor/api.ts';
import { mistakesIn, withLocator } from '../../../../plugin/view/browser/editor/code/syntax.ts';
import { differences, rebased } from '../../../../plugin/view/browser/editor/drafts.ts';
import { firstTest, lookingTest, webAddress } from '../../../../plugin/view/browser/editor/first-test.ts';
import { taskForm } from '../../../../plugin/wizard/task-form.ts';
import { holds } from '../../../support/property.ts';

test('a syntax error is found at its place, and TypeScript is none', () => {
  expect(mistakesIn('import type { Page } from "x";\nconst a = <T,>(b: T) => b satisfies T;\nawait a(1);')).toEqual([]);
  expect(mistakesIn("const a = 1;\nconst b = 'open")).toEqual([{ at: 23, message: 'Unterminated string constant.' }]);
  expect(mistakesIn('let a; let a;')).toMatchObject([{ at: 11 }]);
});

describe('a suggested locator', () => {
  const NEW = "getByRole('button', { name: 'Pay' })";
  const inTest = (body: string) => `test('t', async ({ page }) => {\n${body}\n});`;

  test.each([
    ["await page.getByText('Buy (now)').click();", 2, `await page.${NEW}.click();`],
    [
      "await expect(page.locator('#cart').getByText('Buy').first()).toBeVisible();",
      2,
      `await expect(page.${NEW}).toBeVisible();`,
    ],
    ["await page\n  .getByText('Buy')\n  .click();", 4, `await page.${NEW}\n  .click();`],
    [
      "const buy = page.locator('a', { has: page.getByText('Buy') });\nawait buy.click();",
      3,
      `const buy = page.${NEW};\nawait buy.click();`,
    ],
    ["await page.frameLocator('#f').getByText('Buy').click();", 2, `await page.frameLocator('#f').${NEW}.click();`],
  ])('replaces the one in %j', (before, line, after) => {
    expect(withLocator(inTest(before), line, NEW)).toBe(inTest(after));
  });

  test.each(["await page.getByText('a').dragTo(page.getByText('b'));", "await page.click('#buy');", 'await (;'])(
    'is not forced on %j',
    (body) => expect(withLocator(inTest(body), 2, NEW)).toBeUndefined(),
  );
});

describe('a first test', () => {
  test.each([
    [' shop.example.com ', 'https://shop.example.com/'],
    ['intranet:8080/a?b=1&copy=2', 'https://intranet:8080/a?b=1&copy=2'],
    ['HTTP://10.0.0.1', 'http://10.0.0.1/'],
    ['file:///etc/passwd', undefined],
    ['javascript:alert(1)', undefined],
    ['my shop', undefined],
    ['', undefined],
  ])('takes %j for %s', (typed, href) => expect(webAddress(typed)?.href).toBe(href));

  test("keeps a site's text as text", () =>
    holds(
      fc.property(fc.string({ unit: fc.constantFrom(...`'"\\\n\`\${}a\u2028`), minLength: 1 }), (text) => {
        const url = new URL(`https://shop.test/?q=${text}`);
        const code = firstTest(url, { title: text, landmark: { role: 'heading', name: text } });
        expect(mistakesIn(code + lookingTest(url).replace(/^import.*/, ''))).toEqual([]);
        expect(new Function(`return ${/toHaveTitle\((.*?)\);\n/s.exec(code)?.[1]}`)()).toBe(text);
      }),
    ));
});

describe('two drafts of one task', () => {
  const alert = { to: '', after: 1 };
  const base: Draft = {
    name: 'a',
    groupId: 1,
    interval: 60,
    serverId: 1,
    alert,
    values: { _retries_: '0', _shards_: '1' },
  };
  const mine = { ...base, name: 'mine', values: { _retries_: '2', _shards_: '1' } };
  const theirs = { ...base, name: 'theirs', interval: 300, values: { _retries_: '0', _shards_: '4' } };

  test('are joined, with what only the other changed', () => {
    expect(rebased(mine, base, theirs)).toEqual({ ...mine, interval: 300, values: { _retries_: '2', _shards_: '4' } });
  });

  test('are compared by label', () => {
    expect(differences(base, mine, taskForm({ stored: {} }).fields)).toEqual([
      'Name: "a" there, "mine" in the draft',
      'Retries: "0" there, "2" in the draft',
    ]);
  });
});
