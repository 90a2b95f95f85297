// The console's tables as the third release stored them. That release wrote the fixture: never edit it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from 'vitest';
import { button } from '../support/editor.ts';
import { agentQuery, DAY, HOUR, passed, useConsole } from '../support/view.ts';

const TABLES = join(import.meta.dirname, '../fixtures/released/third/console/tables.sql');
/** When the fixture's task was paused, in epoch seconds. Its downtime had ended an hour before. */
const PAUSED_AT = 1798942425;

const pandora = useConsole(async () => {});

test("a task's versions, its pause and a downtime that Pandora has purged still show", async () => {
  const pausedAtMs = Math.round(Date.now() / 1000) * 1000 - 60 * DAY;
  const shift = pausedAtMs / 1000 - PAUSED_AT;
  await pandora.send(
    { title: 'old', task: 23, interval: 3600 },
    [3, 2, 1].map((hours) => passed(pausedAtMs - hours * HOUR)),
  );
  await pandora.standIn.sql(`INSERT trecon_task (id_rt, name, id_group, disabled) VALUES (23, 'Shop', 13, 1);
    ${readFileSync(TABLES, 'utf8')}
    UPDATE tplaywright_pause SET date_from = date_from + ${shift};
    UPDATE tplaywright_downtime SET id_agent = (SELECT id_agente FROM tagente),
      date_from = date_from + ${shift}, date_to = date_to + ${shift}`);
  const { get } = await pandora.session('admin');
  const [{ id }] = (await (await get('list')).json()).agents;
  const [{ agent }] = await (await get(`summaries&ids=${id}&from=${pausedAtMs - DAY}`)).json();
  expect(agent.pauses).toEqual([{ state: 'paused', from: pausedAtMs, to: null }]);
  expect(agent.downtimes).toEqual([
    { name: 'Upgrade', kind: 'once', from: pausedAtMs - 2 * HOUR, to: pausedAtMs - HOUR },
  ]);

  const page = await pandora.open('admin', agentQuery('old'));
  await page.getByRole('link', { name: 'Edit' }).click();
  await button(page, 'Compare with version 1').click();
  await expect(page.locator('.cm-deletedChunk').first()).toContainText('timeout: 4000', { timeout: 60_000 });
});
