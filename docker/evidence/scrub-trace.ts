/** Takes secrets, cookies and credentials out of a Playwright trace, and leaves what its viewer needs to open it. */
import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { unzipSync, type Zippable, zipSync } from 'fflate';
import { MB } from '../protocol/evidence.ts';
import { MASK } from '../protocol/redactor/mask.ts';
import { Redactor } from '../protocol/redactor/redactor.ts';
import { CREDENTIAL, isToken, tokenMasker, tokensIn } from './tokens.ts';

/** A trace is held in memory whole, which counts towards the container's memory limit. */
const MAX_UNPACKED_MB = 150;

/** Files of JSON, one value a line. */
const EVENTS = /\.(?:trace|network|stacks)$/;

/** A file that is named by the hash of its content, against which a guessed password could be checked. */
const CONTENT_HASH = /(?<=^(?:resources|attachments)\/)[\da-f]{40}/;

/** The viewer joins the parts of a trace by the values of these keys. */
const OWN_KEYS = /^(?:_?sha1|_?file|pageref|(?:call|parent|step|page|frame|context|openerPage)Id|_frameref|phase)$/;
const KIND_KEYS = /^(?:type|class|method|origin|browserName|sdkLanguage)$/;

const HEADER_LINE = /^(\W*(?:(?:proxy-)?authorization|(?:set-)?cookie|x-api-key|x-auth-token): ).+$/gim;

const PICTURE = /^(?:\x89PNG|\xff\xd8\xff|RIFF....WEBP)/s;
const SHOWN_TYPE = /^(?:image|font)\/|font|woff/;

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** Throws if the trace is damaged or too large. */
export function scrubTrace(zip: Uint8Array, secrets: readonly string[]): Uint8Array {
  const files = unpack(zip);
  const [events, texts] = [new Map<string, Json[]>(), new Map<string, string>()];
  for (const [name, bytes] of files) {
    if (EVENTS.test(name)) events.set(name, String(bytes).split('\n').filter(Boolean).map(parse));
    else if (isUtf8(bytes) && !bytes.includes(0)) texts.set(name, String(bytes));
  }
  const seen = new Credentials();
  for (const lines of events.values()) for (const line of lines) seen.take(line);
  for (const text of texts.values()) seen.noteAssignments(text);
  const mask = seen.masker(secrets);

  // Nobody can tell where a secret was in a frame of the film, or in a picture that the test took.
  const keepsPictures = secrets.length === 0;
  const scrubbed: Zippable = {};
  const renamed = new Map<string, string>();
  for (const [name, bytes] of files) {
    const [text, hash] = [texts.get(name), CONTENT_HASH.exec(name)?.[0]];
    const isHarmless =
      seen.shown.has(baseName(name)) || (keepsPictures && PICTURE.test(bytes.toString('latin1', 0, 12)));
    const content = text !== undefined ? Buffer.from(mask(text)) : isHarmless && !events.has(name) ? bytes : undefined;
    if (hash && !content?.equals(bytes)) renamed.set(hash, renamed.get(hash) ?? randomBytes(20).toString('hex'));
    if (content)
      scrubbed[name.replace(CONTENT_HASH, (old) => renamed.get(old) ?? old)] = [content, { level: text ? 3 : 0 }];
  }
  for (const [name, lines] of events) {
    const kept = lines.filter((line) => keepsPictures || !isPicture(line));
    const json = kept.map((line) => JSON.stringify(masked(line, mask))).join('\n');
    scrubbed[name] = Buffer.from(json.replace(/\b[\da-f]{40}\b/g, (hash) => renamed.get(hash) ?? hash));
  }
  return zipSync(scrubbed, { level: 3 });
}

/** What a trace itself shows to be a credential. It may stand anywhere else in the trace too. */
class Credentials {
  /** The images and fonts that the site sent, by the names of their files. */
  readonly shown = new Set<string>();
  readonly #passwords = new Set<string>();
  readonly #hosts = new Set<string>();
  readonly #tokens = new Set<string>();

  /** Masks in place the values whose names give them away, and notes them. */
  take(value: Json, inCookies = false): void {
    if (typeof value === 'string') this.noteAssignments(value);
    if (typeof value !== 'object' || value === null) return;
    if (!Array.isArray(value)) {
      const { name, type, url, mimeType, __playwright_value_: typed } = value;
      if (typeof url === 'string') this.#hosts.add(url.split('/')[2] ?? '');
      if (type === 'password' && typeof typed === 'string' && typed.length >= 4) this.#passwords.add(typed);
      if (typeof mimeType === 'string' && SHOWN_TYPE.test(mimeType))
        this.shown.add(baseName(String(value._file ?? value._sha1)));
      for (const [key, inner] of Object.entries(value)) {
        const isCredential = key === 'value' ? inCookies || CREDENTIAL.test(String(name)) : CREDENTIAL.test(key);
        if (!isCredential || typeof inner !== 'string' || !inner) continue;
        for (const part of [inner, ...inner.split(/[\s;,"]+/).map((pair) => pair.replace(/^[\w.-]+=(?=[^=])/, ''))])
          if (isToken(part)) this.#tokens.add(part);
        value[key] = MASK;
      }
    }
    for (const [key, inner] of Object.entries(value))
      this.take(inner, key === 'cookies' || key === 'localStorage' || (inCookies && Array.isArray(value)));
  }

  noteAssignments(text: string): void {
    for (const token of tokensIn(text)) this.#tokens.add(token);
  }

  masker(secrets: readonly string[]): (text: string) => string {
    const redactor = new Redactor([...secrets, ...this.#passwords]);
    // A cookie names its domain, without which no address in the trace would lead to its file.
    const hosts = [...this.#hosts].join(' ');
    const tokens = [...this.#tokens].filter((token) => !hosts.includes(token.replace(/^\./, '')));
    const maskTokens = tokenMasker(tokens);
    const known = new Map<string, string>();
    return (text) => {
      const result = known.get(text) ?? maskTokens(redactor.masked(text).replace(HEADER_LINE, `$1${MASK}`));
      known.set(text, result);
      return result;
    };
  }
}

function masked(value: Json, mask: (text: string) => string, depth = 0): Json {
  if (typeof value === 'string') return mask(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => masked(item, mask, depth + 1));
  const isOwn = (key: string): boolean => (depth <= 4 && OWN_KEYS.test(key)) || (depth === 0 && KIND_KEYS.test(key));
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key,
      typeof inner === 'string' && isOwn(key) ? inner : masked(inner, mask, depth + 1),
    ]),
  );
}

function isPicture(event: Json): boolean {
  return ['screencast-frame', 'screenshot'].includes(String((event as { type?: Json } | null)?.type));
}

function unpack(zip: Uint8Array): Map<string, Buffer> {
  let leftBytes = MAX_UNPACKED_MB * MB;
  const files = unzipSync(zip, {
    filter: ({ originalSize }) => {
      leftBytes -= originalSize;
      if (leftBytes < 0) throw new Error('The trace is too large.');
      return true;
    },
  });
  return new Map(Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes)]));
}

function parse(line: string): Json {
  return JSON.parse(line) as Json;
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
