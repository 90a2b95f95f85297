/** Needs the English of Playwright's call logs and assertions. What is reworded is left out of an error's first line. */

import { cleanUrl } from '../../protocol/addresses.ts';
import { clip } from '../../protocol/clip.ts';
import type { Exchange, Failure } from '../../protocol/failure.ts';

/** Stack frames, and the lines of a source excerpt, as a syntax error carries them in its message. */
const NOISE = /^\s+at .*(?::\d+:\d+\)?|<anonymous>\)?|\(index \d+\))$|^\s*(?:>\s*)?\d+ \|(?: |$)|^\s+\|[\s^]*$/;

/** The lines of a call log that say what Playwright was waiting for, and why. Others can echo a password or a cookie. */
const WAITING_FOR = /^(?:waiting for (?:locator|getBy|frame|event|navigation|response|request)|navigating to)/;
const OBSTACLE =
  /^element is (?:not \w+|outside of the viewport)$|intercepts pointer events$|^did not find some options$/;
const NAVIGATING = /^waiting for (?:scheduled navigations|.*navigation to finish)/;
const AWAITS_LOAD = /^\w*Error: (?:page|frame)\.(?:goto|reload|goBack|goForward|setContent|waitForLoadState): /;

const REBUFFED =
  /CONN(?:ECTION_)?(?:REFUSED|RESET|CLOSED)|ERR_(?:EMPTY_RESPONSE|TUNNEL|PROXY|SOCKS)|socket hang up|[Pp]roxy (?:conn|rej)/;

const VALUE_LENGTH = 120;
const LOCATOR_NOUNS: Record<string, string> = { Placeholder: 'field', Label: 'field', Text: 'text', AltText: 'image' };

/** A message as an operator reads it. */
export function readable(message: string): string {
  const { text, log } = split(message);
  const why = [
    /^Locator:/m.test(text) ? undefined : log.find((line) => WAITING_FOR.test(line)),
    lastObstacle(log),
    log.findLast((line) => NAVIGATING.test(line))?.replace(/".*"/, (url) => `"${cleanUrl(url.slice(1, -1))}"`),
  ];
  const lines = [...text.split('\n').map((line) => line.trimEnd()), ...why];
  return lines.filter((line) => line && !NOISE.test(line)).join('\n');
}

/** What the call behind a message was doing, and what stood in its way. */
export function detailsOf(message: string): Omit<Failure, 'cause'> {
  const { text, log } = split(message);
  const locator =
    /^Locator: +(.*)/m.exec(text)?.[1] ??
    log.map((line) => /^waiting for ((?:locator|getBy|frameLocator).*\))/.exec(line)?.[1]).find(Boolean);
  const waitedMs = /[Tt]imeout(?: of|:)? +(\d+)ms/.exec(message)?.[1];
  const obstacle = lastObstacle(log);
  const [expected, received] = ['Expected', 'Received'].map(
    (word) => new RegExp(`^${word}(?: \\w+)?: +(.*)`, 'm').exec(text)?.[1],
  );
  return {
    waitedMs: waitedMs === undefined ? undefined : Number(waitedMs),
    element: locator && elementInWords(locator),
    state: locator ? stateOf(text, log, obstacle) : undefined,
    cover: obstacle && coverIn(obstacle),
    compared:
      expected && received
        ? { expected: clip(expected, VALUE_LENGTH), received: clip(received, VALUE_LENGTH) }
        : undefined,
    label: /^Error: (?!expect[.(]|Timed out )(.{1,200})\n+(?:Timed out .* for )?expect[.(]/.exec(text)?.[1],
    request: requestIn(text, log),
    awaitsLoad: AWAITS_LOAD.test(text) || undefined,
    rebuffed: REBUFFED.test(text) || undefined,
    download: /^\w*Error: download\.\w+: /.test(text) || undefined,
  };
}

export function elementInWords(locator: string): string {
  return clip(inWords(locator), VALUE_LENGTH);
}

function split(message: string): { text: string; log: string[] } {
  const [text = '', log = ''] = message.split(/^(?:Call log:|=+ logs =+)$/m);
  return { text, log: log.split('\n').map((line) => line.replace(/^\s*(?:- )?(?:\d+ × )?/, '').trimEnd()) };
}

/** An obstacle that the action got past in the end explains nothing. */
function lastObstacle(log: string[]): string | undefined {
  const last = log.findLast((line) => OBSTACLE.test(line) || / action done$/.test(line));
  return last && OBSTACLE.test(last) ? last : undefined;
}

function stateOf(text: string, log: string[], obstacle: string | undefined): Failure['state'] {
  if (obstacle?.endsWith('pointer events')) return 'covered';
  if (obstacle) return /not (?:visible|enabled|editable|stable)$/.exec(obstacle)?.[0] as Failure['state'];
  if (/^(?:Error: |Received: <)element\(s\) not found/m.test(text)) return 'missing';
  const found = /^(?:Received|Expected)|strict mode/m.test(text) || log.some((line) => /^locator resolved/.test(line));
  return found ? undefined : 'missing';
}

/** The log names the element under the pointer, and then the outermost one that it belongs to. */
function coverIn(obstacle: string): string | undefined {
  const tag = /(?:^|.* from )<([\w-]+)([^>]*)>.* intercepts pointer events$/.exec(obstacle.replace(/^.* from </, '<'));
  if (!tag) return undefined;
  const [id, className] = ['id', 'class'].map((name) => new RegExp(` ${name}="([^" ]+)`).exec(tag[2] ?? '')?.[1]);
  return clip(id ? `#${id}` : `${tag[1]}${className ? `.${className}` : ''}`, VALUE_LENGTH);
}

function requestIn(text: string, log: string[]): Exchange | undefined {
  const [, method, url] = log.map((line) => /^→ ([A-Z]+) (\S+)/.exec(line)).findLast(Boolean) ?? [];
  if (url) {
    const status = /^← (\d{3})/.exec(log.findLast((line) => /^[→←] /.test(line)) ?? '')?.[1];
    return { method, url: cleanUrl(url), status: status === undefined ? undefined : Number(status) };
  }
  const page =
    /^.*(?:net::ERR_\w+) at (https?:\S+)/.exec(text)?.[1] ??
    log.map((line) => /^navigating to "(https?:.*?)"/.exec(line)?.[1]).find(Boolean);
  if (page) return { url: cleanUrl(page) };
  // Node's fetch names only the host, and only in its cause.
  const host = /^Caused by: .*(?:getaddrinfo \w+ (\S+)|connect \w+ (\S+):\d+)/m.exec(text)?.slice(1).find(Boolean);
  return host ? { url: `//${host.includes(':') ? `[${host}]` : host}` } : undefined;
}

/** A plain `getBy` locator as a person would say it. Any other stays as it was written. */
export function inWords(locator: string): string {
  const [, role, name] = /^getByRole\('(\w+)'(?:, \{ name: '([^']*)'(?:, exact: true)? \})?\)$/.exec(locator) ?? [];
  if (role) return name === undefined ? role : `${role} "${name}"`;
  const [, by = '', words] = /^getBy(\w+)\('([^']*)'(?:, \{ exact: true \})?\)$/.exec(locator) ?? [];
  if (words !== undefined) return `${LOCATOR_NOUNS[by] ?? 'element'} "${words}"`;
  return /^locator\('([^']*)'\)$/.exec(locator)?.[1]?.replace(/^/, 'element ') ?? locator;
}
