import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clip, clipStart } from '../../../docker/protocol/clip.ts';
import { cut, Redactor } from '../../../docker/protocol/redactor/redactor.ts';
import { anyText, holds } from '../../support/property.ts';

const SECRET = 'p@ss "w/rd"é&1';

test.each([
  ['plain', `<${SECRET}>`, '<***>'],
  ['in a query', `?${new URLSearchParams({ p: SECRET })}&q`, '?p=***&q'],
  ['URL-encoded twice', encodeURIComponent(encodeURIComponent(SECRET)), '***'],
  ['JSON-escaped', JSON.stringify({ p: SECRET }), '{"p":"***"}'],
  ['in HTML', 'p@ss &quot;w/rd&quot;é&amp;1', '***'],
  ['in base64', Buffer.from(SECRET).toString('base64'), '***'],
  ['in another letter case', SECRET.toUpperCase(), '***'],
  ['split by the colours of a diff', 'p@ss \x1b[7m"w/rd"\x1b[27mé&1', '***'],
  ['wrapped at its space', SECRET.replace(' ', '\n'), '***'],
  ['shortened by Playwright', 'value="p@ss "w/…"', 'value="***…"'],
  ['shortened at its start', '...w/rd"é&1 more', '...*** more'],
  ['cut inside a colour code', 'p@ss "w\x1b[… [cut]', '***… [cut]'],
])('a secret is masked %s', (_, text, shown) => {
  expect(new Redactor([SECRET]).line(text)).toBe(shown);
});

const SPANISH = 'Contraseña2024x';

test.each([
  ['by a form in Windows-1252', 'Contrase%F1a2024x'],
  ['with a named entity', 'Contrase&ntilde;a2024x'],
  ['with an entity in a query', 'Contrase%26%23241%3Ba2024x'],
  ['in numbered entities', Array.from(SPANISH, (letter) => `&#x${letter.charCodeAt(0).toString(16)};`).join('')],
  ['as Python shows bytes', 'Contrase\\xf1a2024x'],
  ['with its accent apart', SPANISH.normalize('NFD')],
  ['without its accent', 'CONTRASENA2024X'],
  ['as UTF-8 read as Windows-1252', 'ContraseÃ±a2024x'],
  ['with a letter lost', 'Contrase?a2024x'],
  ['in full-width letters', 'Ｃｏｎｔｒａｓｅñａ２０２４ｘ'],
  ['wrapped in a diff', 'Contra\n+   seña20\n-   24x'],
  ['with breaks for a narrow screen', 'Con\u00adtrase<wbr>ña\u200b20&shy;24x'],
  ['in groups', 'Cont-rase-ña20-24x'],
  ['with both ends cut off', 'traseña2'],
])('a secret is masked when a page respells it %s', (_, text) => {
  expect(new Redactor([SPANISH]).text(`<input value="${text}">`)).toBe('<input value="***">');
});

test('a short secret is masked in its other spellings, and not inside ordinary words', () => {
  expect(new Redactor(['a €o']).text('a+%80o, a &euro;o, A €O, a€o')).toBe('***, ***, A €O, a€o');
});

test('a name keeps a word that it shares with a secret, and nothing more of one', () => {
  const redactor = new Redactor(['Password-2031!', 'swordfish']);
  expect(redactor.name('reset password for SWORDFISH, with sword-2031')).toBe('reset password for ***, with ***');
  expect(redactor.line('reset password')).toBe('reset ***');
});

test('text that only resembles a secret stays, and blank secrets mask nothing', () => {
  const text = 'p@ss is not "w/rd", nor is pin PIN... p@s…';
  expect(new Redactor([SECRET, '', ' ', 'Pin']).text(text)).toBe(text);
});

test('secrets that overlap are masked as one, and so is each line of a secret', () => {
  expect(new Redactor(['abcdef', 'defghi']).text('-abcdefghi-')).toBe('-***-');
  expect(new Redactor(['first line\nsecond line']).text('  + second line')).toBe('  + ***');
});

test('colour and control codes go, and a name is one line', () => {
  expect(new Redactor().text('\x1b[31mred\x1b[0m\0\r\n\tx\ud83d')).toBe('red\n\tx\ufffd');
  expect(new Redactor().line(' a\r\n\tb ')).toBe('a b');
});

const secrets = fc.string({ unit: fc.constantFrom(...'qwzQWZ79 "\\/&%+é€😀'), minLength: 8, maxLength: 30 });
const trimmed = secrets.map((secret) => `Q${secret}z`);
const encoders = fc.constantFrom<(secret: string) => string>(
  (secret) => secret,
  encodeURIComponent,
  (secret) => encodeURIComponent(encodeURIComponent(secret)),
  (secret) => new URLSearchParams({ p: secret }).toString().slice(2),
  (secret) => JSON.stringify(secret).slice(1, -1),
  (secret) => Buffer.from(secret).toString('base64'),
);

test('any secret in any encoding is masked whole, amid any text', () => {
  holds(
    fc.property(trimmed, encoders, anyText, anyText, (secret, encode, before, after) => {
      expect(new Redactor([secret]).text(`${before}\n\n«${encode(secret)}»${after}`)).toContain('«***»');
    }),
  );
});

const codeOf = (character: string) => character.codePointAt(0) ?? 0;
const spellings = fc.constantFrom<(character: string) => string>(
  String,
  encodeURIComponent,
  (character) => character.toUpperCase(),
  (character) => character.normalize('NFD'),
  (character) => `&#${codeOf(character)};`,
  (character) => encodeURIComponent(`&#x${codeOf(character).toString(16)};`),
  (character) => character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
);
const gaps = fc.constantFrom('', '', '', ' ', '\n    ', '\u200b', '&nbsp;', '<wbr>', '-\n', '\\n');
const passwords = fc.array(fc.constantFrom(...'ghjkGHJK3459!$/ñÉ€д😀'), { minLength: 8, maxLength: 40 });

test('any eight or more characters of a secret are masked, each spelt in its own way and with gaps between', () => {
  const styles = fc.infiniteStream(fc.tuple(gaps, spellings));
  holds(
    fc.property(passwords, fc.nat(), fc.nat(), styles, (characters, from, more, style) => {
      const start = from % (characters.length - 7);
      const written = characters.slice(start, start + 8 + (more % 33)).map((character, index) => {
        const [gap, spell] = style.next().value;
        return (index > 0 ? gap : '') + spell(character);
      });
      const shown = new Redactor([characters.join('')]).text(`«${written.join('')}»`);
      // An accent that was written apart from the last letter is no character of the secret.
      expect(shown).toMatch(/^«\*\*\*\p{M}?»$/u);
    }),
    500,
  );
});

test('no eight characters in a row come out of a secret that has spaces and what looks like escapes', () => {
  holds(
    fc.property(trimmed, fc.nat(), encoders, (secret, from, encode) => {
      const characters = [...secret];
      const start = from % (characters.length - 7);
      const run = characters.slice(start, start + 8).join('');
      fc.pre(run.replaceAll(' ', '').length >= 4 && encode('a') === 'a');
      expect(new Redactor([secret]).text(`«${encode(run)}»`)).toContain('***');
    }),
    500,
  );
});

test('a secret inside longer base64 cannot be decoded from what is shown', () => {
  holds(
    fc.property(trimmed, fc.string(), fc.constantFrom('base64', 'base64url' as const), (secret, user, encoding) => {
      const encoded = Buffer.from(`${user}:${secret}`).toString(encoding);
      const shown = new Redactor([secret]).text(encoded).replace(/\*\*\*|=/g, '');
      expect(shown.length).toBeLessThanOrEqual(Buffer.from(`${user}:`).toString('base64').length + 2);
    }),
  );
});

test('our own cut comes after masking, and shows nothing of a secret', () => {
  holds(
    fc.property(trimmed, encoders, fc.integer({ min: 10, max: 60 }), (secret, encode, maxBytes) => {
      expect(new Redactor([secret]).text(`-${encode(secret)}`.repeat(20), maxBytes)).toMatch(/^[-*]*… \[cut\]$/);
    }),
  );
});

test('a cut made in the container, before masking, shows at most three visible characters of a secret', () => {
  const unspaced = trimmed.map((secret) => secret.replaceAll(' ', 'w'));
  const plainly = fc.constantFrom<(secret: string) => string>(String, encodeURIComponent);
  holds(
    fc.property(unspaced, plainly, fc.nat(), (secret, encode, at) => {
      const [redactor, text, characters] = [new Redactor([secret]), encode(secret), [...secret]];
      const length = at % text.length;
      const pieces = [0, 1, 2, 3, 4].map((count) => encode(characters.slice(0, count).join('')).length);
      const ends = [1, 2, 3, 4].map((count) => encode(characters.slice(-count).join('')).length);
      if (length >= (pieces[4] ?? 0)) expect(redactor.text(clip(text, length))).toBe('***… [cut]');
      // What stays ahead of the mask is the rest of one split character.
      if (length >= (ends[3] ?? 0))
        expect(redactor.text(clipStart(text, length))).toMatch(/^…[%\dA-F\ufffd]{0,11}\*\*\*$/);
    }),
    1000,
  );
});

test('any text is cut on a character boundary, within its limit', () => {
  holds(
    fc.property(anyText, fc.integer({ min: 10, max: 60 }), (raw, maxBytes) => {
      const shown = cut(raw.toWellFormed(), maxBytes);
      expect(shown.isWellFormed() && Buffer.byteLength(shown) <= maxBytes).toBe(true);
      expect(raw.toWellFormed().startsWith(shown.replace(/… \[cut\]$/, ''))).toBe(true);
    }),
  );
});

// Each takes under a second. Work that grew with the text times the secrets would take minutes, and time the test out.
test.each(['…', '…a', '...0000000000', 'e', 'eyJ0-', '%', '\\', '\x1b[;', '\x1b]'])(
  '256 KB of %j is masked',
  (unit) => {
    const token = `eyJ0${fc.sample(fc.base64String({ minLength: 4000, maxLength: 4000 }), { seed: 1, numRuns: 1 })}`;
    const redactor = new Redactor([token, SECRET, ...Array.from({ length: 20 }, (_, index) => `example-${index}`)]);
    expect(redactor.text(`${unit.repeat(2 ** 18 / unit.length)}\n\n ${token}`).slice(-4)).toBe(' ***');
  },
);

test.each([
  ['at https://ann:pa55@shop.test/a', 'at https://ann:***@shop.test/a'],
  ['"postgres://app:p@ss@db:5432/x"', '"postgres://app:***@db:5432/x"'],
  ['redis://:12345@cache', 'redis://:***@cache'],
  ['http://ann@shop.test:a/b#c@shop.test/', 'http://ann@shop.test:***@shop.test/'],
  ['?next=https%3A%2F%2Fann%3Apa55%40shop.test', '?next=https%3A%2F%2Fann%3A***%40shop.test'],
  [String.raw`{"url":"https:\/\/ann:pa55@shop.test"}`, String.raw`{"url":"https:\/\/ann:***@shop.test"}`],
  ['https://glpat-x7Kq2mV9bR4tZ8nW1cYd@git.test/a.git', 'https://***@git.test/a.git'],
  ['https://ann:pa5… [cut]', 'https://ann:***… [cut]'],
])('the password in %s is masked though nobody declared it', (text, shown) => {
  for (const secrets of [[], ['another secret']]) expect(new Redactor(secrets).name(text)).toBe(shown);
});

test.each([
  'http://localhost:5173/@vite/client',
  'http://[::1]:8080/users/ann@shop.test',
  'ssh://git@git.test:22/a.git',
  '{"url":"http://shop.test:81","mail":"ann@shop.test"}',
  'http://shop.test:80… [cut]',
])('%s has no password', (text) => expect(new Redactor().text(text)).toBe(text));

test('no password in an address is left, whatever its characters', () => {
  holds(
    fc.property(fc.string({ minLength: 1, maxLength: 40 }), (password) => {
      const address = `https://ann:${encodeURIComponent(password)}@shop.test/`;
      expect(new Redactor().text(`No answer from ${address}.`)).toBe('No answer from https://ann:***@shop.test/.');
    }),
  );
});
