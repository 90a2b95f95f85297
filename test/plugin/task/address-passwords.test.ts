import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keepOptions } from '../../../plugin/backends/open-backend.ts';
import { fingerprintsOf } from '../../../runner/plan/fingerprint.ts';
import { writeTree } from '../../support/files.ts';
import { taskOn } from '../../support/task-on.ts';

const withPassword = (password: string) =>
  taskOn(join(writeTree({ test: `test('t', () => {});` }), 'test'), {
    variables: `SHOP=https://ann:${password}@shop.test/\nADMIN=https://admin:admin@shop.test/`,
    secrets: `DATABASE=postgres://app:db-${password.slice(0, 2)}@db/shop`,
    control_url: `https://ann:${password}@control.test/`,
  });

test('the password of an address in a variable or a secret is masked alone too, unless it is a plain word', async () => {
  const { redactor } = (await withPassword('t0p%2Fsecret')).scope;
  const basic = Buffer.from('ann:t0p/secret').toString('base64');
  expect(redactor.text('typed t0p/secret and db-t0')).toBe('typed *** and ***');
  expect(redactor.text(basic)).toContain('***');
  expect(redactor.name('/admin at https://admin:admin@shop.test/')).toBe('/admin at https://admin:***@shop.test/');
});

test("neither what is remembered of a test nor a kept container's label depends on such a password", async () => {
  const hashed = async (password: string, more?: object) => {
    const { plan, task } = await withPassword(password);
    const settings = {
      ...task.settings,
      reuse_browser: true,
      project: `https://ann:${password}@git.test/a.git`,
      ...more,
    };
    return JSON.stringify([fingerprintsOf(plan)(), keepOptions({ settings }, { idleMs: 1 }).identity]);
  };
  const first = await hashed('first-pa55');
  expect(await hashed('other-pa55')).toBe(first);
  expect(await hashed('first-pa55', { control_url: 'https://other.test/' })).not.toBe(first);
});
