// The formats that the second release added. That release wrote the fixtures: never edit them.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import { recall } from '../../plugin/memory/memory.ts';
import { recallUsedCodes } from '../../plugin/memory/used-codes.ts';
import { prune } from '../../plugin/outputs/evidence/run-store.ts';
import { md5 } from '../../plugin/report/identity.ts';
import { StateStore } from '../../plugin/state/store.ts';
import { KEPT_RECORD_FILE, parseKeptRunFolder } from '../../plugin/view/formats/kept-runs.ts';
import { parseRunRecord } from '../../plugin/view/formats/run-record.ts';
import { tempDir } from '../support/files.ts';
import { Repository, serve } from '../support/git-host.ts';
import { gitTask } from '../support/git-task.ts';
import { SCHEDULE } from '../support/report.ts';
import { taskOn } from '../support/task-on.ts';

const fixture = (path: string) => join(import.meta.dirname, '../fixtures/released/second', path);

/** The task `t` had these settings. In its one run, at this time, `test` passed and `pay` failed. */
const SETTINGS = {
  docker_image: 'pandora-playwright-test:full-d4779ccb5eb4',
  max_concurrent: 100,
  alert_template: 'Critical condition',
  debug: true,
};
const AT = 1798601903701;

function restore(path: string, to = tempDir()): string {
  cpSync(fixture(path), to, { recursive: true });
  return to;
}

test('what a task has passed, used, chosen and come to own is remembered', async () => {
  vi.setSystemTime(AT);
  onTestFinished(() => void vi.useRealTimers());
  const state = new StateStore(restore('state'));
  const { task } = await taskOn(fixture('task.spec.txt'), SETTINGS);
  const memory = await recall(task, SCHEDULE, state);
  const [recording, pay] = ['test', 'pay'].map((title) => ({ identity: title, title }));
  const redactor = new Redactor();
  expect([recording, pay].map((test) => memory.of(test, redactor)?.passedAs)).toEqual([true, undefined]);
  expect(memory.of(pay, redactor)?.streak).toEqual({ measured: { at: AT, verdict: 'failed', since: AT } });
  expect(memory.task).toMatchObject({ name: 't', listed: true, alerts: { site: SETTINGS.alert_template } });
  expect(await recallUsedCodes(state)).toEqual(['9b5f5e290d20-1798601910']);

  const another = await recall({ ...task, name: 'another' }, SCHEDULE, state);
  expect((await another.claim([recording], redactor))[0].test.title).toBe('test (task "another")');
  expect((await recall({ ...task, name: 'repository' }, SCHEDULE, state)).task?.hasRepositoryAgent).toBe(true);
  expect(state.warnings).toEqual([]);
});

test('a last good commit still runs while its host is down', async () => {
  const host = await serve(new Repository());
  host.instead = (_, reply) => reply.writeHead(503).end();
  const task = gitTask(host.url);
  const record = join(restore('state/git', task.store), String(readdirSync(task.store)), 'commit.json');
  writeFileSync(record, readFileSync(record, 'utf8').replace(':40361/', `:${host.port}/`));
  const commit = '8609509a21cae2d9a182f28197d8ac9784de6b48';
  expect(await task.run({}, { name: 'repository' })).toMatchObject({ commit, text: 'one' });
});

test('a kept incident stays, and its run record opens whole', () => {
  const folder = restore('incidents');
  prune(folder, AT);
  const [name = ''] = readdirSync(folder).filter(parseKeptRunFolder);
  expect(parseKeptRunFolder(name)).toEqual({ agent: `a${md5('pay')}`, since: AT, at: AT });
  const record = readFileSync(join(folder, name, KEPT_RECORD_FILE), 'utf8');
  expect(parseRunRecord(record)).toEqual(JSON.parse(record));
});
