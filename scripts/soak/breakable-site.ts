/** What a page answers once it is broken. */
export type Breakage = 'error' | 'empty' | 'slow' | 'greedy' | 'windows' | 'chatty' | 'slug' | 'popup';

/**
 * A site whose `/BREAKAGE/ID` is healthy until a file named ID exists. A healthy answer is a page with a button, and has
 * a header `x-name`.
 */
export const BREAKABLE_SITE = `const PAGE = '<button>Buy</button>';
const script = (code) => '<script>' + code + '</script>';
const BROKEN = {
  error: (reply) => reply.writeHead(500).end('Sorry'),
  empty: (reply) => reply.end(PAGE),
  slow: (reply) => setTimeout(() => reply.end(PAGE), 3000),
  greedy: (reply) => reply.end(script('const kept = []; setInterval(() => kept.push(new Uint8Array(3e7).fill(1)), 20)')),
  windows: (reply) => reply.end(script('const kept = new Uint8Array(2e7).fill(1); setInterval(() => open(location, "_blank", "noopener"), 500)')),
  chatty: (reply) => reply.end(PAGE + script('setInterval(() => { for (let n = 0; n < 100; n++) console.log({ n }); }, 10)')),
  slug: (reply) => {
    const word = () => ['lost', 'cart', 'gone', 'away', 'shut', 'late', 'busy', 'full'][Math.floor(Math.random() * 8)];
    reply.writeHead(302, { location: '/sorry/' + [word(), word(), word()].join('-') }).end();
  },
  popup: (reply) => reply.end(script('setTimeout(() => open("/sorry/offer"), 300)')),
};
require('node:http').createServer(({ url }, reply) => {
  const [, how, id = 'none'] = url.split('/');
  reply.setHeader('content-type', 'text/html');
  if (how === 'sorry') reply.end('Sorry');
  else if (BROKEN[how] && require('node:fs').existsSync(id)) BROKEN[how](reply);
  else reply.setHeader('x-name', 'Ana').end(PAGE);
}).listen(process.env.PORT);`;
