import type { TestStep } from '@playwright/test/reporter';
import { expect, test } from 'vitest';
import { stageOf } from '../../../../docker/playwright/internals/setup-steps.ts';

const USERS = { location: { file: 'task.spec.ts', line: 1, column: 1 } };
const step = (category: string, title: string, parent?: TestStep, more = {}) =>
  ({ category, title, parent, duration: -1, ...more }) as TestStep;

const [before, after] = [step('hook', 'Before Hooks'), step('hook', 'After Hooks')];
const beforeEach = step('hook', 'beforeEach hook', before, USERS);

test.each([
  ['for the test', step('fixture', 'page', before), true],
  ['for a beforeEach', step('fixture', 'page', beforeEach), true],
  ['for an afterEach', step('fixture', 'browser', step('hook', 'afterEach hook', after, USERS)), true],
  ["that is the user's", step('fixture', 'page', before, USERS), false],
  ['being torn down', step('fixture', 'context', after), false],
])('whether a fixture %s is Playwright opening the browser', (_, fixture, opening) => {
  expect(stageOf(fixture)).toEqual({ where: fixture.title, opening });
});

test('once a fixture is ready, the attempt is back in the hook that asked for it, or in none', () => {
  const ready = (parent: TestStep) => stageOf(step('fixture', 'page', parent, { duration: 5 }));
  expect(ready(beforeEach)).toEqual({ where: 'beforeEach hook', opening: false });
  expect(ready(before)).toEqual({});
});
