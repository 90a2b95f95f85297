/** Which of a run's addresses are the site's own, how they are written, and which of two runs' requests are the same. */
import { getDomain } from 'tldts';
import { hostnameOf, hostOf } from '../../docker/protocol/addresses.ts';
import { type EventLog, isNavigation, type LoggedRequest } from '../../docker/protocol/events.ts';

const MAX_ADDRESS_LENGTH = 140;

/** The types of request whose address alone does not say what they are for. */
const NOUNS: Record<string, string> = {
  script: 'script',
  stylesheet: 'style sheet',
  websocket: 'socket',
  image: 'image',
  font: 'font',
};

export class Site {
  readonly #opened: string;
  readonly #domains: Set<string>;

  /** The site is every domain whose page the test was on, or to which the test itself sent a request. */
  constructor({ requests }: Pick<EventLog, 'requests'>) {
    const visited = requests.filter((request) => isNavigation(request) || request.from === 'test');
    const opened = visited.find(isNavigation) ?? visited[0];
    this.#opened = opened?.url ?? '';
    this.#domains = new Set(visited.map(({ url }) => domainOf(url)));
  }

  owns(url: string): boolean {
    return this.#domains.has(domainOf(url));
  }

  /** The path, after its host if that is not the one that the test opened. */
  address(url: string): string {
    if (hostOf(url) === hostOf(this.#opened)) return shortened(pathOf(url));
    // A port is shown only where nothing else tells the two hosts apart.
    return shortened((hostnameOf(url) === hostnameOf(this.#opened) ? hostOf(url) : hostnameOf(url)) + pathOf(url));
  }

  /** As in `/cart`, `POST /api/cart` or `script cdn.example/app.js`. A slash alone would not be read as a page. */
  name(request: LoggedRequest): string {
    const name = `${nounOf(request)} ${this.address(request.url)}`.trim();
    return name === '/' ? 'the page /' : name;
  }
}

export function isApiCall({ type }: LoggedRequest): boolean {
  return type === 'xhr' || type === 'fetch';
}

export function nounOf(request: LoggedRequest): string {
  const { type, method } = request;
  if (type !== 'document') return NOUNS[type] ?? method;
  return method !== 'GET' ? method : isNavigation(request) ? '' : 'frame';
}

/** Host and path, with `*` for each number, id and hash of a build, which differ from run to run. */
export function addressKey(url: string): string {
  return shortened(hostOf(url) + pathOf(url).replace(/[a-z\d]+/gi, (word) => (looksLikeId(word) ? '*' : word)));
}

export function requestKey({ method, url }: LoggedRequest): string {
  return `${method} ${addressKey(url)}`;
}

/** A message without the numbers and ids that differ each time that it is written. */
export function textKey(text: string): string {
  return text.replace(/\w+/g, (word) => (/\d/.test(word) ? '*' : word)).slice(0, MAX_ADDRESS_LENGTH);
}

function looksLikeId(word: string): boolean {
  return /^\d+$/.test(word) || (word.length >= 4 && /\d/.test(word));
}

function pathOf(url: string): string {
  return url.replace(/^[a-z]*:?\/\/[^/]*/i, '') || '/';
}

function domainOf(url: string): string {
  const hostname = hostnameOf(url);
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

function shortened(address: string): string {
  const half = MAX_ADDRESS_LENGTH / 2;
  return address.length <= MAX_ADDRESS_LENGTH
    ? address
    : `${address.slice(0, half)}…${address.slice(1 - half)}`.toWellFormed();
}
