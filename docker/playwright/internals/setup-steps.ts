/** Reads an attempt's hooks and fixtures: the user's may be working on the site, and Playwright's own never are. */

import type { TestStep } from '@playwright/test/reporter';
import { sumOf } from '../../common/lists.ts';
import { clip } from '../../protocol/clip.ts';
import type { AttemptStage } from '../../protocol/frames.ts';

/** The step in which Playwright runs `afterEach` hooks and tears fixtures down. */
export const TEARDOWN_TITLE = 'After Hooks';

const MAX_TITLE_LENGTH = 200;

/** A hook or a fixture, as opposed to Playwright's groups of them, which have no parent. */
export function isSetup(step: TestStep): boolean {
  return step.parent !== undefined && (step.category === 'hook' || step.category === 'fixture');
}

/** Where the attempt is, now that the hook or fixture `step` has begun or ended. */
export function stageOf(step: TestStep): AttemptStage {
  const open = step.duration < 0 ? step : step.parent;
  if (!open || !isSetup(open)) return {};
  // A fixture is set up before the test, or inside the hook that first asks for it. Elsewhere it is being torn down.
  const settingUp = open.parent !== undefined && (isBeforeHooks(open.parent) || isSetup(open.parent));
  return { where: clip(open.title, MAX_TITLE_LENGTH), opening: settingUp && isPlaywrightsOwn(open) };
}

/** The hook or fixture that threw `message`, as the titles that lead to it and to the step inside it. */
export function failedIn(steps: TestStep[], message: string | undefined): string | undefined {
  const titles = pathToError(steps, message).map(({ title }) => clip(title, MAX_TITLE_LENGTH));
  return titles.join(' > ') || undefined;
}

/** Whether the test timed out in one of Playwright's own fixtures, with most of its time not spent in the user's code. */
export function neverBegan(steps: TestStep[], message = ''): boolean {
  const timeoutMs = /^\S*Test timeout of (\d+)ms exceeded while (?:setting up|running "beforeEach")/.exec(message)?.[1];
  if (timeoutMs === undefined) return false;
  const setup = steps.find(isBeforeHooks)?.steps ?? [];
  // Time can also run out between two steps, and then neither has the error.
  const late = pathToError(setup, message).at(-1);
  return (!late || isPlaywrightsOwn(late)) && usersMs(setup) < Number(timeoutMs) / 2;
}

function pathToError(steps: TestStep[], message: string | undefined): TestStep[] {
  for (const step of steps) {
    const named = isSetup(step) || (step.category === 'test.step' && step.parent !== undefined);
    if (!named && step.category !== 'hook') continue;
    const inner = pathToError(step.steps, message);
    const threw = inner.length > 0 || (step.error !== undefined && step.error.message === message);
    if (threw) return named ? [step, ...inner] : inner;
  }
  return [];
}

/** `beforeAll` has a timeout of its own, and a hook's time includes that of the fixtures that it asks for. */
function usersMs(setup: TestStep[]): number {
  const users = setup.filter((step) => step.location && step.title !== 'beforeAll hook');
  if (users.some(({ duration }) => duration < 0)) return Number.POSITIVE_INFINITY;
  return totalMs(users) - totalMs(users.flatMap((step) => step.steps.filter(isPlaywrightsOwn)));
}

function totalMs(steps: TestStep[]): number {
  return sumOf(steps, ({ duration }) => duration);
}

/** Only the user's fixtures have a location. */
function isPlaywrightsOwn(step: TestStep): boolean {
  return step.category === 'fixture' && !step.location;
}

function isBeforeHooks(step: TestStep): boolean {
  return step.title === 'Before Hooks';
}
