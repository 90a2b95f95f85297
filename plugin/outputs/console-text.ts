/** Text as Pandora's console and database need it, whichever way it travels. */

import { decodeHTML } from 'entities';

/** How a text is written, and how much of it the destination holds. */
interface Budget {
  max: number;
  costOf(text: string): number;
  /** Ends a text that had to be cut. */
  mark: string;
  write?(text: string): string;
}

/** An ampersand that one or more decodings would turn into markup. */
const MARKUP_ENTITY = /&(?=#|lt|gt|quot|apos|amp)/gi;

/**
 * A text whose quotes could make code of the rest: a later `=` sets an attribute, and a first quote that an operator
 * follows ends a string in a script and lets a call come next. `user's cart (EU)` and `click "Buy"` do neither.
 */
const LIVE_QUOTES = [
  /["'].*=|\\.*["']/s,
  /^[^']*'\s*(?=in(?:stanceof)?\b|[^\p{L}\p{N}\s]).*[(`]/su,
  /^[^"]*"\s*(?=in(?:stanceof)?\b|[^\p{L}\p{N}\s]).*[(`]/su,
];

/** Stands after an ampersand that must not begin an entity. It has no width. */
const BREAK = '\u200b';

/**
 * Pandora's pages and mail decode entities once, twice or not at all before they draw a text as HTML, so no escaping is
 * right for all of them. What could begin a tag gives way to a character that looks like it.
 */
function withoutTags(text: string): string {
  return text
    .toWellFormed()
    .replaceAll('<=', '≤')
    .replace(/<(?!\s)([^<>\n]*)>/g, '‹$1›')
    .replace(/<(?!\s)/g, '‹')
    .replace(MARKUP_ENTITY, `&${BREAK}`);
}

/** A module's value. Monitor detail puts it between single quotes in a tag, and a picture goes between double ones. */
export function valueText(text: string): string {
  const inert = withoutTags(text);
  if (inert.startsWith('data:image')) return typographic(inert);
  // After a quote, `=` sets an attribute and `>` ends the tag.
  const end = Math.max(inert.lastIndexOf('='), inert.lastIndexOf('>'), 0);
  return inert.slice(0, end).replaceAll("'", '’') + inert.slice(end);
}

/** A name, an alias or a marker, which the console also pastes into attributes and scripts. */
export function nameText(text: string): string {
  const inert = withoutTags(text);
  return LIVE_QUOTES.some((pattern) => pattern.test(inert)) ? typographic(inert) : inert;
}

/** A module's description, which one page puts into an attribute as it is stored. Every page decodes `&quot;`. */
export function descriptionText(text: string, maxBytes: number): string {
  // A browser reads even the start of `&currency=` as an entity.
  const unread = (word: string): string => (decodeHTML(word) === word ? word : `&${BREAK}${word.slice(1)}`);
  return fit(withoutTags(text).replace(/&\w+;?/g, unread), {
    max: maxBytes,
    costOf: Buffer.byteLength,
    mark: ' [cut]',
    write: (plain) => plain.replaceAll('"', '&quot;'),
  });
}

function typographic(text: string): string {
  return text
    .replaceAll("'", '’')
    .replace(/(?<=^|[\s(=])"/g, '“')
    .replaceAll('"', '”');
}

/**
 * A cell of a task's summary. The console decodes entities once and renders what is left as HTML, so markup is escaped
 * twice. The result takes at most `maxBytes` as a JSON string, which is how Pandora stores it.
 */
export function summaryText(text: string, maxBytes: number): string {
  return fit(text, {
    max: maxBytes,
    costOf: (written) => Buffer.byteLength(JSON.stringify(written)) - 2,
    mark: ' [cut]',
    write: (plain) => plain.replace(/&(?=[#a-z0-9])/gi, '&amp;amp;').replaceAll('<', '&amp;lt;'),
  });
}

/** Fits an agent's name or alias in its column, which holds 600 characters once Pandora has entity-encoded them. */
export function agentText(text: string, mark: string): string {
  return fit(nameText(text), { max: 600, costOf: encodedLength, mark });
}

/** Cuts before writing, so that neither a character nor an entity is ever split. */
function fit(text: string, { max, costOf, mark, write = (plain) => plain }: Budget): string {
  const wellFormed = text.toWellFormed();
  const whole = write(wellFormed);
  if (costOf(whole) <= max) return whole;

  const characters = Array.from(wellFormed.slice(0, max));
  const cutAt = (length: number): string => write(characters.slice(0, length).join('')) + mark;
  let [fits, overflows] = [0, characters.length];
  while (overflows - fits > 1) {
    const middle = Math.floor((fits + overflows) / 2);
    if (costOf(cutAt(middle)) <= max) fits = middle;
    else overflows = middle;
  }
  return cutAt(fits);
}

/** An upper bound: each range counts as the longest entity that Pandora has in it. */
function encodedLength(text: string): number {
  let length = 0;
  for (const character of text) {
    if (character <= ' ' || `"&'()<>\\`.includes(character)) length += '&#x20;'.length;
    else if (/[\u0080-\u00ff]/.test(character)) length += '&Aacute;'.length;
    else if (/[\u0152-\u03d6\u2002-\u2666]/.test(character)) length += '&thetasym;'.length;
    else length += 1;
  }
  return length;
}
