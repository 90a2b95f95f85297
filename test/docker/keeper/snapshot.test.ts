import { expect, test } from 'vitest';
import { Snapshot } from '../../../docker/playwright/internals/reuse/snapshot.ts';

test('puts back the prototype of process.env, through which one run would hold the last in memory', () => {
  const original = Object.getPrototypeOf(process.env);
  const snapshot = new Snapshot([], []);
  Object.setPrototypeOf(process.env, { LEFT_BY_A_RUN: 'yes' });

  expect(snapshot.restore()).toBeUndefined();
  expect(process.env.LEFT_BY_A_RUN).toBeUndefined();
  expect(Object.getPrototypeOf(process.env)).toBe(original);
});
