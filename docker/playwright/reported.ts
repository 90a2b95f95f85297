/** Playwright's live objects as bounded, plain data. */

import { relative } from 'node:path';
import type { Suite, TestCase, TestStep } from '@playwright/test/reporter';
import { clip } from '../protocol/clip.ts';
import type { Annotation, PlannedTest, ReportedStep } from '../protocol/frames.ts';
import { serialGroup } from './internals/selection.ts';
import { filesWrittenBy } from './internals/written-files.ts';
import { reportedError, START_DIR } from './reported-error.ts';

const TITLE_LENGTH = 2000;
const ANNOTATION_LENGTH = 5000;
const MAX_TAGS = 20;
const MAX_ANNOTATIONS = 400;

export function plannedTest(test: TestCase): PlannedTest {
  const titles = [test.title];
  let suite: Suite = test.parent;
  for (; isDescribe(suite) && suite.parent; suite = suite.parent) if (suite.title) titles.unshift(suite.title);
  return {
    id: test.id,
    project: test.parent.project()?.name ?? '',
    serial: serialGroup(test),
    file: relative(START_DIR, suite.location?.file ?? test.location.file),
    titles: titles.map((title) => clip(String(title), TITLE_LENGTH)),
    // Before Playwright 1.42 a test has no tags.
    tags: [...new Set(test.tags ?? [])].slice(0, MAX_TAGS).map((tag) => clip(tag, TITLE_LENGTH)),
    expectedStatus: test.expectedStatus,
    annotations: reportedAnnotations(
      test.annotations.filter(({ type }) => /^(?:skip|fixme|pandora\.threshold)$/.test(type)),
    ),
    timeoutMs: test.timeout,
    retries: test.retries,
    writes: filesWrittenBy(test),
  };
}

/** Before Playwright 1.44 a suite has no type. A `describe` is what lies below the root, a project and a file. */
function isDescribe(suite: Suite): boolean {
  return suite.type ? suite.type === 'describe' : suite.parent?.parent?.parent !== undefined;
}

export function reportedStep(step: TestStep, attemptStart: Date): ReportedStep {
  return {
    title: clip(String(step.title), TITLE_LENGTH),
    depth: depthOf(step),
    startMs: step.startTime.getTime() - attemptStart.getTime(),
    duration: step.duration,
    error: step.error && reportedError(step.error),
    skipped: step.annotations?.some(({ type }) => type === 'skip') || undefined,
    retried: ancestorsOf(step).some(isRetrying) || undefined,
  };
}

/** 0 for a phase: a step in the test's body, even if an assertion that retries it lies between them. */
export function depthOf(step: TestStep): number {
  return ancestorsOf(step).filter((ancestor) => !isRetrying(ancestor)).length;
}

function ancestorsOf({ parent }: TestStep): TestStep[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** Of Playwright's assertions only `toPass` and `poll` have steps inside. */
function isRetrying({ category }: TestStep): boolean {
  return category === 'expect';
}

/** A metric pushed again replaces its earlier value in place, so that a loop cannot crowd out the last one. */
export function reportedAnnotations(annotations: readonly { type: unknown; description?: unknown }[]): Annotation[] {
  const kept = new Map<string | number, Annotation>();
  const counts = { metrics: 0, thresholds: 0, notes: 0 };
  for (const [index, { type, description }] of annotations.entries()) {
    const text = description === undefined || description === null ? undefined : String(description);
    const name =
      type === 'pandora.metric'
        ? /^([^=]+)=\s*\S/
            .exec(text ?? '')?.[1]
            ?.trim()
            .toLowerCase()
        : undefined;
    const key = name ?? index;
    // Each kind has its own room, so that notes cannot crowd out metrics, nor metrics their thresholds.
    const kind = name === undefined ? (type === 'pandora.threshold' ? 'thresholds' : 'notes') : 'metrics';
    if (!kept.has(key) && ++counts[kind] > MAX_ANNOTATIONS) continue;
    kept.set(key, { type: clip(String(type), 200), description: text && clip(text, ANNOTATION_LENGTH) });
  }
  return [...kept.values()];
}
