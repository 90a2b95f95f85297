// The baselines that the third release added. That release wrote the fixture: never edit it.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { baselineOf, recallBaselines } from '../../plugin/memory/baselines.ts';
import { md5 } from '../../plugin/report/identity.ts';
import { StateStore } from '../../plugin/state/store.ts';
import { explain } from '../support/diagnosis.ts';
import { navigation } from '../support/event-log.ts';

test("a task's baseline from one good run of Gitea still explains a failure", async () => {
  const stored = await recallBaselines(
    new StateStore(join(import.meta.dirname, '../fixtures/released/third')),
    md5('1'),
  );
  const baseline = baselineOf(stored, { identity: 'Read an issue', title: '' }, '');
  const login = navigation('http://172.17.0.14:8080/user/login', 0, { method: 'POST', contentType: 'text/html' });
  expect(explain([login], { baseline, edition: baseline }).changed).toBe(
    'POST /user/login answered 200 instead of redirecting to /',
  );
  expect(baseline?.outlines[0].names.map(([, name]) => name)).toContain('Sign In');
});
