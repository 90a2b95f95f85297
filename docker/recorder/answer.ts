/** What the log keeps of an answer, whether the browser or Node received it. */

import { realNow } from '../playwright/internals/steady-clock.ts';
import { cleanLine, cleanUrl, isToken } from '../protocol/addresses.ts';
import { clip } from '../protocol/clip.ts';
import type { Certificate, LoggedRequest } from '../protocol/events.ts';

const DAY_MS = 86_400_000;
const VALUE_LENGTH = 120;

/** The text of an error page may follow a long head. */
export const SCANNED_BODY_BYTES = 64 * 1024;

const REQUEST_ID_HEADERS = [
  'x-request-id',
  'request-id',
  'x-correlation-id',
  'x-amzn-requestid',
  'x-amz-request-id',
  'x-ms-request-id',
  'x-vercel-id',
  'x-amz-cf-id',
  'cf-ray',
];

/** `url` is the request's whole address, against which a redirect's is resolved. */
export function answerFields(
  { type }: LoggedRequest,
  url: string,
  status: number,
  headers: Record<string, string | undefined>,
): Partial<LoggedRequest> {
  const { location } = headers;
  const redirects = status >= 300 && status < 400 && location !== undefined && URL.canParse(location, url);
  const traceParent = `${headers.traceresponse} ${headers['server-timing']}`;
  return {
    status,
    contentType: short(headers['content-type']?.split(';')[0]?.trim().toLowerCase()),
    location: redirects ? cleanUrl(new URL(location, url).href) : undefined,
    version: type === 'script' || type === 'stylesheet' ? short(headers.etag ?? headers['last-modified']) : undefined,
    requestId: short(REQUEST_ID_HEADERS.map((name) => headers[name]).find(Boolean)),
    traceId: /\b00-([\da-f]{32})-[\da-f]{16}-/.exec(traceParent)?.[1],
  };
}

/** An answer from another port than the one asked for is the only sign of a proxy that the environment or an argument set. */
export function serverFields({ url, via }: LoggedRequest, ip?: string, port?: number): Partial<LoggedRequest> {
  const asked = Number(/^\w+:\/\/[^/]*:(\d+)(?:\/|$)/.exec(url)?.[1] ?? (url.startsWith('https') ? 443 : 80));
  return { ip, port, via: via ?? (port && port !== asked ? 'proxy' : undefined) };
}

export function certificateOf(validTo: number, subject?: string, issuer?: string): Certificate | undefined {
  const daysLeft = Math.floor((validTo - realNow()) / DAY_MS);
  return validTo > 0 ? { validTo, daysLeft, subject: short(subject), issuer: short(issuer) } : undefined;
}

export function hasErrorText({ status = 0, contentType = 'text/plain' }: LoggedRequest): boolean {
  return status >= 400 && /^text\/|json|xml/.test(contentType);
}

/** What a person would read of a body, less any token in it. */
export function bodyStart(body: Buffer, contentType = ''): string | undefined {
  const text = body.toString('utf8', 0, SCANNED_BODY_BYTES);
  const markup = /<(script|style|svg|textarea)\b.*?(?:<\/\1>|$)|<!--.*?(?:-->|$)|<[^<>]*(?:>|$)/gis;
  const words = (/html|xml/.test(contentType) ? text.replace(markup, ' ') : text).replace(/\s+/g, ' ').trim();
  return cleanLine(words.replace(/[\w=+-]{16,}/g, (word) => (isToken(word) ? '***' : word))) || undefined;
}

function short(text: string | undefined): string | undefined {
  return text ? clip(text, VALUE_LENGTH) : undefined;
}
