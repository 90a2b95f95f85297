import { expect, test } from 'vitest';
import { expectsUnset, interpolates, isBareStatement } from '../../../docker/playwright/test-source.ts';

/** `^` stands before the matcher's name. */
test.each([
  ['await page.goto(url);\n  expect(page.locator("#a")).^toBeVisible();', true],
  ['await page.goto(url)\r\n  expect.soft(a).not.^toBeVisible()', true],
  ["const a = b // don't (\n  expect(page.getByText(':)'))\n    .^toBeVisible()", true],
  ['if (shown) expect(a).^toBeVisible();', true],
  ['go();\n  await expect(a).^toBeVisible();', false],
  ['go();\n  await\n    expect(a).^toBeVisible();', false],
  ['go();\n  return expect(a).^toBeVisible();', false],
  ['go();\n  void expect(a).^toBeVisible();', false],
  ['go();\n  const later =\n    expect(a).^toBeVisible();', false],
  ['await Promise.all([\n  expect(a).toBeVisible(),\n  expect(b).^toBeVisible(),', false],
  ['go(); rows.map((row) =>\n  expect(row).^toBeVisible()', false],
  ['go(); await expect(async () => {\n  expect(a).toBe(1);\n}).^toPass();', false],
])('%j is a bare statement: %s', (marked, expected) => {
  const lines = marked.slice(0, marked.indexOf('^')).split('\n');
  expect(isBareStatement(marked.replace('^', ''), lines.length, String(lines.at(-1)).length + 1)).toBe(expected);
});

test.each([
  ['fill(`${process.env.PIN}`)', { optional: false, inText: true }],
  ["'Bearer ' + process.env['PIN']", { optional: false, inText: true }],
  ['fill(process.env.PIN!.trim())', { optional: false, inText: false }],
  ['process.env.PIN?.trim()', { optional: false, inText: false }],
  ['const PIN = process.env.PIN;', { optional: false, inText: false }],
  ["process.env.PIN ?? '0000'", { optional: true, inText: false }],
  ["const { PIN = '0000' } = process.env;", { optional: true, inText: false }],
  ['forbidOnly: !!process.env.PIN,', { optional: true, inText: false }],
  ['if (process.env.PIN) log(`${process.env.PIN}`);', { optional: true, inText: true }],
])('how %s reads its variable', (source, expected) => {
  expect({ optional: expectsUnset(source, 'PIN'), inText: interpolates(source, 'PIN') }).toEqual(expected);
});
