import { copyFileSync, existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import type { Details, Listing } from '../../plugin/view/browser/model/answers.ts';
import type { RunRecord } from '../../plugin/view/formats/run-record.ts';
import { agentQuery, failed, MINUTE, picture, useConsole } from '../support/view.ts';

const at = Date.now() - MINUTE;
const shop = agentQuery('shop');
const file = (kind: string, agent = shop) => `file${agent}&run=${at}&kind=${kind}`;
const taskStatus = (id: number) => pandora.standIn.sql(`SELECT status FROM trecon_task WHERE id_rt = ${id}`);
let keptFolder: string;

const pandora = useConsole(async () => {
  const [record] = await pandora.send({ title: 'shop' }, [failed(at, 'private', { picture: picture(1) })]);
  keptFolder = pandora.keep('shop', record as RunRecord, 2);
  await pandora.send({ title: 'forged', task: 2 }, [failed(at, '', { picture: 'data:image/svg+xml;base64,PHN2Zy8+' })]);
});

test.each([
  ['admin', 200, 200, 200],
  ['manager', 200, 200, 403],
  ['reader', 200, 403, 403],
  ['outsider', 404, 404, 403],
  ['nobody', 403, 403, 403],
])('%s gets %i for reading, %i for managing and %i for the menu', async (user, reading, managing, menu) => {
  const { get, post } = await pandora.session(user);
  await pandora.standIn.sql('UPDATE trecon_task SET status = -1; DELETE FROM audit');
  for (const query of [`transaction${shop}&range=24h`, `run${shop}&run=${at}`, file('screenshot')]) {
    expect((await get(query)).status, query).toBe(reading);
  }
  for (const query of [file('trace'), file('video'), file('error-context'), `progress${shop}`]) {
    expect((await get(query)).status, query).toBe(managing);
  }
  for (const query of ['list', 'summaries&ids=1']) {
    expect((await (await get(query)).text()).includes('shop'), query).toBe(reading === 200);
  }
  expect((await post(`run-now${shop}`)).status).toBe(managing);
  expect(await taskStatus(1)).toBe(managing === 200 ? '1' : '-1');
  expect(await pandora.standIn.sql('SELECT * FROM audit')).toBe(managing === 200 ? `${user}\tForced task #1` : '');
  expect((await post('menu&added=false')).status).toBe(menu);
});

test("a change needs this login's token, in a POST", async () => {
  await pandora.standIn.sql('UPDATE trecon_task SET status = -1');
  const [{ get, post, token }, other] = [await pandora.session('admin'), await pandora.session('admin')];
  for (const query of [`run-now${shop}`, 'menu&added=true']) {
    const refused = [await get(`${query}&token=${token}`), await post(query, ''), await post(query, other.token)];
    expect(refused.map(({ status }) => status)).toEqual([403, 403, 403]);
  }
  expect(await taskStatus(1)).toBe('-1');
  expect(readdirSync(join(pandora.standIn.folder, 'extensions'))).toEqual(['playwright_guard.php']);
});

test('Run now refuses a task of another group that a record names, and a disabled one', async () => {
  const { post } = await pandora.session('manager');
  expect((await post(`run-now${agentQuery('forged')}`)).status).toBe(404);
  await pandora.standIn.sql('UPDATE trecon_task SET disabled = 1');
  expect((await post(`run-now${shop}`)).status).toBe(409);
  expect([await taskStatus(1), await taskStatus(2)]).toEqual(['-1', '-1']);
});

test("a run is for those who may see its task's group as well as its agent's", async () => {
  const shared = agentQuery('shared');
  await pandora.send({ title: 'shared', task: 2 }, [failed(at - 10 * MINUTE, 'theirs', { picture: picture(3) })]);
  const { get } = await pandora.session('reader');
  expect(await (await get('list')).text()).not.toContain('shared');
  expect((await get(`transaction${shared}&range=24h`)).status).toBe(404);

  await pandora.send({ title: 'shared', task: 1 }, [failed(at, 'ours')]);
  expect((await (await get(`transaction${shared}&range=24h`)).text()).match(/ours|theirs/g)).not.toContain('theirs');
  expect(await (await get(`run${shared}&run=${at - 10 * MINUTE}`)).json()).toBeNull();
  expect((await get(`file${shared}&run=${at - 10 * MINUTE}&kind=screenshot`)).status).toBe(404);
  await pandora.standIn.sql("DELETE FROM tagente WHERE alias LIKE '%shared'");
});

test("tags hide modules, and a secondary group counts only on the console's word", async () => {
  await pandora.standIn.sql(`INSERT grants VALUES ('tagged', 13, TRUE, '7');
    INSERT ttag_module SELECT 7, id_agente_modulo FROM tagente_modulo WHERE id_agente = 1 AND nombre LIKE 'Global%time';
    INSERT tagent_secondary_group VALUES (1, 8)`);
  const listed = async (user: string) => {
    const { agents } = (await (await (await pandora.session(user)).get('list')).json()) as Listing;
    return agents.map(({ alias }) => alias);
  };
  expect([await listed('tagged'), await listed('outsider')]).toEqual([[], []]);

  await pandora.standIn.sql(`INSERT ttag_module
    SELECT 7, id_agente_modulo FROM tagente_modulo WHERE id_agente = 1 AND nombre LIKE 'Global%status'`);
  expect(await listed('tagged')).toEqual(['Playwright - shop']);
  const { get } = await pandora.session('tagged');
  const { agent, records, kept } = (await (await get(`transaction${shop}&range=24h`)).json()) as Details;
  expect([agent.modules.map(({ name }) => name).sort(), records, kept]).toEqual([
    ['Global status', 'Global time'],
    [],
    [],
  ]);
  expect([(await get(file('screenshot'))).status, (await get(file('trace'))).status]).toEqual([404, 403]);
});

test('without a login, no file of the page gives anything', async () => {
  const { url, folder, packageFolder } = pandora.standIn;
  const loader = join(folder, 'extensions', 'playwright_transactions.php');
  copyFileSync(join(packageFolder, 'view', 'loader.php'), loader);
  const files = readdirSync(join(packageFolder, 'view'), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(files.length).toBeGreaterThan(10);
  for (const path of [loader, ...files.map(({ parentPath, name }) => join(parentPath, name))]) {
    expect(await (await fetch(`${url}${relative(folder, path)}?action=list`)).text(), path).toBe('');
  }
  rmSync(loader);
  expect(await (await (await pandora.session()).get('list')).text()).toContain('<title>Log in');
  expect(await (await (await pandora.session('admin')).get('list&auth_hash=public')).text()).toBe('');
});

test.each([
  ['', 400],
  ['nothing', 400],
  ['list&task=%25', 400],
  ['list&task[]=1', 400],
  ['summaries&ids=1)+OR+(1', 400],
  [`summaries&ids=${'1,'.repeat(200)}1`, 400],
  [`transaction${shop}&range=1y`, 400],
  ['transaction&agent=%FF&range=24h', 400],
  ["transaction&agent='+OR+1+--+&range=24h", 404],
  ['transaction&agent=%25&range=24h', 404],
  [`run${shop}&run=${at}%0A`, 400],
  [`file${shop}&run=../..&kind=trace`, 400],
  [file('../record.json'), 400],
  [file('screenshot', agentQuery('forged')), 404],
])('action=%s is refused with %i and a sentence', async (query, status) => {
  const response = await (await pandora.session('admin')).get(query);
  expect([response.status, await response.json()]).toEqual([status, { error: expect.stringMatching(/\.$/) }]);
});

test('a video can be sought in, and a link among the evidence is not followed', async () => {
  const { get } = await pandora.session('manager');
  const part = await get(file('video'), { range: 'bytes=4-' });
  expect([part.status, part.headers.get('content-range'), await part.text()]).toEqual([206, 'bytes 4-8/9', 'video']);

  const trace = join(keptFolder, 'trace.zip');
  rmSync(trace);
  symlinkSync(join(pandora.standIn.folder, 'index.php'), trace);
  expect([existsSync(trace), (await get(file('trace'))).status]).toEqual([true, 404]);
});
