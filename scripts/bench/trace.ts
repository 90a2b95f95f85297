/** A real trace of a chosen size, from Chromium on this machine, of a site whose pages are made up. */
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { PNG } from 'pngjs';
import { launchBrowser } from '../stand-in/browser.ts';

export const TRACED_SECRET = 'correct-horse-9';

/** Real code, of which each page loads a part as its script. */
const CODE = readFileSync(createRequire(import.meta.url).resolve('playwright-core/lib/utilsBundle'), 'utf8');

/** Each page adds about 1 MB: a table of 500 rows, a script, an answer of JSON, and a photograph. */
export async function recordTrace(path: string, pages: number): Promise<void> {
  await using browser = await launchBrowser();
  const site = createServer(({ url = '' }, reply) => {
    const { type, body } = answerTo(url.replace(/.*\//, ''));
    reply.writeHead(200, { 'content-type': type, 'set-cookie': `session=${randomUUID()}; Path=/` }).end(body);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const context = await browser.newContext({ baseURL: `http://127.0.0.1:${(site.address() as AddressInfo).port}` });
  await context.tracing.start({ screenshots: true, snapshots: true });
  const page = await context.newPage();
  for (let number = 0; number < pages; number++) {
    await page.goto(`/${number}/`);
    await page.getByLabel('Password').fill(TRACED_SECRET);
    await page.evaluate('fetch("orders").then((answer) => answer.json())');
  }
  await context.tracing.stop({ path });
  site.close();
}

function answerTo(file: string): { type: string; body: string | Buffer } {
  const orders = (count: number): { id: string; link: string; note: string }[] =>
    Array.from({ length: count }, (_, index) => ({
      id: randomUUID(),
      link: `/o?n=${index}&a=%C3%B1`,
      note: 'Late "again"',
    }));
  if (file === 'photo') return { type: 'image/png', body: noise(440) };
  if (file === 'orders') return { type: 'application/json', body: JSON.stringify(orders(2000)) };
  if (file === 'app') {
    const start = Math.floor(Math.random() * (CODE.length - 300_000));
    return { type: 'text/javascript', body: CODE.slice(start, start + 300_000) };
  }
  const rows = orders(500).map(({ id, link, note }) => `<tr><td><a href="${link}">${id}</a><td>${note}`);
  const body = `<label>Password <input type="password"></label><img src="photo"><script src="app"></script>`;
  return { type: 'text/html', body: `${body}<table>${rows.join('')}</table>` };
}

/** A square picture that no compression shrinks, as a photograph. */
function noise(side: number): Buffer {
  return PNG.sync.write(Object.assign(new PNG({ width: side, height: side }), { data: randomBytes(side * side * 4) }));
}
