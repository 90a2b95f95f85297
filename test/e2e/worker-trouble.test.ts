import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readDiscovery } from '../support/discovery.ts';
import { docker, reachedIn } from '../support/engine.ts';
import { expectFault } from '../support/faults.ts';
import { stretched } from '../support/load.ts';
import { type Monitored, monitor, spawnMonitor } from '../support/monitor.ts';
import { RESOLVER } from '../support/resolver.ts';
import { shopUrl } from '../support/site.ts';

const REFUSED = `test('t', ({ request }) => request.get('http://127.0.0.1:81/'));`;

function expectDown({ agent }: Pick<Monitored, 'agent'>, title: string, cause: string): void {
  expect([agent(title).value('Global status'), agent(title).value('Failure cause')]).toEqual([0, cause]);
}

function faultOf({ agent }: Pick<Monitored, 'agent'>, title: string): string | undefined {
  expect(agent(title).module('Global status')).toBeUndefined();
  return agent(title).module('Runner status')?.description;
}

test("a resolver that answers for no name is ours, and one that cannot find the site is the site's", async () => {
  const run = await monitor(`${RESOLVER}
    test('absent', ({ request }) => request.get('http://absent.test/'));
    test('lame', () => fetch('http://lame.test/'));
    test('only IPv6', ({ request }) => request.get('http://v6.test/'));
    test('failing', ({ page }) => { resolverIs('failing'); return page.goto('http://shop.test/'); });
    test('by address', ({ request }) => request.get('http://127.0.0.1:81/'));
    test('lame on an intranet', () => { resolverIs('refusing'); return fetch('http://lame.test/'); });
    test('refused', () => fetch('http://shop.test/'));
    test('silent', ({ request }) => { resolverIs('silent'); return request.get('http://shop.test/', { timeout: 300 }); });
    test('last', () => new Promise((done) => setTimeout(done, 2000)));`);
  expectDown(run, 'absent', 'dns');
  expectDown(run, 'lame', 'dns');
  expectDown(run, 'lame on an intranet', 'dns');
  expectDown(run, 'by address', 'connection');
  expect(faultOf(run, 'only IPv6')).toMatch(/^The test's container has no route to v6\.test/);
  for (const title of ['failing', 'refused', 'silent'])
    expect(faultOf(run, title)).toMatch(/^The worker's DNS resolver \(127\.0\.0\.1\) answers for no name/);
});

test('a container with no network is ours, unless the test needed none', async () => {
  const run = await monitor(
    `test('site', ({ request }) => request.get('${shopUrl()}'));\n${REFUSED}
    test('by a link', async ({ page }) => {
      await page.setContent('<a href="${shopUrl()}">Shop</a>');
      await page.click('a');
      await page.getByRole('searchbox').click({ timeout: 500 });
    });`,
    { docker_network: 'none' },
  );
  for (const title of ['site', 'by a link'])
    expect(faultOf(run, title)).toMatch(/^The test's container has no route to /);
  expectDown(run, 't', 'connection');
});

test('a failure is ours if control_url fails too, in a kept container as well', async () => {
  const [dead, alive] = await Promise.all([
    monitor(`${REFUSED}\ntest('passes', () => {});`, { control_url: 'http://127.0.0.1:82/', reuse_browser: true }),
    monitor(REFUSED, { control_url: `${shopUrl()}/no-such-page` }),
  ]);
  expectFault(dead, /^control_url fails too \(connect ECONNREFUSED 127\.0\.0\.1:82\)/, ['t']);
  expect(dead.agent('passes').value('Global status')).toBe(1);
  expectDown(alive, 't', 'connection');
});

test('a full disk is a warning where it costs only evidence, and otherwise a fault', async () => {
  const run = await monitor(
    `const fs = require('node:fs');
    if (process.env.TEST_WORKER_INDEX) fs.rmSync('/dev/shm/filler', { force: true });
    else fs.symlinkSync('/dev/shm', '../out/test-results');
    const fill = () => require('node:child_process').execSync('cat /dev/zero >/dev/shm/filler || true', { stdio: 'ignore' });
    test.use({ trace: 'on' });
    test('writes', () => fs.writeFileSync('/dev/full', 'report'));
    test('passes', () => void fill());
    test('fails', () => { fill(); expect('ENOSPC: no space left').toBe('Paid'); });`,
  );
  expect(faultOf(run, 'writes')).toMatch(/^The worker's disk is full/);
  expect(run.agent('passes').value('Global status')).toBe(1);
  expect(run.info).toContain("Some evidence was left out: the worker's disk is full.");
  expectDown(run, 'fails', 'assertion');
});

/** A test that tells `reachedIn` that it has begun, and then runs `body`. */
async function disturbed(body: string, disturb: (container: string) => Promise<unknown>) {
  const { task, done } = spawnMonitor(`const fs = require('node:fs');
    const going = () => fs.existsSync('/tmp/reached');
    test('t', () => test.step('work', async () => { test.setTimeout(0); fs.writeFileSync('/tmp/reached', ''); ${body} }));`);
  await disturb(await reachedIn(task));
  return readDiscovery(await done);
}

test('a paused or throttled container sends no failure and no times', async () => {
  const waitMs = stretched(5000);
  const [paused, throttled] = await Promise.all([
    disturbed(`await expect.poll(() => 'late', { timeout: ${waitMs} }).toBe('in time');`, async (id) => {
      await docker('pause', id);
      await sleep(waitMs + 2000);
      await docker('unpause', id);
    }),
    disturbed('while (going());', async (id) => {
      await docker('update', '--cpus=0.05', id);
      await sleep(6000);
      await docker('update', '--cpus=1', id);
      await docker('exec', id, 'rm', '/tmp/reached');
    }),
  ]);
  expect(faultOf(paused, 't')).toMatch(/^The test's container was paused for \d+ s of \d+ s/);
  expect(throttled.agent('t').modules.filter(({ name }) => / time$/.test(name))).toEqual([]);
  expect(['Global status', 'Phase work status'].map(throttled.agent('t').value)).toEqual([1, 1]);
  expect(throttled.agent('t').module('Runner status')).toMatchObject({
    data: 1,
    status: 'WARNING',
    description: expect.stringMatching(/throttled by a CPU limit .* has no times in this run/),
  });
});

test("a page that spins the CPU is the site's", async () => {
  const run = await monitor(`test('t', async ({ page }) => {
    await page.evaluate('void setTimeout(() => { for (;;); }, 50)');
    // If the page spins before the assertion has first looked at it, only this limit ends the wait.
    test.setTimeout(${stretched(6)} * 1000);
    await expect(page.getByText('Ready')).toBeVisible({ timeout: 2500 });
  });`);
  expect(run.agent('t').value('Global status')).toBe(0);
});
