// The state records that the third release added. That release wrote the fixtures: never edit them.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { recall } from '../../plugin/memory/memory.ts';
import { conditionsOf, stillHolds } from '../../plugin/memory/passes.ts';
import { HAND_OVER, progressReport, UNDELIVERED } from '../../plugin/outputs/hand-over/last-run.ts';
import { md5 } from '../../plugin/report/identity.ts';
import { StateStore } from '../../plugin/state/store.ts';
import { SCHEDULE } from '../support/report.ts';
import { taskOn } from '../support/task-on.ts';

/** The task `7` made one run, in which `browse` passed and `pay` failed. Nobody read its spool. */
const fixture = (path: string) => join(import.meta.dirname, '../fixtures/released/third', path);
const state = new StateStore(fixture('state'));

test("a task's memory still knows its pages, its incident, and that its test has passed", async () => {
  const settings = { docker_image: 'pandora-playwright-test:contract-77a16fd3d72d' };
  const { task, plan } = await taskOn(fixture('task.spec.txt'), settings);
  const memory = await recall({ ...task, name: '7' }, SCHEDULE, state);
  const [browse, pay] = ['browse', 'pay'].map((title) => memory.of({ identity: title, title }, new Redactor()));
  expect(browse).toMatchObject({ phases: ['/cart'], pages: [{ name: '/cart', seen: 'last pass' }], tags: ['@shop'] });
  expect(pay?.streak?.measured).toMatchObject({ verdict: 'failed', since: 1798942176882 });
  const now = conditionsOf(task, plan)({ identity: 'browse', title: 'browse' });
  expect([browse, pay].map((agent) => stillHolds(agent?.passedAs, now))).toEqual([true, false]);
  expect(state.warnings).toEqual([]);
});

test('the last summary of a handed-over run, and the results that it could not deliver, open', async () => {
  const record = await state.read(HAND_OVER, md5('7'));
  expect(record?.spoolFailed).toBe(true);
  expect(progressReport(Date.now(), record).summary).toMatchObject({ Passed: 1, Failed: 1 });

  const { agents = [] } = (await state.read(UNDELIVERED, md5('7'))) ?? {};
  expect(agents.map(({ modules }) => modules.find(({ name }) => name === 'Global status')?.data)).toEqual([1, 0]);
});
