import { expect } from 'vitest';
import { writeIni } from '../../../scripts/package/ini.ts';
import { parseDefinition } from '../../support/pandora/definition.ts';
import { phpTest } from '../../support/pandora/php.ts';

phpTest.each([
  '',
  'off',
  '1.10',
  'a; (b) = !c',
  "it's",
  'say "hi".',
  '${HOME} $1',
  'a\\nb\\\\c',
  'two\n\nlines\n',
  7,
  false,
])('PHP reads back %j', (value) => {
  expect(parseDefinition(writeIni({ section: [['key[_m_]', value]] }))).toEqual({ section: { key: { _m_: value } } });
});

phpTest('text that PHP cannot read back is refused', () => {
  expect(() => writeIni({ section: [['key', 'say "hi"\nagain']] })).toThrow('escaped quote that ends a line');
});
