import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect as sees } from '@playwright/test';
import { decodeHTML } from 'entities';
import { expect, test } from 'vitest';
import type { Draft, OpenedTask } from '../../plugin/view/browser/editor/api.ts';
import { draftOf } from '../../plugin/view/browser/editor/drafts.ts';
import { PACKAGE_NAME, wizardAddress } from '../../plugin/view/formats/addresses.ts';
import { waitFor } from '../../scripts/environment/wait.ts';
import { currentDefinition } from '../../scripts/package/manifest.ts';
import { button, field, saveDraft, trialPanel, typeTest } from '../support/editor.ts';
import { FULL_IMAGE } from '../support/engine.ts';
import { parseDefinition } from '../support/pandora/definition.ts';
import type { Installation } from '../support/pandora/installation.ts';
import { runTask } from '../support/pandora/server.ts';
import { agentQuery, passed, useConsole } from '../support/view.ts';

const pandora = useConsole(async () => {
  await pandora.standIn.sql("INSERT tcredential_store (identifier, id_group) VALUES ('ours', 13), ('theirs', 8)");
});
const soon = sees.configure({ timeout: 120_000 });
const sql = (statements: string) => pandora.standIn.sql(statements);
const spool = () => resolve(pandora.standIn.debugRoot, '../../..');

/** The editor's PHP and the console's own pages, as a user. */
async function as(user: string) {
  const { url, loginUrl } = pandora.standIn;
  const login = await fetch(loginUrl(user));
  const headers = { cookie: login.headers.get('set-cookie')?.split(';')[0] ?? '' };
  const token = /token&quot;:&quot;(\w+)/.exec(await login.text())?.[1] ?? '';
  const request = (address: string, form?: Record<string, string>) =>
    fetch(url + address, { headers, ...(form && { method: 'POST', body: new URLSearchParams(form) }) });
  const ask = async (query: string, form?: Record<string, string>) => {
    const address = `ajax.php?page=attachment/discovery/${PACKAGE_NAME}/view/editor&action=${query}`;
    const response = await request(address, form && { token, ...form });
    return { status: response.status, ...(await response.json()) } as OpenedTask & { status: number; error: string };
  };
  const save = async (task: number | '', change: Partial<Draft>, isCopy = false) => {
    const opened = await ask(`open&task=${task}`);
    const draft = { ...draftOf(opened), name: 'Shop', groupId: 13, revision: opened.revision, isCopy, ...change };
    return ask(`save&task=${task}`, { draft: JSON.stringify(draft) });
  };
  return { request, ask, save };
}

async function storedValues(task: number): Promise<Record<string, string>> {
  const rows = await sql(`SELECT macro, HEX(value) FROM tdiscovery_apps_tasks_macros WHERE id_task = ${task}`);
  const pairs = rows.split('\n').map((row) => row.split('\t'));
  return Object.fromEntries(pairs.map(([macro, hex = '']) => [macro, decodeHTML(Buffer.from(hex, 'hex').toString())]));
}

/** Does what the Discovery server does with the trial that is waiting. */
async function takeTrial(): Promise<void> {
  const waiting = () => sql("SELECT id_rt FROM trecon_task WHERE field2 != ''");
  await waitFor('a trial', async () => (await waiting()) !== '');
  const ini = parseDefinition(currentDefinition());
  const installation = { ini, serverDir: pandora.standIn.packageFolder, incomingDir: spool() } as Installation;
  expect((await runTask(installation, await storedValues(Number(await waiting())))).agents).toEqual([]);
}

test('a draft is tried with its secrets, saved, compared and restored', async () => {
  const page = await pandora.open('manager');
  const scripts: string[] = [];
  page.on('request', (request) => scripts.push(request.url()));
  await page.reload();
  await page.getByRole('link', { name: 'New transaction' }).waitFor();
  expect(scripts.join()).not.toContain('code-editor');
  await page.getByRole('link', { name: 'New transaction' }).click();

  await typeTest(page, 'test(');
  await soon(page.locator('.cm-lint-marker-error')).toHaveCount(1);
  const first = `import { expect, test } from '@playwright/test';
test('shop', async () => {
  await test.step('exact &copy=2 é', () => expect(process.env.WORD).toHaveLength(12));
  await test.step('broken', () => expect(process.env.WORD).toBe(''));
});`;
  await typeTest(page, first);
  await field(page, 'Secrets').fill('WORD=Blue&notes42');
  await page.getByText('How the test runs').click();
  await field(page, 'Docker image').fill(FULL_IMAGE);
  await Promise.all([button(page, 'Try').click(), takeTrial()]);
  await soon(trialPanel(page)).toContainText('Step "broken"');
  await soon(trialPanel(page)).toContainText('exact &copy=2 é');
  await soon(page.locator('.failed-line')).toContainText("'broken'");
  expect(await trialPanel(page).innerText()).not.toContain('notes42');
  expect(await sql('SELECT COUNT(*) FROM trecon_task')).toBe('3');

  await expect(saveDraft(page)).rejects.toThrow('Give the task a name');
  await field(page, 'Name').fill('Shop & <b>co</b>');
  const task = await saveDraft(page);
  await soon(field(page, 'Secrets')).toHaveValue('WORD=••••••••');
  expect(JSON.stringify(await storedValues(task))).not.toContain('notes42');

  // Somebody else saves first.
  await (await as('admin')).save(task, { name: 'Theirs', interval: 60 });
  await typeTest(page, '// mine');
  await expect(saveDraft(page)).rejects.toThrow('admin has saved this task since you opened it');
  await soon(field(page, 'Interval')).toHaveValue('60');
  await saveDraft(page);
  await button(page, 'Compare with version 1').click();
  await soon(page.locator('.cm-deletedChunk')).toContainText('exact &copy=2 é');
  await button(page, 'Restore it into the draft').click();
  await saveDraft(page);
  const { values, versions, task: saved } = await (await as('manager')).ask(`open&task=${task}`);
  expect([saved?.name, values._playwrightTest_, values._secrets_]).toEqual([
    'Shop & <b>co</b>',
    first,
    'WORD=••••••••',
  ]);
  expect(versions.map(({ user }) => user)).toEqual(['manager', 'manager', 'admin', 'manager']);
  expect(await sql('SELECT COUNT(*) FROM tplaywright_version WHERE content LIKE "%WORD=%"')).toBe('0');
});

test('the last 20 versions are kept', async () => {
  const { save } = await as('manager');
  const id = (await save('', {})).task?.id as number;
  await sql(`INSERT tplaywright_version SELECT ${id}, seq, 'manager', 0, '{}' FROM seq_2_to_20`);
  const { versions } = await save(id, { interval: 60 });
  expect([versions.length, versions[0]?.number]).toEqual([20, 22]);
});

test("only AW on its group opens, saves or tries a task, here or in the console's wizard", async () => {
  const { folder, packageFolder } = pandora.standIn;
  expect(existsSync(join(folder, 'extensions/playwright_guard.php'))).toBe(true);
  expect(statSync(join(packageFolder, 'pandora_playwright')).mode & 0o777).toBe(0o755);
  const manager = await as('manager');
  const id = (await manager.save('', {})).task?.id as number;
  const [before, step] = [await storedValues(id), `${wizardAddress(id)}&page=3`];
  const form = { action: 'process_macro', name_fields: '_variables_,_runner_', _variables_: 'A=&copy=', _runner_: 'x' };
  await sql('DELETE FROM audit');

  for (const { ask, request } of [await as('reader'), await as('outsider')]) {
    const changes = ['save', 'try', 'pause', 'run', 'delete&agents=true'].map((action) =>
      ask(`${action}&task=${id}&trial=12345678`, { draft: '{}' }),
    );
    const pages = [request(step), request(step, form), request(step.replace(PACKAGE_NAME, 'another.app'), form)];
    const answers = await Promise.all([
      ask(`open&task=${id}`),
      ask(`version&task=${id}&number=1`),
      ...changes,
      ...pages,
    ]);
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([403]));
    expect((await request(`${wizardAddress(999).replace(PACKAGE_NAME, 'another.app')}`)).status).toBe(200);
  }
  expect(await storedValues(id)).toEqual(before);
  expect(await sql("SELECT COUNT(*) FROM audit WHERE what LIKE 'Refused%'")).toBe('20');

  expect((await manager.request(step, form)).status).toBe(200);
  expect((await manager.ask(`open&task=${id}`)).values._variables_).toBe('A=&copy=');
  expect(await storedValues(id)).not.toHaveProperty('_runner_');
  expect((await manager.save(id, { groupId: 8 })).status).toBe(403);
  expect((await manager.save(id, { groupId: 0 })).status).toBe(403);
});

test('a file takes an administrator and a credential its group, also for a copy', async () => {
  const [admin, manager] = [await as('admin'), await as('manager')];
  const file = { values: { _secretsFile_: 'shop.env' } };
  expect((await manager.save('', file)).error).toBe('Only an administrator can name a file in "Secrets file".');
  expect((await manager.save('', { values: { _credential_: 'theirs' } })).status).toBe(403);
  const id = (await admin.save('', file)).task?.id as number;
  expect((await manager.save(id, { values: { _credential_: 'ours' } })).values._secretsFile_).toBe('shop.env');
  expect((await manager.save(id, {}, true)).status).toBe(403);

  const copy = await manager.save(id, { values: { _secretsFile_: '' } }, true);
  expect([copy.task?.id, copy.values._credential_]).toEqual([id + 1, 'ours']);
  expect(await sql(`SELECT type FROM tdiscovery_apps_tasks_macros WHERE id_task = ${id + 1} AND value = 'ours'`)).toBe(
    'credentials.custom',
  );
});

test('a credential on which the server would hang is refused', async () => {
  await sql(`INSERT tcredential_store (identifier, id_group, username, password)
    VALUES ('wide', 13, 'ana', '5&euro;'), ('narrow', 13, 'jos&eacute;', 'x')`);
  const admin = await as('admin');
  expect((await admin.save('', { values: { _credential_: 'wide' } })).error).toContain('outside Latin-1');
  expect((await admin.save('', { values: { _credential_: 'narrow' } })).values._credential_).toBe('narrow');
});

test("alerts follow a task's agents through a change, a pause, a move and its end, and leave others alone", async () => {
  const [admin, manager] = [await as('admin'), await as('manager')];
  const alert = { to: 'ops@example.test', after: 2 };
  expect((await manager.save('', { alert })).error).toContain('takes the right LM');
  expect((await admin.save('', { alert: { to: 'ops', after: 1 } })).error).toContain('takes mail addresses');
  const id = (await admin.save('', {})).task?.id as number;
  await pandora.send({ title: 'alerted', task: id }, [passed(Date.now())]);
  await sql(`INSERT talert_templates (id, name) VALUES (100, 'by hand');
    INSERT talert_template_modules (id_agent_module, id_alert_template) SELECT MIN(id_agente_modulo), 100 FROM tagente_modulo`);
  const alerts = async () => {
    const names = await sql(
      'SELECT name FROM talert_template_modules JOIN talert_templates t ON t.id = id_alert_template',
    );
    return decodeHTML(names)
      .replace(/Playwright: |@.*/g, '')
      .split('\n')
      .sort();
  };

  expect((await admin.save(id, { alert })).alert).toEqual(alert);
  const [fault, silent] = ['monitor fault, to ops', 'monitor silent, to ops'];
  expect(await alerts()).toEqual(['by hand', fault, silent, 'site down 2 times, to ops']);
  expect((await manager.save('', { alert })).alert).toEqual(alert);
  expect((await manager.save(id, { alert: { to: '', after: 1 } })).error).toContain('takes the right LW');
  await admin.save(id, { alert: { ...alert, after: 1 } });
  await manager.ask(`pause&task=${id}`, {});
  expect(await alerts()).toEqual(['by hand', fault, 'site down, to ops']);
  await manager.ask(`resume&task=${id}`, {});
  expect(await alerts()).toContain(silent);

  expect((await manager.ask(`delete-agent${agentQuery('alerted')}`, {})).status).toBe(409);
  await admin.save(id, { groupId: 8 });
  expect(await sql('SELECT id_grupo FROM tagente')).toBe('8');
  await admin.ask(`delete&task=${id}&agents=false`, {});
  expect(await alerts()).toEqual(['by hand']);
  expect(JSON.parse(readFileSync(join(spool(), `discovery/${PACKAGE_NAME}.tasks.json`), 'utf8')).data).not.toContain(
    id,
  );
  await admin.ask(`delete-agent${agentQuery('alerted')}`, {});
  expect(await sql('SELECT COUNT(*) FROM tagente')).toBe('0');
  const log = await sql(`SELECT what FROM audit WHERE what LIKE '%#${id} %'`);
  expect(new Set(log.match(/^\w+/gm))).toEqual(new Set(['Created', 'Saved', 'Paused', 'Resumed', 'Moved', 'Deleted']));
});
