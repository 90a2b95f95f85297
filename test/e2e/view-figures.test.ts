import { readFileSync } from 'node:fs';
import { type Page, expect as playwrightExpect } from '@playwright/test';
import { test } from 'vitest';
import { keepTimelines } from '../../plugin/outputs/evidence/timelines.ts';
import { agentNameOf, type MadeUp, type MadeUpRun } from '../../scripts/stand-in/made-up-runs.ts';
import { agentQuery, DAY, failed, fault, HOUR, MINUTE, passed, useConsole } from '../support/view.ts';

const expect = playwrightExpect.configure({ timeout: 30_000 });
const now = Math.floor(Date.now() / 1000) * 1000;
const ago = (minutes: number) => now - minutes * MINUTE;
const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** The first of a month that is a year back, of which Pandora has purged everything. */
const month = Date.UTC(new Date(now).getUTCFullYear() - 1, new Date(now).getUTCMonth());
const day = (days: number) => new Date(month + days * DAY).toISOString().slice(0, 10);

/** Sends runs, and keeps them in the timeline as the runner does. */
async function send(transaction: MadeUp, runs: MadeUpRun[]) {
  for (const record of await pandora.send(transaction, runs)) {
    const agents = [{ name: agentNameOf(transaction.title), alias: '', modules: [], record }];
    expect(keepTimelines({ agents }, pandora.standIn.debugRoot)).toEqual([]);
  }
}

function schedule(title: string, id: number, columns: string) {
  return pandora.standIn.sql(`INSERT tplanned_downtime SET id = ${id}, ${columns};
    INSERT tplanned_downtime_agents SELECT ${id}, id_agente, 1 FROM tagente WHERE nombre = '${agentNameOf(title)}'`);
}

const pandora = useConsole(async () => {});

test('reports on a year ago, when Pandora has purged the runs and the downtime', async () => {
  // Three days of hourly runs: down from hour 10 to 16, of which 14 to 18 was planned, and a fault from 30 to 32.
  const runs = Array.from({ length: 72 }, (_, hour) => {
    const at = month + hour * HOUR;
    if (hour >= 10 && hour < 16) return failed(at, '<b>502</b> from the shop');
    return hour === 30 || hour === 31 ? fault(at) : passed(at, hour < 66 ? 700 : 2700);
  });
  await send({ title: '=signed', interval: 3600 }, [...runs, { ...passed(now), tags: ['@sla'] }]);
  await send({ title: 'unsigned' }, [passed(now)]);
  await schedule(
    '=signed',
    1,
    `name = 'Move', date_from = ${(month + 14 * HOUR) / 1000}, date_to = ${(month + 18 * HOUR) / 1000}`,
  );
  const page = await pandora.open('reader');
  await page.getByLabel('Tag').selectOption('@sla');
  await pandora.standIn.sql(`DELETE FROM tplanned_downtime; DELETE FROM tagente_datos WHERE utimestamp < ${ago(9) / 1000};
    DELETE FROM tagente_datos_string WHERE utimestamp < ${ago(9) / 1000}`);

  await page.getByRole('link', { name: 'Report' }).click();
  await page.getByLabel('From').fill(`${day(0)}T00:00`);
  await page.getByLabel('To', { exact: true }).fill(`${day(3)}T00:00`);
  await page.getByLabel('Target').fill('95');
  await page.keyboard.press('Enter');
  const rows = page.locator('.report tbody tr');
  // 62 of 66 hours, and a budget of 3.3 hours.
  await expect(rows.locator('td')).toHaveText(['93.939%', '42 min over', '4 h', '1', '1.00 s', '2.98 s']);
  await expect(rows.getByRole('listitem')).toHaveText([
    'Down 4 h',
    'Monitor fault 2 h',
    'Up 2 d 14 h',
    'Maintenance 4 h',
  ]);
  await expect(page.getByRole('list', { name: 'Incidents' })).toContainText(
    '4 h down, 2 h maintenance<b>502</b> from the shop',
  );

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download CSV' }).click();
  expect(readFileSync(await (await download).path(), 'utf8').split('\r\n')[1]).toMatch(
    /^"'=signed","Web","'@sla",".*",93.9393,95,"no",-2520,1,223200,14400,14400,0,0,7200,1.003,2.98\d$/,
  );
  await page.getByLabel('Maintenance').selectOption('Counts as up');
  await expect(rows.locator('td').first()).toHaveText('94.285%');
  await page.getByLabel('Target').fill('high');
  await page.keyboard.press('Enter');
  await expect(page.locator('.notice')).toContainText('not "high"');
});

test('marks maintenance, pauses and retired tests, and counts a deleted downtime no longer', async () => {
  const { sql } = pandora.standIn;
  await sql(
    `INSERT trecon_task (id_rt, name, id_group, disabled, setup_complete) VALUES (7, 'P', 13, 1, 1), (8, 'S', 13, 0, 0)`,
  );
  await send({ title: 'state paused', task: 7 }, [failed(ago(1))]);
  await send({ title: 'state suspended', task: 8 }, [passed(ago(90))]);
  await send({ title: 'state retired' }, [failed(ago(99)), { at: ago(94), verdict: 'retired' }]);
  await send({ title: 'state once' }, [failed(ago(1))]);
  await send({ title: 'state weekly' }, [failed(ago(1))]);
  await schedule(
    'state once',
    2,
    `name = 'New&#x20;disks', date_from = ${ago(30) / 1000}, date_to = ${ago(-60) / 1000}`,
  );
  const days = ['sun', 'mon', 'tues', 'wednes', 'thurs', 'fri', 'satur'].map((name) => `${name}day = 1`);
  await schedule(
    'state weekly',
    3,
    `name = 'Always', type_execution = 'periodically', ${days},
    periodically_time_from = '00:00:01', periodically_time_to = '00:00:00'`,
  );
  const page = await pandora.open('reader', '&q=state');
  await expect(page.locator('tbody tr')).toHaveText([
    /^Suspended for 1 h [12]\d min.*state suspended/,
    /^Maintenance for 3\d min.*state once WebLast result: failed/,
    /^Maintenance.*state weekly/,
    /^Paused.*state paused/,
    /^Retired for 1 h 3\d min/,
  ]);

  await page.getByRole('link', { name: 'state once' }).click();
  await expect(page.locator('.notice')).toContainText('Scheduled downtime: New disks.');
  await sql('DELETE FROM tplanned_downtime WHERE id = 2; UPDATE trecon_task SET disabled = 0');
  await page.getByRole('link', { name: 'All transactions' }).click();
  await expect(page.locator('tbody tr.down a.title')).toHaveText(['state once', 'state paused']);
});

test('groups what is down for one cause, searches errors, and marks a change and a location that is out', async () => {
  const culprit = { key: 'POST shop.test/api/cart', text: 'POST /api/cart answered 500' };
  await send({ title: 'buy', group: 12 }, [
    failed(ago(8), 'Teapot', { culprit }),
    failed(ago(3), 'Teapot', { culprit }),
  ]);
  await send({ title: 'rebuy', group: 12 }, [failed(ago(2), 'Kettle', { culprit })]);
  await send({ title: 'styles', group: 12 }, [{ ...passed(now), changed: 'GET /a.css now fails' }]);
  await send({ title: 'abroad', group: 12 }, [{ ...passed(now), locations: [{ name: 'Lima', verdict: 'fault' }] }]);
  const page = await pandora.open('admin', '&group=12');
  await expect(region(page, 'One cause')).toHaveText(
    /^POST \/api\/cart answered 5002 transactions down for \d+ min.*rebuybuy$/,
  );
  await expect(page.locator('tbody tr')).toHaveText([
    /rebuy/,
    /buy/,
    /^Up, but changed.*a\.css now fails/,
    /^Up.*Location out: Lima/,
  ]);
  await page.getByRole('searchbox').fill('teapot');
  await expect(page.locator('a.title')).toHaveText(['buy']);
});

test("a failure's address keeps to it, while a refresh reads only what is new and does not count as use", async () => {
  await send({ title: 'ticket' }, [
    ...[30, 25, 20, 15, 10].map((minutes) => passed(ago(minutes))),
    failed(ago(5), 'First.'),
  ]);
  const page = await pandora.open('reader', agentQuery('ticket'));
  await expect(page).toHaveURL(new RegExp(`run=${ago(5)}`));
  const copied = page.url();

  await send({ title: 'ticket' }, [failed(now, 'Second.')]);
  const refresh = page.waitForResponse(/action=transaction/);
  await page.clock.fastForward(31_000);
  expect((await refresh).url()).toContain('check_new_notifications=1');
  expect((await (await refresh).json()).records).toHaveLength(3);
  await expect(region(page, 'Latest run')).toContainText('Second.');
  await expect(region(page, 'Runs').locator('tbody tr')).toHaveCount(7);

  await page.goto(copied);
  await expect(region(page, 'Earlier run')).toContainText('First.');
});
