import { expect, test } from 'vitest';
import { type AgentMemory, newAgent } from '../../../plugin/memory/task-memory.ts';
import { nextRecording, recordingOptions } from '../../../plugin/report/recording.ts';
import type { TestOutcome } from '../../../runner/verdict/verdicts.ts';

type Run = [minute: number, verdict: 'passed' | 'failed', more?: { text?: string; location?: string }];

/** What each of a test's runs was asked to record. */
function recorded(runs: Run[]): string[] {
  let agent: AgentMemory = newAgent({ name: 'a', alias: 'a' });
  return runs.map(([minute, verdict, { text = 'v1', location } = {}]) => {
    const run = { beganAtMs: 1e12 + minute * 60_000, fingerprint: text };
    const { traced, withoutSnapshots } = recordingOptions([agent], location ?? '', run);
    const snapshots = withoutSnapshots.includes('id') ? [] : [{}];
    const recording = nextRecording(agent, { id: 'id', verdict, location, snapshots } as TestOutcome, run);
    agent = { ...agent, recording, streak: { measured: { at: 0, since: 0, verdict } } };
    return traced.includes('id') ? 'trace' : snapshots.length > 0 ? 'snapshots' : '';
  });
}

test('a pass takes snapshots once an hour, after an edit, at a new location and when the clock goes back', () => {
  expect(
    recorded([
      [0, 'passed'],
      [59, 'passed'],
      [60, 'passed'],
      [65, 'passed', { text: 'v2' }],
      [70, 'passed', { text: 'v2', location: 'Oslo' }],
      [75, 'passed', { text: 'v2' }],
      [10, 'passed', { text: 'v2' }],
    ]),
  ).toEqual(['snapshots', '', 'snapshots', 'snapshots', 'snapshots', '', 'snapshots']);
});

test('the run after a failure is traced, then one an hour, and the next incident starts afresh', () => {
  expect(
    recorded([
      [0, 'failed'],
      [5, 'failed'],
      [10, 'failed'],
      [65, 'failed'],
      [70, 'passed'],
      [75, 'passed'],
      [80, 'failed'],
      [85, 'failed'],
    ]),
  ).toEqual(['snapshots', 'trace', '', 'trace', '', 'snapshots', '', 'trace']);
});
