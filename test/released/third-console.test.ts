// What a console of the third release stored of a task. That release wrote the fixtures: never edit them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { unpack } from '../../plugin/task/packed.ts';
import { openPassword } from '../../plugin/task/password.ts';
import { scheduleOf } from '../../plugin/task/schedule.ts';
import { ROOT } from '../../scripts/project.ts';

const SPOOL = join(ROOT, 'test/fixtures/released/third/console');

test("a packed test, and secrets sealed with the console's key, open", () => {
  vi.stubEnv('PANDORA_PLAYWRIGHT_SPOOL', SPOOL);
  const macros = JSON.parse(readFileSync(join(SPOOL, 'macros.json'), 'utf8'));
  expect(unpack(macros._playwrightTest_, 'The test')).toBe("goto('/?a=1&copy=2') // año");
  expect(openPassword(macros._secrets_)).toBe('WORD=Blue&notes42');
});

test("the console's list of its tasks opens", async () => {
  const output = { placement: { intervalSeconds: 300 }, warnings: [] };
  const schedule = await scheduleOf({ interval: '300', group: '2', spool: SPOOL }, output);
  expect(await schedule.consoleTasks()).toEqual([23]);
});
