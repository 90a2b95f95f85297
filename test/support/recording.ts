/** Frames from the real reporter, recorded by running Playwright on this machine. No test here may need a browser. */
import { join } from 'node:path';
import type { Frame, ReportedResult } from '../../docker/protocol/frames.ts';
import { HostBackend } from '../../runner/backends/host/host-backend.ts';
import { observe } from '../../runner/observe.ts';
import { ROOT } from '../../scripts/project.ts';
import { writeTree } from './files.ts';
import { taskOn } from './task-on.ts';

export interface Recording {
  frames: Frame[];
  /** The frames, each after the time at which it came. */
  timed: (Frame | number)[];
  /** The start of a job that has only the tests of these titles. */
  plan(...titles: string[]): Frame[];
  /** All that a test's attempts sent, as if the test had been `as`. */
  of(title: string, as?: string): Frame[];
}

/** Records a test file's source, or a project given as its files. */
export async function record(spec: string | Record<string, string>, settings?: object): Promise<Recording> {
  const header = `import { test, expect } from '@playwright/test';\n`;
  const path = typeof spec === 'string' ? join(writeTree({ test: header + spec }), 'test') : writeTree(spec);
  const { plan, scope } = await taskOn(path, settings);
  const timed: Recording['timed'] = [];
  const backend = new HostBackend({ modules: join(ROOT, 'node_modules') }, 1, scope.trace);
  // How loaded this machine is must not colour what the tests make of the frames.
  await observe(plan, backend, scope.deadline, [
    (frame) => frame.type !== 'health' && timed.push(performance.now(), frame),
  ]);
  const frames = timed.filter((entry) => typeof entry !== 'number');

  const listing = frames.find((frame) => frame.type === 'plan');
  const planned = (title: string) => {
    const test = listing?.tests.find(({ titles }) => titles.at(-1) === title);
    if (!test) throw new Error(`No test "${title}" was recorded: ${JSON.stringify(frames.slice(-3))}`);
    return test;
  };
  return {
    frames,
    timed,
    plan: (...titles) => [
      ...frames.filter(({ type }) => type === 'hello' || type === 'hook'),
      ...(listing ? [{ ...listing, tests: titles.map(planned), total: titles.length }] : []),
    ],
    of: (title, as = title) =>
      frames.flatMap((frame) =>
        'id' in frame && frame.id === planned(title).id && frame.type !== 'record'
          ? { ...frame, id: planned(as).id }
          : [],
      ),
  };
}

/** Records when first asked, so that the tests of a file share one run. */
export function recordOnce(...args: Parameters<typeof record>): () => Promise<Recording> {
  let recording: Promise<Recording> | undefined;
  return () => (recording ??= record(...args));
}

/** The frames with changes to their attempt's result, for what only a container's limits or a browser can bring about. */
export function amended(frames: Frame[], change: Partial<ReportedResult>): Frame[] {
  return frames.map((frame) =>
    frame.type === 'result' ? { ...frame, result: { ...frame.result, ...change } } : frame,
  );
}

/** The frames as far as they had come when the attempt's result was still to follow. */
export function unended(frames: Frame[]): Frame[] {
  return frames.filter(({ type }) => type === 'begin' || type === 'step');
}
