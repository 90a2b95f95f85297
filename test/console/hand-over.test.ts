import { expect, test } from 'vitest';
import { GROUPS, useRealConsole } from '../support/console/real-console.ts';

const pandora = useRealConsole();
const HEADER = "import { test, expect } from '@playwright/test';";
const verdicts = (results: { alias: string; record: { verdict: string } }[]) =>
  Object.fromEntries(results.map(({ alias, record }) => [alias.split(' ').at(-1), record.verdict]));

test("hung tests outlast Pandora's timeout, and delay no other task", async () => {
  const hung = await pandora.task({
    test: `${HEADER}
      for (const title of ['one', 'two']) test('${pandora.tag} ' + title, () => new Promise(() => {}));
      test('${pandora.tag} three', () => expect(404).toBe(200));
      test('${pandora.tag} four', () => {});`,
    global_timeout: '60',
  });
  const healthy = await pandora.task({ test: `${HEADER} test('${pandora.tag} healthy', () => {});` });
  const [beside] = await pandora.results(healthy);
  const results = await pandora.results(hung, { count: 4 });
  expect(verdicts(results)).toEqual({ one: 'failed', two: 'failed', three: 'failed', four: 'passed' });
  expect(results.map(({ groupId }) => groupId)).toEqual(Array(4).fill(GROUPS.servers));
  expect(beside?.record.at).toBeLessThan(results[0]?.record.at ?? 0);
});

test.each([
  ['scheduled', 300],
  ['manual', 0],
])('a disabled agent of a %s task silences no other', async (kind, interval) => {
  const source = `${HEADER} for (const title of ['a', 'b', 'c']) test('${pandora.tag} ${kind} ' + title, () => {});`;
  const task = await pandora.task({ test: source }, { interval });
  if (interval === 0) await pandora.force(task);
  const agents = await pandora.results(task, { count: 3 });
  const first = agents.find(({ alias }) => alias.endsWith(' a'));
  await pandora.admin.get(`index.php?sec=gagente&sec2=godmode/agentes/modificar_agente&disable_agent=${first?.id}`);

  const after = Math.max(...agents.map(({ record }) => record.at));
  await pandora.force(task);
  expect(verdicts(await pandora.results(task, { count: 2, after }))).toEqual({ b: 'passed', c: 'passed' });
});

test('tasks of two groups with a test of one title have an agent each', async () => {
  const source = `${HEADER} test('${pandora.tag} shared', () => {});`;
  const [first] = await pandora.results(await pandora.task({ test: source }));
  const task = await pandora.task({ test: source }, { group: GROUPS.firewalls });
  const [second] = await pandora.results(task);
  expect([first, second]).toMatchObject([
    { groupId: GROUPS.servers, alias: `Playwright - ${pandora.tag} shared` },
    { groupId: GROUPS.firewalls, alias: `Playwright - ${pandora.tag} shared (task ${task})` },
  ]);
});
