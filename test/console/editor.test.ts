import { createHash } from 'node:crypto';
import { expect as sees } from '@playwright/test';
import { expect, test } from 'vitest';
import { VIEW_ADDRESS, wizardAddress } from '../../plugin/view/formats/addresses.ts';
import { GROUPS, saveStep, useRealConsole } from '../support/console/real-console.ts';
import { DISCOVERY, type Session } from '../support/console/session.ts';
import { button, field, saveDraft, trialPanel, typeTest } from '../support/editor.ts';

const pandora = useRealConsole();
const soon = sees.configure({ timeout: 120_000 });

const AWKWARD = '?lang=en&currency=EUR&region=eu &amp; &copy=2 </textarea> "é" 👍';
const SECRET = 'Blue&notes42 ñ';
const sha = (text: string) => createHash('sha256').update(text).digest('hex');

/** It passes only if it and its secret arrive unchanged. */
const exactTest = (title: string, padding: number) => `import { createHash } from 'node:crypto';
import { expect, test } from '@playwright/test';
${'// ( " padding " )\n'.repeat(padding / 19)}test('${title}', () => {
  const sha = (text) => createHash('sha256').update(text).digest('hex');
  expect([sha('${AWKWARD}'), sha(process.env.WORD)]).toEqual(['${sha(AWKWARD)}', '${sha(SECRET)}']);
});
`;

const shopTest = (title: string, label: string) => `import { expect, test } from '@playwright/test';
test('${title}', async ({ page }) => {
  const body = '<h1>Shop</h1><p>Tea</p><button>${label}</button>';
  await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body }));
  await test.step('open', () => page.goto('http://shop.test/'));
  await test.step('buy', async () => {
    await page.getByRole('button', { name: 'Buy now' }).click({ timeout: 2000 });
  });
});
`;

async function newDraft({ page }: Session, name: string) {
  await page.goto(VIEW_ADDRESS);
  await page.getByRole('link', { name: 'New transaction' }).first().click();
  await field(page, 'Name').fill(name);
  await field(page, 'Group').selectOption(String(GROUPS.servers));
  if (process.env.PANDORA_IMAGE) {
    await page.getByText('How the test runs').click();
    await field(page, 'Docker image').fill(process.env.PANDORA_IMAGE);
  }
  return page;
}

test('what is typed is what runs, through saves in the editor and the wizard, and no form shows a secret', async () => {
  const { admin, tag } = pandora;
  const text = exactTest(`${tag} exact`, 200_000);
  const page = await newDraft(admin, `${tag} exact`);
  await typeTest(page, text);
  await field(page, 'Secrets').fill(`WORD=${SECRET}`);
  const task = await saveDraft(page);
  pandora.adopt(task);
  expect((await pandora.results(task))[0]?.record.verdict).toBe('passed');

  for (const step of [3, 3, 0, 6]) await saveStep(admin, task, step);
  await page.goto(`${wizardAddress(task)}&page=3`);
  expect(await page.inputValue('[name=_playwrightTest_]')).toBe(text);
  expect(await page.inputValue('[name=_secrets_]')).toBe('WORD=••••••••');
  expect(await page.content()).not.toContain('notes42');

  await saveStep(admin, task, 3, { test: exactTest(`${tag} exact`, 33_000), secrets: `WORD=${SECRET}` });
  const after = Date.now();
  await pandora.force(task);
  expect((await pandora.results(task, { after }))[0]?.record.verdict).toBe('passed');
});

test("the wizard opens only with AW on the task's group, and keeps what it refuses", async () => {
  const task = await pandora.task({ test: shopTest(`${pandora.tag} guard`, 'Buy now') });
  const [writer, reader, other] = [
    await pandora.user(GROUPS.servers, 'AR', 'AW'),
    await pandora.user(GROUPS.servers, 'AR'),
    await pandora.user(GROUPS.firewalls, 'AR', 'AW'),
  ];
  const step = `${wizardAddress(task)}&page=3`;
  for (const { page } of [reader, other]) {
    const form = { action: 'process_macro', name_fields: '_retries_', _retries_: 3 };
    const answers = [await page.request.get(step), await page.request.post(step, { form })];
    answers.push(await page.request.get(`${DISCOVERY}&wiz=tasklist&delete=1&task=${task}`));
    answers.push(await page.request.get(step.replace(/^.*sec2=/, 'ajax.php?method=run&page=').replace('&page=3', '')));
    expect(answers.map((answer) => answer.status())).toEqual([403, 403, 403, 403]);
  }

  await saveStep(writer, task, 3, { secrets_file: 'shop.env', variables: 'KEPT=1' });
  await soon(writer.page.getByRole('alert')).toContainText('Only an administrator can name a file');
  expect(await writer.page.inputValue('[name=_variables_]')).toBe('KEPT=1');

  await writer.page.goto(step);
  await saveStep(pandora.admin, task, 3, { variables: 'THEIRS=1' });
  await writer.submit('[name=complete_button]');
  await soon(writer.page.getByRole('alert')).toContainText('has saved this task since you opened it');

  await saveStep(pandora.admin, task, 4, { alert_template: '1' });
  await saveStep(pandora.admin, task, 4, { alert_template: 'None' });
  await pandora.admin.page.goto(`${wizardAddress(task)}&page=4`);
  expect(await pandora.admin.page.inputValue('[name=_alertTemplate_]')).toBe('');

  const [transaction] = await pandora.results(task);
  await reader.page.goto(
    `index.php?sec=estado&sec2=operation/agentes/ver_agente&tab=url_address&id_agente=${transaction?.id}`,
  );
  await soon(reader.page.getByRole('heading', { name: `${pandora.tag} guard` })).toBeVisible();
  await soon(reader.page.getByRole('link', { name: 'Edit', exact: true })).toHaveCount(0);

  await pandora.admin.page.goto(`${wizardAddress(task)}&page=0`);
  // The console loads that list's options only when it is opened.
  await pandora.admin.page
    .locator('[name=group]')
    .evaluate((list, group) => list.append(new Option('', `${group}`, true, true)), GROUPS.firewalls);
  await pandora.admin.submit('[name=complete_button]');
  expect(await pandora.transactions(task, other)).toMatchObject([{ groupId: GROUPS.firewalls }]);
  expect(await pandora.transactions(task, reader)).toEqual([]);
});

test('a user with only AR and AW tries a draft, mends a renamed element with one click, and leaves no task', async () => {
  const title = `${pandora.tag} try`;
  const page = await newDraft(await pandora.user(GROUPS.servers, 'AR', 'AW'), title);
  await typeTest(page, shopTest(title, 'Buy now'));
  const task = await saveDraft(page);
  pandora.adopt(task);
  const [saved] = await pandora.results(task);

  await typeTest(page, shopTest(title, 'Buy it'));
  await button(page, 'Try').click();
  await soon(trialPanel(page)).toContainText('Failed');
  await soon(page.locator('.failed-line')).toContainText("name: 'Buy now'");
  await button(page, 'Use this locator').click();
  await soon(field(page, 'Test')).toContainText("page.getByRole('button', { name: 'Buy it' }).click(");
  await button(page, 'Try').click();
  await soon(trialPanel(page)).toContainText('Passed');

  await typeTest(page, shopTest(title, 'Gone').replace('2000', '0'));
  await button(page, 'Try').click();
  await soon(trialPanel(page).getByRole('listitem')).toHaveText([/open/, /buy/]);
  await button(page, 'Stop').click();
  await soon(trialPanel(page)).toContainText('Stopped.');

  await Promise.all([page.waitForRequest(/action=try/), button(page, 'Try').click()]);
  await page.close();
  await soon.poll(() => pandora.admin.get(`${DISCOVERY}&wiz=tasklist`)).not.toContain('Trial');
  expect(await pandora.transactions(task)).toMatchObject([{ record: { at: saved?.record.at } }]);
});

test('one field makes the alerts, which fire and recover', async () => {
  const title = `${pandora.tag} alert`;
  const page = await newDraft(pandora.admin, title);
  await typeTest(page, shopTest(title, 'Gone'));
  await field(page, 'Alert').fill('playwright-test@example.invalid');
  const task = await saveDraft(page);
  pandora.adopt(task);
  const [transaction] = await pandora.results(task);
  const fired = async () => {
    const tab = `index.php?sec=gagente&sec2=godmode/agentes/configurar_agente&tab=alert&id_agente=${transaction?.id}`;
    return /configure_alert_template&id=\d/.test(await pandora.admin.get(`${tab}&search=1&status_alert=fired`));
  };
  await soon.poll(fired).toBe(true);

  await typeTest(page, shopTest(title, 'Buy now'));
  await saveDraft(page);
  await soon.poll(fired).toBe(false);
});

test.runIf(process.env.PANDORA_SITE)('an address is enough for a green monitor', async () => {
  const page = await newDraft(pandora.admin, `${pandora.tag} address`);
  await field(page, 'Address').fill(process.env.PANDORA_SITE ?? '');
  await button(page, 'Write a first test').click();
  await soon(field(page, 'Test')).toContainText('toBeVisible');
  const task = await saveDraft(page);
  pandora.adopt(task);
  expect((await pandora.results(task))[0]?.record.verdict).toBe('passed');
});
