/**
 * Things that tests do, for comparing a kept container with a fresh one. Each is the body of an async function that
 * returns what it finds, and then leaves something for a later run to find. It has the fixtures, `fs`, and a page that
 * is open at `SITE`.
 */

/** A process that has run these is clean, and serves the next run. */
export const UNDONE: Record<string, string> = {
  'a variable of the file': `return calls++;`,
  'a variable of the process': `const found = process.env.LEFT; process.env.LEFT = 'yes'; return found;`,
  'a deleted variable': `const found = process.env.PLAYWRIGHT_HTML_OPEN; delete process.env.PLAYWRIGHT_HTML_OPEN; return found;`,
  'the time zone': `const found = new Date(0).getHours(); process.env.TZ = 'Asia/Tokyo'; return found + ' ' + new Date(0).getHours();`,
  'a seeded Math.random': `const found = String(Math.random).length; Math.random = () => 0.5; return found;`,
  'a property on a class': `const found = Date.left; Date.left = 1; return found;`,
  'a wrapped fetch': `const real = fetch; fetch = function wrapped(...args) { return real(...args); }; return real.name;`,
  'a patched module': `const found = fs.promises.left; fs.promises.left = 1; return found;`,
  'the length of stack traces': `return Error.stackTraceLimit++;`,
  'an edited device': `return playwright.devices['Pixel 5'].viewport.width++;`,
  'a matcher': `const found = typeof expect(1).toBeLeft; expect.extend({ toBeLeft: () => ({ pass: true }) }); return found;`,
  'a selector engine': `await playwright.selectors.register('tag', () => ({ query: () => null, queryAll: () => [] })); return 'registered';`,
  'another attribute for test ids': `const found = await page.getByTestId('one').count(); playwright.selectors.setTestIdAttribute('id'); return found;`,
  'a property on the browser': `const found = browser.left; browser.left = 1; return found;`,
  'a listener on the browser': `const found = browser.listenerCount('disconnected'); browser.on('disconnected', () => {}); return found;`,
  'an interval': `const found = process.env.TICKED; setInterval(() => { process.env.TICKED = 'yes'; }, 1); return found;`,
  'a long timeout': `setTimeout(() => {}, 600_000); return 'set';`,
  'a server': `return new Promise((done) => require('node:net').createServer().on('error', done).listen(4001, () => done('listening')));`,
  "Node's connections": `return [await (await fetch(SITE + '/connection')).text(), await (await request.get(SITE + '/connection')).text()];`,
  'a request context left open': `const api = await playwright.request.newContext(); return (await api.get(SITE + '/cookie')).text();`,
  files: `const places = ['.', '..', process.env.HOME, process.env.TMPDIR, '/tmp'].map((place) => place + '/left');
    const found = places.filter(fs.existsSync); for (const path of places) fs.writeFileSync(path, ''); return found;`,
  'an edited file of the task': `const found = fs.statSync('package.json').size; fs.appendFileSync('package.json', ' '); return found;`,
  'a picture in the working folder': `const found = fs.existsSync('a/b.png'); await page.screenshot({ path: 'a/b.png' }); return found;`,
  'a saved login': `const found = fs.existsSync('/tmp/login.json'); await context.storageState({ path: '/tmp/login.json' }); return found;`,
  'a download': `const [download] = await Promise.all([page.waitForEvent('download'), page.click('a')]); return fs.readFileSync(await download.path(), 'utf8');`,
  'a write that fails': `try { fs.writeFileSync('nowhere/left', ''); } catch ({ code }) { return code; }`,
  cookies: `return page.evaluate(() => fetch('/cookie').then((reply) => reply.text()));`,
  "the browser's cache": `await page.evaluate(() => fetch('/cached')); return requests.filter((url) => url === '/cached').length;`,
  storage: `return page.evaluate(async () => {
    const found = [localStorage.length, sessionStorage.length, (await indexedDB.databases()).length, (await caches.keys()).length];
    localStorage.left = sessionStorage.left = 'yes';
    await Promise.all([caches.open('left'), new Promise((opened) => { indexedDB.open('left').onsuccess = opened; })]);
    return found;
  });`,
  'a service worker': `return page.evaluate(async () => {
    const found = (await navigator.serviceWorker.getRegistrations()).length;
    await navigator.serviceWorker.register('/worker.js');
    return found;
  });`,
  'a permission': `const found = await page.evaluate(async () => (await navigator.permissions.query({ name: 'geolocation' })).state);
    await context.grantPermissions(['geolocation']); return found;`,
  "the page's marks": `return page.evaluate(() => { performance.mark('left'); return performance.getEntriesByName('left').length; });`,
  'a context left open': `const found = browser.contexts().length; await browser.newPage(); return found;`,
};

const PASTE = `await page.focus('input'); await page.keyboard.press('Control+v'); const found = await page.inputValue('input');
  await page.fill('input', 'left'); await page.keyboard.press('Control+a'); await page.keyboard.press('Control+c'); return found;`;

/** After one of these the next run starts cold, and the warning has these words. */
export const NOT_UNDONE: Record<string, [words: string, body: string]> = {
  marks: ['performance.mark', `performance.mark('left'); return performance.getEntriesByName('left').length;`],
  'a counter of the console': ['console.count', `console.count('left'); return 'counted';`],
  'a global': [
    'globalThis',
    `const found = globalThis.left; Object.defineProperty(globalThis, 'left', { value: 1 }); return found;`,
  ],
  'a patched class': [
    '.getPrototypeOf',
    `const Locator = Object.getPrototypeOf(page.locator('a')); const found = Locator.left; Locator.left = 1; return found;`,
  ],
  'a frozen object': ['Object.freeze', `const found = Object.isFrozen(Math); Object.freeze(Math); return found;`],
  'name servers': [
    'dns.getServers',
    `const dns = require('node:dns'); const found = dns.getServers().includes('127.0.0.9'); dns.setServers(['127.0.0.9']); return found;`,
  ],
  'the order of addresses': [
    'net.getDefaultAutoSelectFamily',
    `const net = require('net'); const found = net.getDefaultAutoSelectFamily(); net.setDefaultAutoSelectFamily(!found); return found;`,
  ],
  'the mask of new files': ['process.umask', `return process.umask(0o77);`],
  'a diagnostics channel': [
    'diagnostics_channel',
    `const { channel } = require('node:diagnostics_channel'); const found = channel('left').hasSubscribers; channel('left').subscribe(() => {}); return found;`,
  ],
  'a timer that holds nothing open': [
    '.unref',
    `const found = process.env.WOKE; setTimeout(() => { process.env.WOKE = 'yes'; }, 2000).unref(); return found;`,
  ],
  'evaluated code': ['eval', `return (0, eval)('var left = (typeof left === "number" ? left : 0) + 1; left');`],
  'an ES module': [
    'import()',
    `fs.writeFileSync('state.mjs', 'export const calls = [];'); return (await import(process.cwd() + '/state.mjs')).calls.push(1);`,
  ],
  'a daemon': [
    'child_process',
    `const { execSync, spawn } = require('node:child_process'); const found = execSync('cat /proc/[0-9]*/cmdline || true').includes('sleep\\x00999');
    spawn('sleep', ['999'], { detached: true, stdio: 'ignore' }); return found;`,
  ],
  'a watcher of files': ['something running', `fs.watch('/usr', () => {}); return 'watching';`],
  'a picture outside the job': [
    '/var/tmp/',
    `const found = fs.existsSync('/var/tmp/left.png'); await page.screenshot({ path: '/var/tmp/left.png' }); return found;`,
  ],
  'a file in the image': [
    '/pandora/left',
    `const found = fs.existsSync('/pandora/left'); await fs.promises.writeFile('/pandora/left', ''); return found;`,
  ],
  'a file through a link': [
    '/work/link',
    `fs.symlinkSync('/opt', 'link'); const found = fs.existsSync('link/left'); fs.createWriteStream('link/left').end(); return found;`,
  ],
  'a video outside the job': [
    '/var/tmp/*',
    `const found = fs.readdirSync('/var/tmp').length; const filmed = await browser.newContext({ recordVideo: { dir: '/var/tmp' } });
    await filmed.newPage(); await filmed.close(); return found;`,
  ],
  'shared memory': [
    '/dev/shm/left',
    `const found = fs.existsSync('/dev/shm/left'); fs.writeFileSync('/dev/shm/left', ''); return found;`,
  ],
  pasting: ['clipboard', PASTE],
  'reading the clipboard': [
    'clipboard',
    `await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    return page.evaluate(async () => { const found = await navigator.clipboard.readText(); await navigator.clipboard.writeText('left'); return found; });`,
  ],
  "Chromium's own protocol": [
    '.newCDPSession',
    `const session = await context.newCDPSession(page); await session.send('Target.createTarget', { url: 'about:blank' });
    return (await session.send('Target.getTargets')).targetInfos.length;`,
  ],
  'a trace of the whole browser': [
    'Browser.startTracing',
    `await browser.startTracing(page, { categories: ['loading'] }); return 'tracing';`,
  ],
};

/** A test file with one test, `t`, which has a step and a metric for each habit. It serves its own site. */
export function specWith(habits: Record<string, string>): string {
  const steps = Object.entries(habits).map(
    ([name, body]) => `await test.step(${JSON.stringify(name)}, async () => {
      const found = await (async () => { ${body} })();
      test.info().annotations.push({ type: 'pandora.metric', description: ${JSON.stringify(name)} + '=found ' + found });
    });`,
  );
  return `import { test, expect } from '@playwright/test';
    import fs from 'node:fs';
    import { createServer } from 'node:http';
    const [SITE, requests] = ['http://localhost:4000', []];
    let calls = 0;
    function answer({ url, headers, socket }, reply) {
      requests.push(url);
      if (url === '/connection') return reply.end('request ' + (socket.requests = (socket.requests ?? 0) + 1));
      if (url === '/cookie') return reply.setHeader('set-cookie', 'left=1; max-age=999').end(headers.cookie ?? 'no cookie');
      if (url === '/cached') return reply.setHeader('cache-control', 'max-age=999').end();
      if (url === '/worker.js') return reply.setHeader('content-type', 'text/javascript').end();
      if (url === '/file') return reply.setHeader('content-disposition', 'attachment').end('a file');
      reply.setHeader('content-type', 'text/html').end('<input data-testid="one"><a href="/file">File</a>');
    }
    test('t', async ({ page, context, browser, playwright, request }) => {
      await new Promise((listening) => createServer(answer).listen(4000, listening));
      await page.goto(SITE);
      ${steps.join('\n')}
    });`;
}
