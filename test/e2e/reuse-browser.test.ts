import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { STORE_FOLDER } from '../../plugin/view/formats/kept-runs.ts';
import { launchSite } from '../../scripts/environment/site.ts';
import { spawnBinary } from '../support/binary.ts';
import { makeAuthority } from '../support/certificates.ts';
import { CONTRACT_IMAGE, docker, waitFor } from '../support/engine.ts';
import { tempDir, writeTree } from '../support/files.ts';
import { keptTask } from '../support/kept-task.ts';
import { type Monitored, writeConf } from '../support/monitor.ts';
import { createNetwork } from '../support/network.ts';
import { PROXY_SERVER } from '../support/proxy.ts';
import { shopUrl, startSite } from '../support/site.ts';
import { NO_SSHD, startSshd } from '../support/sshd.ts';

const REUSE = { reuse_browser: 1 };

/** The start of a test file: `tell` reports a value, and `processes` the ids of Playwright's worker and of its browser. */
const PRELUDE = `
  import { test, expect } from '@playwright/test';
  import fs from 'node:fs';
  const tell = (name, value) => test.info().annotations.push({ type: 'pandora.metric', description: name + '=' + value });
  const processes = () => {
    const read = (pid, file) => fs.existsSync('/proc/' + pid) ? fs.readFileSync('/proc/' + pid + '/' + file, 'utf8') : '';
    const own = fs.readdirSync('/proc').filter((pid) => pid > 0 && read(pid, 'stat').split(') ')[1]?.split(' ')[1] == process.pid && read(pid, 'cmdline').includes('user-data-dir'));
    tell('processes', 'pids ' + [require('node:os').hostname(), process.ppid, process.pid, ...own].join(' '));
  };`;

function told(run: Monitored, title = 't'): Record<string, unknown> {
  const agent = run.agent(title);
  expect(agent.module('Global status')).toMatchObject({ data: 1 });
  const metrics = agent.modules.filter(({ extra_data }) => extra_data?.startsWith('pw:metric:'));
  return Object.fromEntries(metrics.map(({ name, data }) => [name, data]));
}

test('the same processes and browser serve each run, and each is a first visit', async () => {
  const authority = makeAuthority();
  const network = await createNetwork();
  const site = () =>
    launchSite(
      docker,
      CONTRACT_IMAGE,
      `let served = 0;
    require('https').createServer(require('./pair.json'), (request, reply) => {
      const { socket, url, headers } = request;
      if (url === '/cached') return reply.setHeader('cache-control', 'max-age=999').end(String(++served));
      if (url === '/sw.js') return reply.setHeader('content-type', 'text/javascript').end('');
      socket.requests = (socket.requests ?? 0) + 1;
      reply.setHeader('set-cookie', 'seen=1; max-age=999').setHeader('content-type', 'text/html');
      reply.end([headers.cookie ?? 'no cookie', socket.isSessionReused() ? 'resumed' : 'new session', 'request ' + socket.requests].join(', '));
    }).setTimeout(0).listen(443).keepAliveTimeout = 600_000;`,
      {
        port: 443,
        files: { 'pair.json': JSON.stringify(authority.issue('a.test', 45)) },
        flags: network.flags('a.test'),
      },
    );
  const spec = `${PRELUDE}
    import https from 'node:https';
    let calls = 0;
    const loadedAt = Date.now();
    test('t', async ({ page, request }) => {
      processes();
      tell('loaded', loadedAt);
      await page.goto('https://a.test/');
      tell('page', await page.locator('body').innerText());
      tell('request', await (await request.get('https://a.test/')).text());
      tell('fetch', await (await fetch('https://a.test/')).text());
      tell('https', await new Promise((got) => https.get('https://a.test/', (reply) => reply.on('data', got))));
      tell('served', await page.evaluate(() => fetch('/cached').then((reply) => reply.text())));
      tell('stored', await page.evaluate(async () => {
        const found = [localStorage.length, (await indexedDB.databases()).length, (await navigator.serviceWorker.getRegistrations()).length];
        localStorage.seen = 'yes';
        await new Promise((opened) => { indexedDB.open('db').onsuccess = opened; });
        await navigator.serviceWorker.register('/sw.js');
        return 'found ' + found.join(' ');
      }));

      const places = ['.', '..', process.env.HOME, process.env.TMPDIR, '/tmp'];
      tell('files', places.filter((place) => fs.existsSync(place + '/left')).join() || 'none');
      for (const place of places) fs.writeFileSync(place + '/left', '');

      const shared = [process.env, Math, fs];
      tell('state', 'found ' + [calls++, shared.filter((object) => object.left).length].join(' '));
      for (const object of shared) object.left = 'yes';
      setInterval(() => { Math.left = 'yes'; }, 5);
      await new Promise((listening) => require('node:net').createServer().listen(4000, listening));
    });`;
  const task = keptTask({ ...REUSE, ca_bundle: authority.cert, docker_network: network.name, page_metrics: true });
  const former = await site();
  onTestFinished(former.stop);
  const runs = [await task.run(spec), await task.run(spec)];
  // The name moves to another address.
  onTestFinished((await site()).stop);
  await former.stop();
  runs.push(await task.run(spec));

  const seen = runs.map((run) => told(run));
  const first = 'no cookie, new session, request 1';
  const visits = { page: first, request: first, fetch: first, https: first };
  const clean = { stored: 'found 0 0 0', files: 'none', state: 'found 0 0' };
  const processes = seen[0]?.processes;
  expect(processes).toMatch(/^pids \w+ \d+ \d+ \d+$/);
  expect(seen).toMatchObject([1, 2, 1].map((served) => ({ ...visits, ...clean, processes, served })));
  expect(new Set(seen.map(({ loaded }) => loaded)).size).toBe(3);
  expect(seen).toMatchObject(Array(3).fill({ 'Certificate days left': 44, Requests: seen[0]?.Requests }));
});

test("a project's set-up runs each time, through a proxy and with debug, and a failure or an edit starts afresh", async () => {
  const network = await createNetwork();
  await startSite(PROXY_SERVER, { flags: network.flags('proxy.test') });
  const project = (fails: string, edit = '') => ({
    'playwright.config.ts': `export default { globalSetup: './setup.ts', retries: 1 };`,
    'setup.ts': `export default () => { process.env.TOKEN ??= 'token ' + Math.random(); };`,
    'helper.ts': `export const session = { logins: 0 };${edit}`,
    'fails.txt': fails,
    'a.spec.ts': `${PRELUDE}
      import { session } from './helper';
      const loggedIn = test.extend({ login: [({}, use) => use(++session.logins + ' ' + Math.random()), { scope: 'worker' }] });
      loggedIn('t', async ({ page, login }, { retry }) => {
        processes();
        tell('token', process.env.TOKEN);
        tell('login', 'login ' + login);
        await page.goto('http://inside.test/');
        expect(String(retry)).not.toBe(fs.readFileSync('fails.txt', 'utf8'));
      });`,
  });
  const [proxy, root] = ['http://ann:s3cr%40t%2Fpw@proxy.test:8080', tempDir()];
  const task = keptTask(
    { ...REUSE, proxy, docker_network: network.name, debug: true },
    { args: ['--debug-root', root] },
  );
  const [seen, evidence] = [[], []];
  for (const files of [project('no'), project('no'), project('0'), project('no'), project('no', '// edited')]) {
    const run = await task.run(files);
    expect(run.info).not.toContain('starts cold');
    seen.push(told(run, 'a.spec.ts > t'));
    evidence.push(
      String(readdirSync(root, { recursive: true }).filter((path) => !String(path).startsWith(STORE_FOLDER)))
        .match(/\w+\.(?:png|zip|webm)/g)
        ?.sort(),
    );
  }
  expect(evidence.slice(1, 4)).toEqual([undefined, ['screenshot.png', 'trace.zip', 'video.webm'], undefined]);

  const ids = seen.map(({ processes }) => processes);
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3, 4]);
  expect(new Set(seen.flatMap(({ token, login }) => [token, login])).size).toBe(10);
  expect(seen.map(({ login }) => login)).toEqual(Array(5).fill(expect.stringMatching(/^login 1 /)));
});

test('our own hooks do not pile up, and a project with a set-up project is reused', async () => {
  // The probe makes the next run start cold, so it is loaded only when a data file says so.
  const project = (probe: string) => ({
    'playwright.config.ts': `export default { projects: [{ name: 'setup', testMatch: /setup.ts/ }, { name: 'main', dependencies: ['setup'] }] };`,
    'login.setup.ts': `import { test } from '@playwright/test'; test('log in', ({ page }) => page.setContent('In'));`,
    'probe.txt': probe,
    'probe.cjs': `const { channel } = require('node:diagnostics_channel');
      const subscribers = ['undici:request:create', 'http.client.response.finish'].map((name) => channel(name)._subscribers.length);
      module.exports = 'counts ' + [...subscribers, process.listenerCount('exit'), process.listenerCount('message')];`,
    'a.spec.ts': `${PRELUDE}
      test('t', async ({ page }) => {
        tell('worker', require('node:os').hostname() + ' ' + process.pid);
        if (fs.readFileSync('probe.txt', 'utf8')) tell('hooks', require('./probe.cjs'));
      });`,
  });
  const task = keptTask({ ...REUSE, page_metrics: true });
  const runs = [await task.run(project('')), await task.run(project('yes')), await task.run(project('yes'))];
  const [first, reused, cold] = runs.map((run) => told(run, 'a.spec.ts > t'));

  expect(runs[0]?.info).not.toContain('starts cold');
  expect(runs[1]?.info).toContain(
    'The container is not kept, so each run starts cold: probe.cjs uses diagnostics_channel',
  );
  expect([reused?.worker === first?.worker, cold?.worker === first?.worker]).toEqual([true, false]);
  expect(reused?.hooks).toMatch(/^counts [1-9]/);
  expect(reused?.hooks).toBe(cold?.hooks);
});

test('a browser that broke while idle is not trusted, and no secret lies on the disk meanwhile', async () => {
  const spec = `test('t', async ({ page }) => { await page.goto('${shopUrl()}?key=' + process.env.KEY); });`;
  const task = keptTask({ ...REUSE, secrets: 'KEY=sesame-4711', debug: true }, { args: ['--debug-root', tempDir()] });
  const inKept = async (script: string) => docker('exec', String((await task.containers())[0]), 'sh', '-c', script);
  const signal = (name: string, kind: string) =>
    inKept(`pids=$(grep -lsa '${kind}' /proc/[0-9]*/cmdline | cut -d/ -f3); kill -${name} $pids`);
  told(await task.run(spec));
  expect(await inKept('grep -rls sesame-4711 /pandora/run /tmp /root /var/tmp /dev/shm || true')).toBe('');

  for (const [name, kind] of [
    ['KILL', 'type=zygot[e]'],
    ['STOP', 'NetworkServic[e]'],
    ['KILL', 'NetworkServic[e]'],
  ] as const) {
    await signal(name, kind);
    told(await task.run(spec));
  }
});

test.skipIf(NO_SSHD)(
  '--watch runs an edit in the same processes, over SSH, with its own lines and evidence',
  async () => {
    const spec = (before: string, text: string) => `import { test, expect } from '@playwright/test';${before}
    test('t', async ({ page }) => {
      await test.step('in process ' + process.pid, () => page.setContent('Hello'));
      expect(await page.innerText('body')).toBe('${text}');
    });`;
    const cwd = writeTree({ 'a.spec.ts': spec('', 'Hello') });
    const conf = writeConf({ ...(await startSshd()).settings, ...REUSE, kept_memory_percent: 100 });
    const { output, child, done } = spawnBinary(['test', 'a.spec.ts', '--watch', '-c', conf], { cwd });
    onTestFinished(async () => void (child.kill('SIGINT') && (await done)));
    const runs = (count: number) =>
      waitFor(`run ${count}`, () => output.stdout.split('Watching').length > count, 150_000);
    await runs(1);
    writeFileSync(join(cwd, 'a.spec.ts'), spec('\n\n\n', 'Goodbye'));
    await runs(2);

    const processes = output.stdout.match(/(?<=✓ in process )\d+/g);
    expect(processes).toEqual([processes?.[0], processes?.[0]]);
    expect(output.stdout).toMatch(/1 passed.*line 7.*1 failed/s);
    const evidence = readdirSync(join(cwd, 'playwright-results/test-results'), { recursive: true }).join();
    for (const file of ['screenshot.png', 'trace.zip', 'video.webm']) expect(evidence).toContain(file);
  },
);
