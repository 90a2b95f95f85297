/** Needs a worker's events, and the title of the step in which Playwright tears a test down. */

import type { TestInfo } from '@playwright/test';
import type { Location, WorkerNotes } from '../../protocol/failure.ts';
import type { Status } from '../../protocol/frames.ts';
import { placeIn } from './callers.ts';
import { runningTest } from './running-test.ts';
import { TEARDOWN_TITLE } from './setup-steps.ts';
import { onWorkerEvent } from './worker-events.ts';
import { sendToReporter } from './worker-frames.ts';

/** `begins` is called as a test's body ends, and `ends` once its hooks and fixtures have. Both may amend its result. */
export function onTeardown({ begins, ends }: { begins?(info: TestInfo): void; ends?(info: TestInfo): void }): void {
  let teardown: string | undefined;
  onWorkerEvent('stepBegin', ({ stepId, parentStepId, category, title }) => {
    if (category !== 'hook' || parentStepId || title !== TEARDOWN_TITLE) return;
    teardown = stepId;
    withTestInfo(begins);
  });
  onWorkerEvent('stepEnd', ({ stepId }) => stepId === teardown && withTestInfo(ends));
}

/** Adds what `notes` returns to the result of each test. It gets the message of the test's first error. */
export function noteAtEnd(notes: (error: string | undefined, status: Status) => WorkerNotes): void {
  onWorkerEvent('testEnd', ({ testId, errors, status }) =>
    sendToReporter({ type: 'notes', id: testId, notes: notes(errors?.[0]?.message, status) }),
  );
}

/**
 * Finds the line that began a step, by its title. Playwright takes its stack after an `await`, when that of a step that
 * nobody awaits is empty. Needs `_onUserStepBegin`, which it calls before that; without it the test's line is given.
 */
export function stepCallers(): (title: string) => Location | undefined {
  const traces = new Map<string, Error>();
  let test: Location | undefined;
  onWorkerEvent('testBegin', () =>
    withTestInfo((info) => {
      traces.clear();
      test = { file: info.file, line: info.line };
      let own: ((title: string) => unknown) | undefined;
      const traced = (title: string): unknown => traces.set(title, new Error()) && own?.(title);
      const set = (value: typeof own): void => {
        own = value;
      };
      Object.defineProperty(info, '_onUserStepBegin', { get: () => traced, set, configurable: true });
    }),
  );
  return (title) => placeIn(traces.get(title)?.stack) ?? test;
}

function withTestInfo(use: ((info: TestInfo) => void) | undefined): void {
  const info = runningTest()?.info();
  if (info) use?.(info);
}
