import fc from 'fast-check';
import { expect, test } from 'vitest';
import { detailsOf } from '../../../../docker/playwright/internals/call-log.ts';
import { errorKindOf } from '../../../../docker/playwright/internals/error-kinds.ts';
import { holds } from '../../../support/property.ts';

/** The messages are those of Playwright 1.66 and Node 20. */
const MESSAGES: [kind: string | undefined, message: string][] = [
  ['mistake', 'TypeError: page.clik is not a function'],
  ['mistake', 'TypeError: (0 , _test.expect)(...).toBeVisibel is not a function'],
  ['mistake', 'TypeError: (0 , _helpers.login) is not a function'],
  ['mistake', "ReferenceError: Cannot access 'page' before initialization"],
  ['mistake', "Error: Cannot find module './zz'\nRequire stack:"],
  ['mistake', 'SyntaxError: helpers/login.ts: Unexpected token (3:4)'],
  ['argument', 'Error: page.click: Unknown engine "foo" while parsing selector foo=bar'],
  [
    'argument',
    "Error: page.click: SyntaxError: Failed to execute 'evaluate' on 'Document': The string '//a[' is not a valid XPath expression.",
  ],
  [
    'argument',
    'Error: expect(locator).toBeVisible() failed\n\nLocator: #a[\nExpected: visible\nError: Unexpected token "" while parsing css selector "#a[".',
  ],
  ['argument', 'Error: keyboard.press: Unknown key: "Foo"'],
  ['argument', 'Error: page.click: button: expected one of (left|right|middle)'],
  ['argument', 'Error: toBeVisible can be only used with Locator object, was called with 1'],
  ['no-space', 'Error: download.saveAs: ENOSPC: no space left on device, copyfile'],
  [
    'browser-context',
    'Error: browser.newContext: Protocol error (Target.createBrowserContext): Failed to create browser context.',
  ],
  [undefined, 'TypeError: order.items.map is not a function'],
  [undefined, 'TypeError: price.toFixed is not a function'],
  [undefined, 'TypeError: items is not iterable'],
  [undefined, 'TypeError: Invalid URL'],
  [undefined, `SyntaxError: Unexpected token '<', "<form acti"... is not valid JSON`],
  [undefined, 'Error: page.evaluate: ReferenceError: jQuery is not defined'],
  [undefined, 'Error: page.evaluate: TypeError: app.start is not a function'],
  [undefined, 'Error: page.evaluate: total: expected a number'],
  [undefined, 'Error: locator.fill: Error: Element is not an <input>, <textarea> or [contenteditable] element'],
  [
    undefined,
    'Error: expect(received).toContain(expected)\n\nMatcher error: received value must not be null nor undefined',
  ],
];

test.each(MESSAGES)('%s: %j', (kind, message) => {
  expect(errorKindOf(message)).toBe(kind);
});

test("no text of the page's makes its failure ours", () => {
  const quoted = fc.constantFrom(
    ...MESSAGES.map(([, message]) => message),
    "focused with '.only'",
    'x from config.webServer',
  );
  const forms = [
    (text: string) => `Error: expect(received).toBe(expected)\n\nExpected: "ok"\nReceived: "${text}"`,
    (text: string) => `Error: apiRequestContext.get: 500 Internal Server Error\nResponse text:\n${text}`,
    (text: string) => `Error: The shop says: ${text}`,
  ];
  holds(fc.property(quoted, fc.constantFrom(...forms), (text, form) => errorKindOf(form(text)) === undefined));
});

const CLICK = "TimeoutError: locator.click: Timeout 700ms exceeded.\nCall log:\n  - waiting for getByRole('link')\n";

test.each([
  [CLICK, { element: 'link', state: 'missing', waitedMs: 700 }],
  [
    `${CLICK}    - locator resolved to <a>x</a>\n    2 × waiting for element to be visible\n      - element is not enabled`,
    { state: 'not enabled' },
  ],
  [
    `${CLICK}    - locator resolved to <a>x</a>\n      - <p class="veil dark">…</p> intercepts pointer events`,
    { state: 'covered', cover: 'p.veil' },
  ],
  [
    `${CLICK}    - locator resolved to <a>x</a>\n      - element is not stable\n      - click action done`,
    { state: undefined },
  ],
  [
    'Error: the total\n\nexpect(received).toBe(expected)\n\nExpected: 2\nReceived: 1',
    { label: 'the total', compared: { expected: '2', received: '1' } },
  ],
  [
    'Error: apiRequestContext.get: socket hang up\nCall log:\n  - → GET http://u:p@a.test/x?k=1\n  - ← 302 Found\n  - → GET http://b.test/y',
    { request: { method: 'GET', url: 'http://b.test/y', status: undefined } },
  ],
])('the details of %j', (message, details) => {
  expect(detailsOf(message)).toMatchObject(details);
});
