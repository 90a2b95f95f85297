import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fingerprintOf } from '../../../runner/plan/fingerprint.ts';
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

test('what is remembered of a test that passed does not depend on such a password', async () => {
  const [one, other] = await Promise.all(['first-pa55', 'other-pa55'].map(withPassword));
  expect(fingerprintOf(one.plan)).toBe(fingerprintOf(other.plan));
});
