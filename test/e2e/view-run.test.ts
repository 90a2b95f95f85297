import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Page, expect as playwrightExpect } from '@playwright/test';
import { test } from 'vitest';
import type { RunDetails } from '../../plugin/view/formats/run-details.ts';
import type { RunRecord } from '../../plugin/view/formats/run-record.ts';
import { FAILED_LOG } from '../support/kept-log.ts';
import { agentQuery, failed, MINUTE, passed, picture, useConsole } from '../support/view.ts';

const expect = playwrightExpect.configure({ timeout: 30_000 });
const now = Date.now();
const at = (minutesAgo: number) => now - minutesAgo * MINUTE;
const runOn = (page: Page) => page.locator('section.run');
const folders: string[] = [];

const pandora = useConsole(async () => {
  const clues = { failedRequests: ['404 GET https://shop.test/logo.png'] };
  const failures = [11, 6, 1].map((minutes) => failed(at(minutes), 'Broken.', { picture: picture(9) }));
  const records = await pandora.send({ title: 'shop' }, [{ ...passed(at(16)), clues }, ...failures]);
  for (const index of [1, 3]) folders.push(pandora.keep('shop', records[index] as RunRecord, 20));
  const details: RunDetails = { v: 1, log: FAILED_LOG, changes: ['<i>Login</i> now fails'], lastGoodAt: at(16) };
  writeFileSync(join(folders[1] ?? '', 'details.json'), JSON.stringify(details));
  await pandora.send({ title: 'far', task: 3 }, [failed(at(1))]);
});

test("a failure shows both pictures, what changed, each step's requests and the console's errors", async () => {
  const page = await pandora.open('reader', agentQuery('shop'));
  const pictures = runOn(page).locator('figure');
  await expect(pictures).toHaveText(['This run', /^Last good run, \d/]);
  await expect(pictures.first().getByRole('img')).toHaveJSProperty('naturalWidth', 20);
  await expect(pictures.last().getByRole('img')).toHaveJSProperty('naturalWidth', 21);
  await expect(runOn(page).locator('.changes li')).toHaveText(['<i>Login</i> now fails']);
  await expect(runOn(page).locator('.clues li')).toHaveText(['Uncaught TypeError: user is null × 2']);

  const requests = page.getByRole('region', { name: 'Requests' });
  await expect(requests.locator('summary')).toHaveText(['open 2 requests', 'login 3 requests 1 failed 1 pending']);
  await expect(requests.locator('tbody tr:visible')).toHaveText([
    /^500POST \/api\/login fetch<b>Database<\/b> is down · Request id r-7 · Trace id t-9/,
    /^pendingGET https:\/\/tags\.test\/collect\.js/,
    /^cancelledGET \/ads\.js script, aborted/,
  ]);

  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Requests as HAR').click()]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8')).log.entries).toHaveLength(5);
  await expect(page.getByText('Delete kept files')).toHaveCount(0);
  await page.setViewportSize({ width: 390, height: 800 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('a run whose files are gone says where they went, and so does a link to one of them', async () => {
  const page = await pandora.open('manager', `${agentQuery('shop')}&run=${at(6)}`);
  await expect(runOn(page)).toContainText("This run's files are no longer kept. An incident keeps those of its first");
  await page.getByRole('link', { name: "Open the incident's latest failure" }).click();
  const trace = await runOn(page).getByRole('link', { name: 'Trace' }).getAttribute('href');
  await page.goto(new URL(String(trace).replace(`${at(1)}`, `${at(6)}`), page.url()).href);
  await expect(page.locator('body')).toHaveText(/^That file is no longer kept\./);
});

test('a pass lists its failed requests, and a store that the console cannot see is named', async () => {
  const pass = await pandora.open('reader', `${agentQuery('shop')}&run=${at(16)}`);
  await expect(runOn(pass).locator('.clues')).toContainText('404 GET https://shop.test/logo.png');
  const far = await pandora.open('reader', agentQuery('far'));
  await expect(runOn(far)).toContainText(
    `If the task runs on another host, share ${pandora.standIn.debugRoot} with it.`,
  );
});

test('those who manage the task can delete its kept files, and nobody else', async () => {
  const [reader, manager] = [await pandora.session('reader'), await pandora.session('manager')];
  const action = `delete-files${agentQuery('shop')}`;
  expect([(await reader.post(action)).status, (await manager.get(action)).status]).toEqual([403, 403]);
  expect(folders.map((folder) => readdirSync(folder).length)).toEqual([7, 7]);

  const page = await pandora.open('manager', agentQuery('shop'));
  page.once('dialog', (dialog) => dialog.accept());
  await page.getByRole('button', { name: 'Delete kept files' }).click();
  await expect(runOn(page)).toContainText("This run's files are no longer kept.");
  expect(folders.map((folder) => readdirSync(folder))).toEqual([[], []]);
  expect(await pandora.standIn.sql('SELECT * FROM audit')).toContain('manager\tDeleted the kept runs');
});
