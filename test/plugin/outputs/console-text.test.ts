import { Script } from 'node:vm';
import { decodeHTML } from 'entities';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { descriptionText, nameText, valueText } from '../../../plugin/outputs/console-text.ts';
import { holds } from '../../support/property.ts';

const PIECES = [
  '<',
  '>',
  '&',
  '#',
  ';',
  '60',
  'lt',
  'amp',
  'quot',
  'img',
  '/',
  '=',
  ' ',
  '"',
  "'",
  '\\',
  '+',
  ',',
  '(',
  ')',
  '`',
  'in ',
  'ran()',
  'ran``',
  'x',
  '//',
];
const markup = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((pieces) => pieces.join(''));
const decodings = (text: string) => [
  text,
  decodeHTML(text),
  decodeHTML(decodeHTML(text)),
  decodeHTML(decodeHTML(decodeHTML(text))),
];

test.each([
  'wux:global_status:EU > login',
  `Phase user's cart (EU) status`,
  'Phase click "Buy" (twice) time',
  `Phase the users' list status`,
  'Q&A, R&D and Save&notify',
  'if a < b',
  'añadir 🛒 x=1',
])('the ordinary name %j does not change', (name) => expect(nameText(name)).toBe(name));

test.each([
  ['press <Enter> if a < b', 'press ‹Enter› if a < b'],
  ['Expected: <= 5, <100', 'Expected: ≤ 5, ‹100'],
  ['&lt;b&gt;', '&\u200blt;b&\u200bgt;'],
  ['data:image/png" onerror="ran()', 'data:image/png” onerror=“ran()'],
  [`locator('[id="a"]') at /?a=1&b=2`, `locator(’[id="a"]’) at /?a=1&b=2`],
  [`a=1, and it's 'new'`, `a=1, and it's 'new'`],
])('the value %j is sent as %j', (text, sent) => expect(valueText(text)).toBe(sent));

test('a description reads the same on a page that decodes it and on one that does not', () => {
  const sent = descriptionText('Step "cart" at /?a=1&b=2&currency=EUR', 100);
  expect(sent).toBe('Step &quot;cart&quot; at /?a=1&b=2&\u200bcurrency=EUR');
});

test('no text opens a tag, however often it is decoded, and no description leaves its attribute', () => {
  holds(
    fc.property(markup, (text) => {
      const sent = [valueText(text), nameText(text), descriptionText(text, 1000)];
      for (const shown of sent.flatMap(decodings)) expect(shown).not.toMatch(/<(?!\s)/);
      expect(sent[0]).not.toMatch(/'.*[=>]/);
      expect(sent[2]).not.toContain('"');
    }),
    3000,
  );
});

test('no name runs when it is pasted into a string of a script, or sets an attribute', () => {
  holds(
    fc.property(markup, fc.constantFrom('"', "'"), markup, (before, quote, after) => {
      const name = nameText(`${before}${quote}${after}`);
      let hasRun = false;
      const globals = { show: () => {}, ran: () => (hasRun = true), x: {}, img: {}, lt: {}, amp: {}, quot: {} };
      try {
        new Script(`show(1, ${quote}${name}${quote})`).runInNewContext(globals);
      } catch {}
      expect([name, hasRun, /["'].*=/.test(name)]).toEqual([name, false, false]);
    }),
    3000,
  );
});
