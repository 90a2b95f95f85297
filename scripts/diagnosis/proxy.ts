/** Runs in a container before Gitea, and breaks it as `PUT /breakage/N` says. A second one plays a third party. */
import { createServer, type IncomingMessage, type ServerResponse, request as send } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { BREAKAGES, type Breakage, type Exchange } from './breakages.ts';

const { UPSTREAM, THIRD_PARTY, PORT } = process.env;
let breakage: Breakage | undefined;

createServer((request, reply) => {
  const chosen = /^\/breakage\/(-?\d+)$/.exec(request.url ?? '')?.[1];
  if (chosen === undefined) return void relay(request, reply).catch(() => reply.destroy());
  breakage = BREAKAGES[Number(chosen)];
  reply.end();
}).listen(Number(PORT));

async function relay(request: IncomingMessage, reply: ServerResponse): Promise<unknown> {
  const { method, url = '/' } = request;
  const sent = {
    url,
    body: String(await buffer(request)),
    headers: { ...request.headers, 'accept-encoding': 'identity' },
  };
  let [delayMs, change, changedHeaders] = [0, (body: string) => body, {}];
  const exchange: Exchange = {
    line: `${method} ${url.replace(/\?.*/, '')}`,
    answer: (status, body, headers) =>
      void reply.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body),
    delay: (ms) => {
      delayMs = ms;
    },
    edit: (edit, headers = {}) => {
      [change, changedHeaders] = [edit, headers];
    },
    alter: (alter) => alter(sent),
  };
  if (breakage?.on.test(exchange.line)) breakage.does(exchange);
  if (reply.writableEnded || delayMs === Number.POSITIVE_INFINITY) return;
  await sleep(delayMs);
  if (!UPSTREAM) return reply.writeHead(200, { 'content-type': 'text/javascript' }).end('window.tags = [];');

  const headers = { ...sent.headers, 'content-length': Buffer.byteLength(sent.body) };
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    send(UPSTREAM + sent.url, { method, headers }, resolve)
      .on('error', reject)
      .end(sent.body);
  });
  // One character for each byte leaves any file as it is.
  const text = (await buffer(answer)).toString('latin1');
  const isPage = answer.headers['content-type']?.startsWith('text/html');
  const body = change(
    isPage ? text.replace('</head>', `<script async src="${THIRD_PARTY}/tags.js"></script></head>`) : text,
  );
  const { 'transfer-encoding': _, ...kept } = answer.headers;
  return reply
    .writeHead(answer.statusCode ?? 502, { ...kept, 'content-length': body.length, ...changedHeaders })
    .end(body, 'latin1');
}
