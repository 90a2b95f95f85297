/** Takes out of addresses what may be a token or a session id. The runner cannot mask those, since it does not know them. */
import { clip } from './clip.ts';

/** Stands for a part of a path that is left out, or that differs from run to run. */
export const ID = ':id';

const URL_LENGTH = 300;
const LINE_LENGTH = 300;
const SCANNED_LENGTH = 4000;

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
/** As ASP.NET writes a session into a path when it has no cookie. */
const COOKIELESS_SESSION = /^\((?:[A-Z]\(.+\))+\)$/;
/** The hash in such a file's name is its version. */
const BUILT_FILE = /\.(?:m?js|css|wasm|woff2?)$/;

/** An address with no login, query, `;` parameter or token, and with no fragment but a `#/` route. Its letters are readable. */
export function cleanUrl(url: string): string {
  const [, origin = '', path = '', route = ''] =
    /^([a-z][a-z\d+.-]*:\/\/[^/?#]*)?([^?#]*)[^#]*(#!?\/[^?#&]*)?/i.exec(clip(url, SCANNED_LENGTH)) ?? [];
  const host = origin.replace(/\/\/.*@/s, '//').replace(/;.*/s, '');
  return clip(host + (path + route).replace(/[^/#]+/g, cleanSegment), URL_LENGTH);
}

/** The host and port of a clean address. Unlike `URL`, it also takes one in which a secret has been masked. */
export function hostOf(url: string): string {
  return url.split('/')[2] ?? '';
}

export function hostnameOf(url: string): string {
  return hostOf(url).replace(/:\d+$|[[\]]/g, '');
}

/** The first line of a text, with each address in it cleaned. */
export function cleanLine(text: string): string {
  const [line = ''] = clip(text.trimStart(), SCANNED_LENGTH).split('\n', 1);
  const bare = line.replace(/:\/\/[^\s/?#]*@/g, '://');
  return clip(bare.replace(/\S+/g, cleanWord), LINE_LENGTH);
}

/** Whether a word is long and random enough to be a token or a session id. */
export function isToken(word: string): boolean {
  if (word.length < 16) return false;
  if (UUID.test(word)) return true;
  const runs = word.match(/[A-Za-z\d]{16,}/g) ?? [];
  if (runs.some((run) => /\d[A-Za-z]+\d|\d{16}/.test(run))) return true;
  // Random letters change case far more often than words do.
  const pieces = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return /^(?=.*[a-z][A-Z])[\w=+-]{20,}$/.test(word) && word.length / pieces.length < 3.2;
}

function cleanWord(word: string): string {
  const bare = word.replace(/(\/[^/?#;]*)[?#;].*|\?[^=]*=.*/, '$1');
  // What follows two slashes is a host.
  return bare.replace(/(?<=(?<!\/)\/)[^/]+/g, (segment) => (hidesToken(segment) ? ID : segment));
}

function cleanSegment(segment: string): string {
  const readable = segment.replace(/;.*/s, '').replace(/(?:%[89a-f][\da-f])+/gi, lettersOf);
  return hidesToken(readable) ? ID : readable;
}

function hidesToken(segment: string): boolean {
  return COOKIELESS_SESSION.test(segment) || (!BUILT_FILE.test(segment) && isToken(segment));
}

/** Anything but letters stays escaped, since it could be invisible or turn the text around. */
function lettersOf(escaped: string): string {
  const text = Buffer.from(escaped.replaceAll('%', ''), 'hex').toString();
  return /^[\p{L}\p{M}\p{N}]+$/u.test(text) ? text : escaped;
}
