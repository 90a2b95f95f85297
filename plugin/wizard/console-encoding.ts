import { decodeHTMLStrict } from 'entities';

/** The console names characters as HTML 4 does, and HTML 5 gave these two names to other characters. */
const HTML_4: Readonly<Record<string, string>> = { '&lang;': '\u2329', '&rang;': '\u232a' };

/** Undoes the entity encoding that Pandora's console applies to whatever is typed. One pass: `&amp;lt;` is `&lt;`. */
export function decodeConsoleText(encoded: string): string {
  return encoded.replace(/&(?:#x([\da-f]{2})|#(\d{2,3})|\w+);/g, (entity, hex?: string, decimal?: string) => {
    // HTML's own rules would replace some of the control characters that the console writes as numbers.
    if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
    if (decimal) return String.fromCharCode(Number(decimal));
    return HTML_4[entity] ?? decodeHTMLStrict(entity);
  });
}
