import { readFileSync } from 'node:fs';
import { type Page, expect as playwrightExpect } from '@playwright/test';
import { test } from 'vitest';
import { nameText } from '../../plugin/outputs/console-text.ts';
import type { RunRecord } from '../../plugin/view/formats/run-record.ts';
import type { AgentData } from '../../scripts/stand-in/data-server.ts';
import { md5 } from '../../scripts/stand-in/made-up-runs.ts';
import { monitor } from '../support/monitor.ts';
import { agentQuery, DAY, failed, fault, HOUR, MINUTE, passed, picture, useConsole } from '../support/view.ts';

const expect = playwrightExpect.configure({ timeout: 30_000 });
// On a whole second, as Pandora stores the times of numbers.
const now = Math.floor(Date.now() / 1000) * 1000;
const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const tile = (page: Page, name: string) => page.locator('.tiles > div', { hasText: name });

/** An hourly transaction of 20 days, by hours ago. Its `pay` step slows down over the last day. */
const at = (hoursAgo: number) => now - hoursAgo * HOUR;
let records: RunRecord[];

const pandora = useConsole(async () => {
  const clues = { failedRequests: ['404 GET https://shop.test/login.js'] };
  const runs = Array.from({ length: 481 }, (_, index) => 480 - index).map((hours) => {
    if (hours <= 1)
      return failed(at(hours), `Broke ${hours} h ago.\nCall log`, { clues, picture: picture(10 + hours) });
    if (hours === 10 || hours === 11) return failed(at(hours), 'The failure before last.', { picture: picture(20) });
    if (hours === 300) return failed(at(hours), 'Long ago.');
    if (hours === 5 || hours === 6) return fault(at(hours));
    const page = { lcpMs: 4100, certificateDays: 9 };
    return { ...passed(at(hours), hours < 24 ? 1300 - hours * 40 : 300 + (hours % 2)), page, metrics: { total: 17.5 } };
  });
  records = await pandora.send({ title: 'shop', interval: 3600 }, runs);
  await pandora.standIn.sql(`DELETE FROM tagente_datos_string WHERE utimestamp < ${(now - 7 * DAY) / 1000}`);
  pandora.keep('shop', records[180] as RunRecord, 30);
  pandora.keep('shop', records[479] as RunRecord, 11);
});

test('tells what broke, since when, how it looked before, what slows down, and the availability', async () => {
  const page = await pandora.open('manager', agentQuery('shop'));
  await expect(page.locator('.heading')).toContainText(/Down for 1 h/);
  const latest = region(page, 'Latest run');
  await expect(latest.locator('.problem')).toHaveText('Broken at “login”Broke 0 h ago.Call log');
  await expect(latest.getByRole('rowheader')).toHaveText(['open', 'login failed', 'pay not reached']);
  await expect(latest).toContainText('404 GET https://shop.test/login.js');
  await expect(latest.getByRole('img')).toHaveJSProperty('naturalWidth', 10);

  // Of 24 hours, two were not measured and three were down.
  await expect(tile(page, 'Availability')).toHaveText(/86\.\d\d%of the 22 h measured/);
  await expect(tile(page, '95th')).toContainText('1.52 s');
  await expect(page.locator('.steps tbody tr')).toHaveText([
    /open.*Steady/,
    /login.*Steady/,
    /pay.*Slower 3\d\d ms → 1\.\d\d s since/,
  ]);
  await expect(tile(page, 'LCP')).toContainText('4.10 s Poor');
  await expect(tile(page, 'Certificate')).toContainText('9 days Renew');
  await expect(tile(page, 'total')).toContainText('17.5');

  const incidents = region(page, 'Incidents').getByRole('listitem');
  await expect(incidents).toHaveText([
    /1 h.* so far.*Ongoing.*Broke 1 h ago.*Broke 0 h ago/,
    /2 h down · 2 failed runs.*login The failure before last/,
  ]);
  const download = page.waitForEvent('download');
  await incidents.first().getByRole('link', { name: 'Trace' }).click();
  expect(readFileSync(await (await download).path(), 'utf8')).toBe('the trace');

  // The same picture twice in a row is stored once.
  await incidents.last().getByRole('link', { name: 'Last failure' }).click();
  await expect(region(page, 'Earlier run')).toBeFocused();
  await expect(region(page, 'Earlier run').getByRole('img')).toHaveJSProperty('naturalWidth', 20);

  await page.getByRole('link', { name: '7 days' }).click();
  await expect(tile(page, 'Availability, 7 days')).toContainText(/98\.1\d%/);
});

test('reaches back past the purge of records, by the numbers and the kept evidence', async () => {
  const page = await pandora.open('reader', `${agentQuery('shop')}&range=30d`);
  await expect(tile(page, 'Availability')).toHaveText(/99\.1\d%of the 19 d 22 h measured/);
  const oldest = region(page, 'Incidents').getByRole('listitem').nth(2);
  await expect(oldest).toContainText(/1 h down · 1 failed run.*login Long ago.*for those who may manage/);
  await oldest.scrollIntoViewIfNeeded();
  await expect(oldest.getByRole('img')).toHaveJSProperty('naturalWidth', 30);
  await expect(page.getByText(/^(Run now|Edit|Trace|Video)$/)).toHaveCount(0);

  await page.locator('.u-over').click({ position: { x: 20, y: 100 } });
  await expect(region(page, 'Earlier run')).toContainText(
    /Passed.*open.*login.*pay.*put together from the agent's modules/,
  );
});

test('opens any run by its address, and says so when one is gone', async () => {
  const page = await pandora.open('reader', `${agentQuery('shop')}&runs=problems`);
  await expect(region(page, 'Runs').locator('tbody tr')).toHaveCount(6);
  await region(page, 'Runs').locator('tbody a').nth(2).press('Enter');
  await page.reload();
  const run = region(page, 'Earlier run');
  await expect(run).toContainText(
    'The monitor failed, so the site was not measuredDocker does not answer.What to do: Start it.',
  );
  await run.getByRole('link', { name: 'Newer' }).click();
  await expect(page).toHaveURL(new RegExp(`run=${at(4)}`));

  const address = pandora.standIn.loginUrl('reader') + agentQuery('shop');
  await page.goto(`${address}&run=${at(100)}`);
  await expect(run).toContainText(/Passed.*4 d 4 h/);
  await page.goto(`${address}&run=${at(400)}`);
  await expect(run).toContainText("That run's record is gone");
});

test('Run now waits for a run that is going, forces another, and shows its result', async () => {
  const { sql } = pandora.standIn;
  const task = () => sql('SELECT status, utimestamp FROM trecon_task WHERE id_rt = 1');
  await pandora.send({ title: 'forced' }, [failed(now - MINUTE)]);
  await sql('UPDATE trecon_task SET status = 1, utimestamp = 5');
  const page = await pandora.open('manager', agentQuery('forced'));
  await expect(page.getByRole('link', { name: 'Edit' })).toHaveAttribute('href', /&edit=1$/);

  await page.getByRole('button', { name: 'Run now' }).click();
  await expect(page.getByRole('status')).toContainText('A run is under way');
  expect(await task()).toBe('1\t5');
  await pandora.send({ title: 'forced' }, [failed(now - 30_000)]);
  await sql('UPDATE trecon_task SET status = -1');
  await expect(page.getByRole('status')).toContainText('Waiting for the Discovery server');
  expect(await task()).toBe('1\t0');

  await sql('UPDATE trecon_task SET status = -1, utimestamp = 6');
  await pandora.send({ title: 'forced' }, [{ ...passed(Date.now()), began: Date.now() }]);
  await expect(page.getByRole('status')).toHaveText('Your run is in: passed.');
  await expect(page.locator('.heading .badge')).toHaveText('Up');

  await pandora.send({ title: 'forced' }, [failed(Date.now())]);
  await page.clock.fastForward(31_000);
  await expect(page.getByRole('status')).toHaveText('');
});

test('shows what the modules hold for an agent without records', async () => {
  const runs = [passed(at(0.3), 301), passed(at(0.2), 302), failed(at(0.1), 'Gone.', { picture: picture(40) })];
  await pandora.send({ title: 'elder', recordless: true }, runs);
  const page = await pandora.open('manager', agentQuery('elder'));
  const latest = region(page, 'Latest run');
  await expect(latest.locator('.problem')).toHaveText('Broken at “login”Gone.');
  await expect(latest.getByRole('rowheader')).toHaveText(['open', 'login failed', 'pay not reached']);
  await expect(latest.getByRole('img')).toHaveJSProperty('naturalWidth', 40);
  await expect(tile(page, '1 failed')).toContainText('Runs3');
  await expect(region(page, 'Modules').getByRole('row', { name: 'Global time' })).toContainText('9.11 s');
});

test("shows the real runner's failure and evidence, and its markup stays text", async () => {
  const markup = `<img src=x onerror="alert(1)">&amp;'é😀`;
  const { stdout } = await monitor(
    `const markup = ${JSON.stringify(markup)};
    test(markup, { tag: '@real' }, async ({ page }) => {
      test.info().annotations.push({ type: 'pandora.metric', description: 'banner=' + markup });
      await test.step('open', () => page.setContent('<h1>Shop</h1>'));
      await test.step(markup, () => { throw new Error(markup); });
    });`,
    { debug: true },
    { task: md5(3), args: ['--debug-root', pandora.standIn.debugRoot] },
  );
  await pandora.standIn.store(
    JSON.parse(stdout).monitoring_data.map((agent: AgentData) => ({ ...agent, at: Date.now() })),
  );

  const page = await pandora.open('manager', '&q=onerror');
  await expect(page.locator('.step')).toHaveText(markup);
  await expect(page.locator('.tag')).toHaveText('@real');
  // The title comes from the agent's alias, which Pandora's own pages draw too.
  await page.getByRole('link', { name: nameText(markup) }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(nameText(markup));
  const latest = region(page, 'Latest run');
  await expect(latest.locator('.problem > p')).toContainText(markup);
  await expect(tile(page, 'banner')).toContainText(markup);
  await expect(latest.getByRole('img')).toHaveJSProperty('naturalWidth', 1920);
  await expect(latest.locator('.evidence a')).toHaveText(['Video', 'Trace', 'Page as text']);
  await expect(page.getByRole('button', { name: 'Run now' })).toBeVisible();
  await expect(page.locator('[onerror]')).toHaveCount(0);
});

test('shows locations side by side, for one run and over time', async () => {
  const seen = (name: string, ms: number) => ({ name, verdict: 'passed' as const, ms });
  const refused = { name: 'Madrid', verdict: 'failed' as const, ms: 40, error: '<b>Refused</b>' };
  const out = { name: 'Lima', verdict: 'fault' as const, error: 'Nothing listens for SSH.' };
  await pandora.send({ title: 'offices', interval: 3600 }, [
    { ...passed(at(2)), from: 'Madrid', locations: [seen('Madrid', 600), seen('Oslo', 900), seen('Lima', 2000)] },
    { ...passed(at(1)), from: 'Madrid', locations: [seen('Madrid', 600), seen('Oslo', 900), out] },
    {
      ...passed(at(0)),
      verdict: 'partial',
      error: 'Failed in Madrid',
      from: 'Oslo',
      locations: [refused, seen('Oslo', 900), out],
    },
  ]);
  const page = await pandora.open('manager', agentQuery('offices'));
  const places = page.getByRole('list', { name: 'Locations' }).getByRole('listitem');
  await expect(places).toHaveText([
    'Madrid 40 ms Failed <b>Refused</b>',
    'Oslo 900 ms Passed Steps shown',
    'Lima – Out Nothing listens for SSH.',
  ]);
  const rows = region(page, 'Locations').locator('tbody tr');
  await expect(rows).toHaveText(['Madrid21–600 ms600 ms', 'Oslo3––900 ms900 ms', 'Lima1–22.00 s2.00 s']);
  await rows.last().locator('a').first().click();
  await expect(places.last()).toHaveText('Lima 2.00 s Passed');

  await page.setViewportSize({ width: 390, height: 700 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
