export const MASK = '***';

/** Less of a secret than this, left by a cut, gives nothing away and would match ordinary text. */
const SHORTEST_FRAGMENT = 4;

/** Shorter secrets match in their own letter case only. Longer ones match in any: a browser lower-cases host names. */
const ANY_CASE_LENGTH = 8;

/** For each character of a secret, the ways in which it may be written. */
type Pattern = string[][];

type Span = readonly [start: number, end: number];

/**
 * Returns a function that hides each secret: plain, URL-encoded, JSON-escaped or in HTML entities, in any mixture, and
 * inside base64. It also hides the part of one that touches an ellipsis, since Playwright shortens long texts itself.
 */
export function masker(secrets: readonly string[]): (text: string) => string {
  const values = [...new Set(secrets.map((secret) => secret.trim()))].filter(Boolean);
  const patterns = values.flatMap((secret) => [
    [...secret].map((character) => spellings(character, secret.length >= ANY_CASE_LENGTH)),
    ...base64Forms(secret).map((form) => [...form].map(base64Spellings)),
  ]);
  if (patterns.length === 0) return (text) => text;
  return (text) =>
    hide(
      text,
      patterns.flatMap((pattern) => [...spansOf(pattern, text)]),
    );
}

const ENTITIES: Record<string, string[]> = {
  '&': ['&amp;'],
  '<': ['&lt;'],
  '>': ['&gt;'],
  '"': ['&quot;'],
  "'": ['&#39;', '&#039;', '&#x27;', '&apos;'],
};

function spellings(character: string, anyCase: boolean): string[] {
  const percent = Buffer.from(character).toString('hex').replace(/../g, '%$&');
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const json = JSON.stringify(character).slice(1, -1);
  const forms = [
    character,
    ...(anyCase ? [character.toLowerCase(), character.toUpperCase()] : []),
    ...[percent, percent.toUpperCase()].flatMap((form) => [form, form.replaceAll('%', '%25')]),
    json,
    JSON.stringify(json).slice(1, -1),
    units.map((unit) => `\\u${unit}`).join(''),
    units.map((unit) => `\\u${unit.toUpperCase()}`).join(''),
    ...(/\w/.test(character) ? [] : [`\\${character}`]),
    ...(/\s/.test(character) ? [' ', '+'] : []),
    ...(ENTITIES[character] ?? []),
  ];
  return [...new Set(forms)];
}

/** The secret's own base64, and what it becomes at each of the three offsets inside longer data, as in `user:secret`. */
function base64Forms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const inside = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64'), ...inside].filter((form) => form.length >= SHORTEST_FRAGMENT);
}

function base64Spellings(character: string): string[] {
  if (character === '+') return ['+', '-', '%2B', '%2b'];
  if (character === '/') return ['/', '_', '%2F', '%2f', '\\/'];
  return character === '=' ? ['=', '%3D', '%3d'] : [character];
}

function* spansOf(pattern: Pattern, text: string): Generator<Span> {
  for (const first of new Set(pattern[0]?.map((spelling) => spelling.charAt(0)))) {
    for (let start = text.indexOf(first); start >= 0; start = text.indexOf(first, start + 1)) {
      const end = matchEnd(pattern, 0, text, start);
      if (end > start) yield [start, end];
    }
  }
  for (const ellipsis of text.matchAll(/…|\.\.\./g)) {
    const start = ellipsis.index + ellipsis[0].length;
    for (let from = 1; from <= pattern.length - SHORTEST_FRAGMENT; from++) {
      const end = matchEnd(pattern, from, text, start);
      if (end > start) yield [start, end];
    }
  }
}

/** Where the pattern, taken from character `from`, ends or is cut off when laid on the text at `start`; else -1. */
function matchEnd(pattern: Pattern, from: number, text: string, start: number): number {
  let ends = [start];
  for (let index = from; index < pattern.length; index++) {
    const forms = pattern[index] ?? [];
    const next: number[] = [];
    for (const end of ends) {
      for (const form of forms)
        if (text.startsWith(form, end) && !next.includes(end + form.length)) next.push(end + form.length);
    }
    if (next.length === 0) return index - from >= SHORTEST_FRAGMENT ? cutAt(text, Math.max(...ends)) : -1;
    ends = next;
  }
  return Math.max(...ends);
}

/** Where a cut follows `position`, at once or after half an escape sequence; else -1. */
function cutAt(text: string, position: number): number {
  const rest = /^(?:[%\\&][%\\#\w]{0,18}|[\ud800-\udbff\ufffd])?(?=…|\.\.\.)/.exec(text.slice(position, position + 24));
  return rest ? position + rest[0].length : -1;
}

function hide(text: string, spans: Span[]): string {
  let result = '';
  let copied = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= copied) result += text.slice(copied, start) + MASK;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}
