import { expect, test } from 'vitest';
import { decodeText } from '../../runner/decode-text.ts';

const utf16 = () => Buffer.from('\uFEFFaño\r\nb', 'utf16le');

test.each([
  ['UTF-8', Buffer.from('año\nb')],
  ['UTF-8 with a BOM', Buffer.from('\uFEFFaño\nb')],
  ['UTF-16LE', utf16()],
  ['UTF-16BE', utf16().swap16()],
  ['Latin-1 with CRLF', Buffer.from('año\r\nb', 'latin1')],
  ['bare CR', Buffer.from('año\rb')],
])('reads %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe('año\nb');
});
