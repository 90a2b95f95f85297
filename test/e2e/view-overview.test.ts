import { rmSync } from 'node:fs';
import { expect as playwrightExpect } from '@playwright/test';
import { test } from 'vitest';
import { agentNameOf, deliveriesOf, md5 } from '../../scripts/stand-in/made-up-runs.ts';
import { failed, fault, HOUR, MINUTE, passed, useConsole } from '../support/view.ts';

const expect = playwrightExpect.configure({ timeout: 30_000 });
const now = Date.now();
const ago = (minutes: number) => now - minutes * MINUTE;

const pandora = useConsole(async () => {
  await pandora.send({ title: 'about', task: 2 }, [passed(ago(10), 100), failed(ago(5)), passed(ago(0), 700)]);
  await pandora.send({ title: 'basket' }, [passed(ago(12)), failed(ago(7)), failed(ago(2))]);
  await pandora.send({ title: 'café', group: 12 }, [failed(ago(6)), fault(ago(1))]);
  await pandora.send({ title: 'dusty' }, [passed(now - 3 * HOUR)]);
  await pandora.send({ title: 'elder', recordless: true }, [passed(ago(6)), failed(ago(1), 'Old &amp;lt;b> error')]);
});

test('lists failing transactions first, with the step, since when, and the figures', async () => {
  const page = await pandora.open('admin');
  const rows = page.locator('tbody tr');
  await expect(rows).toHaveText([
    /^Down.*elder Weblogin Old <b> error/,
    /^Down for [78] min.*basket Weblogin No such button\.\d/,
    /^Monitor fault.*café ApplicationsDown when last measured\. +Docker does not answer/,
    /^No recent data for 3 h.*dusty WebLast result: passed/,
    /^Up.*about Web5\d\.\d\d%400 ms1\.00 s$/,
  ]);
  await expect(rows.nth(1).getByRole('img')).toHaveAccessibleName('Last 3 runs: 1 passed, 2 failed, 0 not measured');

  await expect(rows.nth(4).locator('.strip .up')).toHaveCSS('fill', 'rgb(130, 185, 46)');
  await expect(rows.nth(3).locator('.strip .up')).toHaveCSS('fill', 'rgb(154, 161, 171)');

  const thirdLast = { position: { x: 192, y: 20 } };
  await rows.nth(1).getByRole('img').hover(thirdLast);
  await rows.nth(1).getByTitle('Passed, 600 ms').click(thirdLast);
  await expect(page.getByRole('region', { name: 'Earlier run' })).toContainText('Passed');
});

test('searches and filters by keyboard, and keeps each state in the address', async () => {
  const page = await pandora.open('admin');
  const titles = page.locator('a.title');
  await page.getByRole('searchbox').pressSequentially('CAFE appl');
  await expect(titles).toHaveText(['café']);
  await page.keyboard.type('x');
  await page.getByRole('link', { name: 'clear the filters' }).press('Enter');
  await expect(page.getByRole('searchbox')).toHaveValue('');

  await page.getByLabel('Group').selectOption('Web');
  await page.getByRole('link', { name: '2 Down' }).press('Enter');
  await page.reload();
  await expect(titles).toHaveText(['elder', 'basket']);

  await titles.last().press('Enter');
  await expect(page.getByRole('heading', { name: 'basket' })).toBeFocused();
  await page.goBack();
  await expect(titles).toHaveCount(2);

  await page.goto(`${pandora.standIn.loginUrl('admin')}&task=${md5(2)}`);
  await expect(titles).toHaveText(['about']);
});

test('refreshes itself, and shows nothing as up once the console has long stopped answering', async () => {
  const title = `fickle${process.hrtime.bigint()}`;
  await pandora.send({ title }, [passed(ago(1))]);
  const page = await pandora.open('reader', `&q=${title}`);
  const row = page.locator('tbody tr');
  await expect(row).toHaveText(/^Up.*100%/);

  await pandora.send({ title }, [failed(Date.now() - 5000, 'Just broke.')]);
  await page.clock.fastForward(31_000);
  await expect(row).toHaveText(/^Down.*Just broke/);

  await pandora.send({ title }, [passed(Date.now())]);
  await page.clock.fastForward(31_000);
  await expect(row).toHaveText(/^Up/);

  await page.context().clearCookies();
  await page.clock.fastForward(20 * MINUTE);
  // A jump of the clock also times out any request that is on its way, which has an alert of its own.
  await expect(page.getByRole('alert').first()).toContainText(
    'Your login has ended. Reload the page. What you see is 20 min old.',
  );
  await expect(row).toHaveText(/^No recent data/);
});

test('says what to do to a user who sees none, or may see none', async () => {
  const page = await pandora.open('outsider');
  await expect(page.locator('.empty')).toContainText('No transactions yetPress New transaction');
  await page.goto(pandora.standIn.loginUrl('nobody'));
  await expect(page.getByRole('alert')).toContainText('Ask an administrator');
  await page.goto(`${pandora.standIn.loginUrl('outsider')}&agent=${agentNameOf('basket')}`);
  await expect(page.getByRole('alert')).toContainText('no such transaction among those that you may see');
});

test("follows the dark theme, and fits a phone's width", async () => {
  const page = await pandora.open('reader', '&dark', { viewport: { width: 360, height: 700 }, isMobile: true });
  await expect(page.locator('.strip').first()).toBeVisible();
  await expect(page.locator('section.card')).toHaveCSS('background-color', 'rgb(34, 34, 34)');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.getByRole('link', { name: 'basket' }).click();
  await expect(page.locator('canvas')).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('goes into the menu and onto agents, stays through an upgrade, and leaves without harm', async () => {
  const { standIn } = pandora;
  const page = await pandora.open('admin');
  const entry = page.getByRole('navigation', { name: 'Menu' }).getByRole('link', { name: 'Transactions' });
  const agentPage = (id: number) =>
    page.goto(`${standIn.url}index.php?sec2=operation/agentes/ver_agente&id_agente=${id}`);
  await page.getByRole('button', { name: 'Add to menu' }).click();
  await expect(entry).toBeVisible();

  await standIn.install();
  await agentPage(2);
  await page.getByRole('link', { name: 'Transaction', exact: true }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('basket');
  await agentPage(999);
  await expect(page.locator('#main')).toHaveText('The stand-in has no such page.');

  rmSync(standIn.packageFolder, { recursive: true });
  await page.reload();
  await expect(page.locator('#main')).toHaveText('The stand-in has no such page.');
  await expect(entry).toHaveCount(0);

  await standIn.install();
  await page.reload();
  await entry.click();
  await expect(page).toHaveURL(/sec2=attachment/);
  await page.getByRole('button', { name: 'Remove from menu' }).click();
  await expect(page.getByRole('button', { name: 'Add to menu' })).toBeVisible();
  await expect(entry).toHaveCount(0);
});

test('pages a long list, on a console that has gained a column for markers, and keeps the place in it', async () => {
  const many = Array.from({ length: 60 }, (_, index) => deliveriesOf({ title: `many ${index + 1}` }, [passed(now)]));
  await pandora.standIn.store(many.flat());
  await pandora.standIn.sql(`ALTER TABLE tagente_modulo ADD extra_data TEXT;
    UPDATE tagente_modulo SET extra_data = SUBSTR(REPLACE(extended_info, '<br/>', ''), 13), extended_info = ''
    WHERE id_agente % 2`);
  const page = await pandora.open('reader', '&q=many');
  await expect(page.locator('.strip')).toHaveCount(50);
  await page.getByRole('link', { name: 'Page 2' }).click();
  await expect(page.locator('.pager')).toContainText('51–60 of 60');
  await expect(page.locator('tbody tr').last()).toHaveText(/many 60 Web100%/);

  await page.setViewportSize({ width: 1300, height: 400 });
  for (const leave of [() => page.getByRole('link', { name: 'All transactions' }).click(), () => page.goBack()]) {
    await page.getByRole('link', { name: 'many 60' }).click();
    await expect(page.locator('canvas')).toBeVisible();
    await leave();
    await expect(page.getByRole('link', { name: 'many 60' })).toBeInViewport();
    await expect(page).toHaveURL(/q=many&p=2/);
  }
});
