/**
 * Reads text as people and Pandora save it: UTF-8 with or without a BOM, UTF-16 with one, or else Latin-1, which is
 * what Pandora's server writes when no character in a file is above U+00FF. Line ends become LF.
 */
export function decodeText(bytes: Buffer): string {
  return decode(bytes)
    .replace(/^\uFEFF+/, '')
    .replace(/\r*\n|\r/g, '\n');
}

function decode(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return bytes.toString('latin1');
  }
}
