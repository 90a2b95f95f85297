import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { md5 } from '../../plugin/report/identity.ts';
import { containersOf, docker, reachedIn } from '../support/engine.ts';
import { tempDir, writeTree } from '../support/files.ts';
import { stretched } from '../support/load.ts';
import { type Monitored, monitor } from '../support/monitor.ts';
import { readSpool, type SpooledAgent } from '../support/pandora/data-server.ts';
import { backgroundRunsEnded } from '../support/pandora/server.ts';

/** A task as Pandora starts it. */
function wizardTask(spec: string, { spool = tempDir(), interval = '300' } = {}) {
  const [task, stateDir] = [md5(randomUUID()), tempDir()];
  const groupFile = join(writeTree({ group: 'Web & "shops"' }), 'group');
  const args = ['-i', interval, '-g', '13', '--spool', spool, '--group-file', groupFile];
  const pid = (): number => {
    const { owner = '' } = JSON.parse(readFileSync(join(stateDir, `hand-overs/${task}.json`), 'utf8')).data;
    return Number(owner.split(':')[1]);
  };
  const ended = () => backgroundRunsEnded(stateDir);
  onTestFinished(async () => void (await ended()));
  return {
    task,
    spool,
    pid,
    ended,
    start: (settings = {}, limit = 120) =>
      monitor(spec, settings, { task, stateDir, args, under: ['/usr/bin/timeout', String(limit)] }),
  };
}

const moduleOf = (agent: SpooledAgent, name: string) => agent.modules.find((module) => module.name === name);
const statuses = (agents: Record<string, SpooledAgent>) =>
  Object.fromEntries(Object.entries(agents).map(([title, agent]) => [title, moduleOf(agent, 'Global status')?.data]));
const created = ({ agents }: Monitored) =>
  agents.map(({ alias, data, modules }) => [alias.replace('Playwright - ', ''), data.id_group, modules.length]).sort();

test("a scheduled run outlasts Pandora's timeout, and reports through the spool to agents that JSON has created", async () => {
  const limit = stretched(20);
  const { start, spool, ended } = wizardTask(`
    for (const title of ['one', 'two']) test(title, () => new Promise(() => {}));
    test('three', () => expect(404).toBe(200));
    test('four', () => {});`);
  const server = readSpool(spool);
  const first = await start({ global_timeout: limit * 0.6 }, limit);
  expect(first).toMatchObject({
    code: 0,
    stderr: '',
    summary: { Run: expect.stringMatching(/^Started at 20/), 'Last result': 'None yet' },
  });
  expect(created(first)).toEqual(['four', 'one', 'three', 'two'].map((title) => [title, 13, 0]));
  expect(first.agent('one').data.url_address).toBeTruthy();

  const overlapping = await start();
  expect(overlapping).toMatchObject({ code: 0, info: '', summary: { Run: expect.stringContaining('still going') } });

  const agents = await server.next(4);
  expect(statuses(agents)).toEqual({ one: '0', two: '0', three: '0', four: '1' });
  expect(agents.four.attributes).toMatchObject({ agent_name: first.agent('four').name, group: 'Web & "shops"' });
  await ended();
  expect([server.agents, readdirSync(spool)]).toEqual([[], []]);
});

const WAITS = `test('done', () => {});
  test('waiting', async () => {
    const fs = require('node:fs');
    test.setTimeout(0);
    if (process.env.WAIT) fs.writeFileSync('/tmp/reached', '');
    while (fs.existsSync('/tmp/reached')) await new Promise((resume) => setTimeout(resume, 100));
  });`;

test('a start answers before its run has ended, and a run that is stopped or killed costs no more than itself', async () => {
  const { start, spool, task, pid, ended } = wizardTask(WAITS);
  const server = readSpool(spool);
  await start();
  expect(statuses(await server.next(2))).toEqual({ done: '1', waiting: '1' });
  await ended();

  const stopped = await start({ variables: 'WAIT=1' });
  expect(stopped.summary).toMatchObject({
    'Last result': expect.stringMatching(/^20/),
    Passed: 2,
    Results: expect.any(String),
  });
  expect(created(stopped)).toEqual([
    ['done', 13, 0],
    ['waiting', 13, 0],
  ]);
  await docker('exec', await reachedIn(task), 'sleep', '1');
  process.kill(pid(), 'SIGTERM');
  await ended();
  expect(statuses(await server.next(1))).toEqual({ done: '1' });
  expect([server.agents, await containersOf(task)]).toEqual([[], []]);

  await start({ variables: 'WAIT=1' });
  await reachedIn(task);
  process.kill(pid(), 'SIGKILL');
  const after = await start();
  expect(after).toMatchObject({ code: 0, summary: { 'Lost run': expect.any(String), Passed: 2 } });
  expect(statuses(await server.next(2))).toEqual({ done: '1', waiting: '1' });
  await ended();
  expect([await containersOf(task), readdirSync(spool)]).toEqual([[], []]);
});

const TWO = `test('a', () => {}); test('b', () => {});`;

test('a manual task waits for its result, and sends each agent by itself, so that a disabled one hides no other', async () => {
  const { start, spool } = wizardTask(TWO, { interval: '0' });
  const server = readSpool(spool);
  const run = await start();
  expect(run).toMatchObject({ code: 0, info: '', summary: { Tests: 2, Passed: 2 } });
  expect(created(run)).toEqual([
    ['a', 13, 0],
    ['b', 13, 0],
  ]);
  expect(statuses(await server.next(2))).toEqual({ a: '1', b: '1' });
});

test('results arrive as JSON, with a warning, while the spool cannot be written or is not read', async () => {
  const spool = join(tempDir(), 'missing');
  const { start, ended } = wizardTask(TWO, { spool });
  const results = ({ agents }: Monitored) => agents.filter(({ value }) => value('Global status') === 1).length;
  await start();
  await ended();

  const unwritable = await start();
  expect(results(unwritable)).toBe(4);
  expect(unwritable.agents.at(-1)?.module('Runner status')).toMatchObject({
    status: 'WARNING',
    description: expect.stringContaining('cannot be written (ENOENT)'),
  });
  await ended();

  mkdirSync(spool);
  const unread = await start();
  expect([results(unread), unread.info, readdirSync(spool)]).toEqual([
    2,
    expect.stringContaining('is not being read'),
    [],
  ]);
  await ended();

  const server = readSpool(spool);
  expect((await start()).info).toBe('');
  expect(moduleOf((await server.next(2)).a, 'Runner status')).toMatchObject({ description: 'OK' });
});
