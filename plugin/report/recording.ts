/** When a monitoring run records more of a test than its event log: a trace, or its steps' snapshots. Pure. */
import type { JobOptions } from '../../docker/protocol/job-spec.ts';
import { hasPassed, type TestOutcome } from '../../runner/verdict/verdicts.ts';
import type { AgentMemory, RecordingMemory } from '../memory/task-memory.ts';

/** Both slow a test a little, so neither is repeated sooner. */
const REPEAT_MS = 3_600_000;

interface ThisRun {
  beganAtMs: number;
  /** Changes with the text of the tests. */
  fingerprint: string;
}

/** What to ask of a task's jobs at a location. */
export function recordingOptions(
  agents: readonly AgentMemory[],
  location: string,
  run: ThisRun,
): Required<Pick<JobOptions, 'traced' | 'withoutSnapshots'>> {
  const idsOf = (some: AgentMemory[]): string[] => some.flatMap(({ recording }) => recording?.testId ?? []);
  return {
    traced: idsOf(agents.filter((agent) => isTraced(agent, run.beganAtMs))),
    withoutSnapshots: idsOf(agents.filter((agent) => !takesSnapshots(agent, location, run))),
  };
}

/** What to remember of a test's recordings after a run. `before` is its agent as the run found it. */
export function nextRecording(before: AgentMemory, test: TestOutcome, run: ThisRun): RecordingMemory {
  const { beganAtMs: atMs, fingerprint } = run;
  const from = test.location ?? '';
  const passedAt = (test.locations ?? [{ location: from, verdict: test.verdict }]).filter(hasPassed);
  const renewed = passedAt
    .map(({ location }) => location)
    .filter((location) => takesSnapshots(before, location, run) && (location !== from || test.snapshots?.length));
  const others = (before.recording?.snapshots ?? []).filter(
    (taken) => !renewed.includes(taken.location) && isRecent(taken.atMs, atMs),
  );
  return {
    testId: test.id,
    tracedAtMs: isTraced(before, atMs) ? atMs : isDown(before) ? before.recording?.tracedAtMs : undefined,
    snapshots: [...others, ...renewed.map((location) => ({ location, atMs, fingerprint }))],
  };
}

/**
 * The run after a failure has a trace, and then one run an hour. Tracing every run would add to the load of an outage,
 * and could keep a test that is close to its timeout down.
 */
function isTraced(agent: AgentMemory, beganAtMs: number): boolean {
  const { tracedAtMs = 0 } = agent.recording ?? {};
  return isDown(agent) && !isRecent(tracedAtMs, beganAtMs);
}

/** Not while the test is down, since only those of a pass are kept. */
function takesSnapshots(agent: AgentMemory, location: string, { beganAtMs, fingerprint }: ThisRun): boolean {
  const last = agent.recording?.snapshots.find((taken) => taken.location === location);
  return !isDown(agent) && !(last?.fingerprint === fingerprint && isRecent(last.atMs, beganAtMs));
}

function isDown({ streak }: AgentMemory): boolean {
  return streak?.measured?.verdict === 'failed';
}

/** A time in the future is from a clock that has since been set back. */
function isRecent(atMs: number, nowMs: number): boolean {
  return atMs <= nowMs && nowMs - atMs < REPEAT_MS;
}
