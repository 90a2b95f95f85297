import { expect as playwrightExpect } from '@playwright/test';
import { test } from 'vitest';
import { VIEW_ADDRESS } from '../../plugin/view/formats/addresses.ts';
import { saveStep, useRealConsole } from '../support/console/real-console.ts';
import { DISCOVERY } from '../support/console/session.ts';

const expect = playwrightExpect.configure({ timeout: 60_000 });
const pandora = useRealConsole();

test('a renamed test is retired with its incident, a disabled task is paused, and the report has both', async () => {
  const { admin, tag } = pandora;
  const spec = (title: string, body: string) => `import { test, expect } from '@playwright/test';
    test('${tag} ${title}', { tag: '@${tag}' }, () => { ${body} });`;
  const task = await pandora.task({ test: spec('old', 'expect(1).toBe(2)') }, { interval: 3600 });
  await pandora.results(task);
  const after = Date.now();
  await saveStep(admin, task, 3, { test: spec('new', '') });
  await pandora.force(task);
  await pandora.results(task, { count: 2, after });
  await admin.page.goto(`${DISCOVERY}&wiz=tasklist&disabled=1&task=${task}`);

  await admin.page.goto(`${VIEW_ADDRESS}&tag=@${tag}`);
  await expect(admin.page.locator('.transactions tbody tr')).toHaveText([/^Paused.* new /, /^Retired.* old /]);
  await admin.page.getByRole('link', { name: 'Report', exact: true }).click();
  await expect(admin.page.locator('.report td[data-label=Availability]')).toHaveText(['100%', '0%']);
  await expect(admin.page.locator('.report td[data-label=Incidents]')).toHaveText(['0', '1']);
});
