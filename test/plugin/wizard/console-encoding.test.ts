import fc from 'fast-check';
import { expect } from 'vitest';
import { decodeConsoleText } from '../../../plugin/wizard/password-field.ts';
import { consoleEncode, phpTest } from '../../support/pandora/php.ts';
import { holds } from '../../support/property.ts';

phpTest.each([
  ['&quot;&#039;&#92;&#x20;&amp;&#40;&lt;&eacute;$`€', '"\'\\ &(<é$`€'],
  ['&amp;lt;&amp;#40;&amp;amp;', '&lt;&#40;&amp;'],
  ['&#47;&#42;&#xba;&#176;&#x09;&#x00;', '/*º°\t\0'],
])('%s was typed as %j', (encoded, typed) => {
  expect(consoleEncode([typed])).toEqual([encoded]);
  expect(decodeConsoleText(encoded)).toBe(typed);
});

phpTest('every character that PHP has a name for comes back, and those around them', () => {
  const typed = Array.from({ length: 0x3000 }, (_, code) => String.fromCharCode(code));
  expect(consoleEncode(typed).map(decodeConsoleText)).toEqual(typed);
});

phpTest('decoding undoes the encoding of any text', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.constantFrom('&', '#', ';', 'x20', 'amp', 'lt', '40', '/', '*', '\\', '&copy', '&euro;', 'º'),
  );
  const texts = fc.array(
    fc.array(piece).map((pieces) => pieces.join('')),
    { minLength: 200, maxLength: 200 },
  );
  holds(
    fc.property(texts, (typed) => {
      expect(consoleEncode(typed).map(decodeConsoleText)).toEqual(typed);
    }),
    5,
  );
});
