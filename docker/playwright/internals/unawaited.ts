/** Needs a worker's events to tell of each step, with Playwright's categories, as it begins and ends. */
import type { Location, WorkerNotes } from '../../protocol/failure.ts';
import { isBareStatement, sourceOf } from '../test-source.ts';
import { isProjectFile } from './callers.ts';
import { onCall } from './calls.ts';
import { onContext } from './instrumentation.ts';
import { Races } from './races.ts';
import { isFromEarlierTest } from './stray-errors.ts';
import { noteAtEnd, onTeardown, stepCallers } from './test-body.ts';
import { onWorkerEvent } from './worker-events.ts';
import { reportHook } from './worker-frames.ts';

type Kind = 'step' | 'assertion' | 'call' | 'hook';

type SourcePosition = Location & { column?: number };

const MAX_PLACES = 500;

interface Step {
  kind: Kind;
  parent?: Step;
  locate(): Location | undefined;
  open: boolean;
  error?: string;
}

const KINDS: Record<string, Kind> = { 'test.step': 'step', expect: 'assertion', 'pw:api': 'call', hook: 'hook' };

/**
 * Finds the steps, assertions and polls that a test's body leaves running. Such a test is made to fail, so that
 * Playwright ends its worker: what is still running there would otherwise fail the next test.
 */
export function watchForUnawaited(): void {
  const [races, callerOf, hasOpenRequest] = [new Races(), stepCallers(), watchRequests()];
  /** Those that are open, and those that gave up, whose work may go on to begin more steps. */
  const steps = new Map<string, Step>();
  /** The assertions and steps that did not end at once, and so need an `await`. */
  const waiting = new Map<string, SourcePosition>();
  let left = { steps: [] as Step[], excused: 0, requesting: false };
  let notes: WorkerNotes = {};
  const note = (step: Step | undefined): void => {
    if (step && step.kind !== 'hook') notes.unawaited ??= { what: step.kind, location: step.locate() };
  };

  onWorkerEvent('testBegin', () => {
    steps.clear();
    waiting.clear();
    races.forget();
    [left.steps, notes] = [[], {}];
  });
  onWorkerEvent('stepBegin', ({ stepId, parentStepId = '', category, title, location }) => {
    const [kind, parent] = [KINDS[category], steps.get(parentStepId)];
    // What lost an earlier test's race may begin a step now.
    if (!kind || isFromEarlierTest()) return;
    const step = { kind, parent, locate: () => location ?? callerOf(title), open: true };
    steps.set(stepId, step);
    queueMicrotask(() => {
      const needsAwait = kind === 'step' || (kind === 'assertion' && step.open);
      const place: SourcePosition | undefined = needsAwait && waiting.size < MAX_PLACES ? step.locate() : undefined;
      if (place && isProjectFile(place.file)) waiting.set(JSON.stringify(place), place);
    });
  });
  onWorkerEvent('stepEnd', ({ stepId, error }) => {
    Object.assign(steps.get(stepId) ?? {}, { open: false, error: error && (error.message ?? '') });
    if (!error) steps.delete(stepId);
  });
  onTeardown({
    begins: ({ status, errors }) => {
      notes.bodyPassed = status === 'passed' && errors.length === 0;
      const running = [...steps.values()].filter((step) => step.open && step.kind !== 'hook' && isOnItsOwn(step));
      left = { steps: notes.bodyPassed ? running : [], excused: races.losers, requesting: hasOpenRequest() };
    },
    ends: (info) => {
      const threwInHook = (error: string): boolean =>
        [...steps.values()].some((step) => step.kind === 'hook' && step.parent && step.error === error);
      // A check that has passed by now did its work, and one whose error a hook threw was awaited there.
      const unfinished = left.steps.filter(({ kind, open, error }) =>
        kind === 'call' ? left.requesting : open || (error !== undefined && !threwInHook(error)),
      );
      // What lost a race may go on running. Its steps are taken to be the oldest of those that are left.
      note(unfinished[left.excused]);
      if (notes.unawaited) info.status = 'failed';
    },
  });
  noteAtEnd((first, status) => {
    if (status === 'passed') reportHook('unawaited', notes.bodyPassed !== undefined);
    // A call on a page may be left running on purpose, but not if its error then goes uncaught.
    note(left.steps.find(({ kind, error }) => kind === 'call' && first !== undefined && error === first));
    return status === 'passed' ? { ...notes, missingAwait: firstNotAwaited([...waiting.values()]) } : notes;
  });
}

function firstNotAwaited(places: SourcePosition[]): SourcePosition | undefined {
  const sources = new Map([...new Set(places.map(({ file }) => file))].map((file) => [file, sourceOf(file)]));
  return places.find(({ file, line, column }) => isBareStatement(sources.get(file) ?? '', line, column));
}

/** Neither inside a step that still runs, nor left behind by one that ran out of time. */
function isOnItsOwn({ parent }: Step): boolean {
  return !parent || ((parent.kind === 'hook' || (!parent.open && parent.error === undefined)) && isOnItsOwn(parent));
}

/** Tells whether the test's own `request` is waiting for an answer. A page's is left out: routes use it too. */
function watchRequests(): () => boolean {
  const [contexts, open] = [new WeakSet<object>(), new Set<unknown>()];
  onContext({ requestContextCreated: (request) => contexts.add(request) });
  onCall(({ target, method }, proceed) => {
    const answer = proceed();
    const settled = (): boolean => open.delete(answer);
    if (method === 'fetch' && contexts.has(target)) open.add(answer);
    answer.then(settled, settled);
    return answer;
  });
  return () => open.size > 0;
}
