/** The ways in which the proxy breaks Gitea, each with what the monitor must say of it. */

/** A request on its way through the proxy. */
export interface Exchange {
  /** As in `GET /user/login`, without the query. */
  line: string;
  /** Answers in Gitea's place. */
  answer(status: number, body?: string, headers?: Record<string, string>): void;
  /** Passes it on after a delay. `Infinity` never does. */
  delay(ms: number): void;
  /** Changes the text of Gitea's answer, or its headers. */
  edit(change: (body: string) => string, headers?: Record<string, string>): void;
  /** Changes the request before Gitea sees them. */
  alter(change: (request: { url: string; body: string; headers: Record<string, unknown> }) => void): void;
}

export interface Breakage {
  name: string;
  /** The requests that it touches. */
  on: RegExp;
  does(exchange: Exchange): void;
  /** What the error's first line must match, or `What changed` in the second run if the test still passes. */
  named: RegExp;
  /** `Failure cause`. It is `none` where the test still passes. */
  cause: string;
}

const MAINTENANCE = '<title>Maintenance</title><h1>We will be back soon</h1><p>Please try again later.</p>';

/** Those that the diagnosis was designed for. */
const FORESEEN: Breakage[] = [
  {
    name: 'The login answers 500',
    on: /^POST \/user\/login$/,
    does: (exchange) => exchange.answer(500, 'database is locked'),
    named: /POST \/user\/login answered 500/,
    cause: 'http',
  },
  {
    name: "The dashboard's API answers 502",
    on: /^GET \/repo\/search$/,
    does: (exchange) => exchange.answer(502, 'Bad gateway'),
    named: /GET \/repo\/search answered 502/,
    cause: 'http',
  },
  {
    name: 'That API hangs',
    on: /^GET \/repo\/search$/,
    does: (exchange) => exchange.delay(Number.POSITIVE_INFINITY),
    named: /GET \/repo\/search was still pending/,
    cause: 'timeout',
  },
  {
    name: 'The main script is missing',
    on: /^GET \/assets\/js\/index\.js$/,
    does: (exchange) => exchange.answer(404),
    named: /script \/assets\/js\/index\.js answered 404/,
    cause: 'http',
  },
  {
    name: 'The main script throws',
    on: /^GET \/assets\/js\/index\.js$/,
    does: (exchange) => exchange.edit((body) => `window.settings.load();${body}`),
    named: /the page threw ".*reading 'load'/,
    cause: 'script',
  },
  {
    name: "A third party's script hangs",
    on: /^GET \/tags\.js$/,
    does: (exchange) => exchange.delay(Number.POSITIVE_INFINITY),
    named: /script [\d.]+\/tags\.js was still pending/,
    cause: 'timeout',
  },
  {
    name: 'A button is renamed',
    on: /^GET \/user\/login$/,
    does: (exchange) => exchange.edit((body) => body.replace(/(<button[^>]*primary[^>]*>\s*)Sign In/, '$1Continue')),
    named: /button "Sign In" is now "Continue"/,
    cause: 'locator',
  },
  {
    name: 'A maintenance page answers 200',
    on: /^GET \/user\/login$/,
    does: (exchange) => exchange.answer(200, MAINTENANCE),
    named: /the page now says "We will be back soon"/,
    cause: 'locator',
  },
  {
    name: 'The session is lost',
    on: /^GET \/$/,
    does: (exchange) => exchange.answer(302, '', { location: '/user/login', 'set-cookie': 'i_like_gitea=; Path=/' }),
    named: /\/ now redirects to \/user\/login/,
    cause: 'http',
  },
  {
    name: 'A style sheet is lost, and the test passes',
    on: /^GET \/assets\/css\/theme-/,
    does: (exchange) => exchange.answer(404),
    named: /style sheet \/assets\/css\/theme-gitea-auto\.css answered 404/,
    cause: 'none',
  },
  {
    name: 'The list of issues is 6 s late, and the test passes',
    on: /^GET \/monitor\/shop\/issues$/,
    does: (exchange) => exchange.delay(6000),
    named: /Step "list issues" took .*\/monitor\/shop\/issues took/,
    cause: 'none',
  },
];

const CONSENT = `addEventListener('DOMContentLoaded', () => document.body.insertAdjacentHTML('beforeend',
  '<div id="consent" style="position:fixed;inset:0;z-index:9999;background:#fffc"><h2>We value your privacy</h2><button>Agree</button></div>'))`;

/** Those that were thought up once it had been written. */
const UNFORESEEN: Breakage[] = [
  {
    name: 'The password has been changed',
    on: /^POST \/user\/login$/,
    does: (exchange) =>
      exchange.alter((request) => Object.assign(request, { body: request.body.replace('password=', 'password=x') })),
    named: /Username or password is incorrect/,
    cause: 'http',
  },
  {
    name: 'A new security policy forbids the scripts',
    on: /^GET \/$/,
    does: (exchange) => exchange.edit((body) => body, { 'content-security-policy': "script-src 'unsafe-inline'" }),
    named: /Content.Security.Policy|\bcsp\b/i,
    cause: 'script',
  },
  {
    name: "The API's JSON is cut short",
    on: /^GET \/repo\/search$/,
    does: (exchange) => exchange.edit((body) => body.slice(0, -12)),
    named: /JSON/,
    cause: 'script',
  },
  {
    name: 'The list of issues comes up empty',
    on: /^GET \/monitor\/shop\/issues$/,
    does: (exchange) => exchange.alter((request) => Object.assign(request, { url: `${request.url}?state=closed` })),
    named: /No results/,
    cause: 'locator',
  },
  {
    name: 'A consent banner covers the page',
    on: /^GET \/user\/login$/,
    does: (exchange) => exchange.edit((body) => body.replace('</head>', `<script>${CONSENT}</script></head>`)),
    named: /We value your privacy/,
    cause: 'locator',
  },
  {
    name: 'The site turns Spanish',
    on: /^GET /,
    does: (exchange) => exchange.alter(({ headers }) => Object.assign(headers, { 'accept-language': 'es-ES' })),
    named: /is now "Nombre de usuario|now says "Iniciar sesión"/i,
    cause: 'locator',
  },
  {
    name: 'A cache drops the cookies',
    on: /^GET \/$/,
    does: (exchange) => exchange.alter(({ headers }) => Object.assign(headers, { cookie: '' })),
    named: /now says "Gitea: Git with a cup of tea"/,
    cause: 'locator',
  },
  {
    name: 'A page claims a compression that it lacks',
    on: /^GET \/monitor\/shop$/,
    does: (exchange) => exchange.edit((body) => body, { 'content-encoding': 'gzip' }),
    named: /\/monitor\/shop .*CONTENT_DECODING_FAILED/,
    cause: 'connection',
  },
];

export const BREAKAGES: readonly Breakage[] = [...FORESEEN, ...UNFORESEEN];
