/** What is remembered of a task and of each of its agents, and how it is stored. */
import type { KnownPage } from '../../runner/log/page-name.ts';
import type { Outage } from '../../runner/verdict/verdicts.ts';
import type { Agent } from '../report/agent.ts';
import type { AlertChoice } from '../report/alerts.ts';
import type { AgentId } from '../report/identity.ts';
import type { KnownMetric } from '../report/metrics.ts';
import type { Streak } from '../report/run-record.ts';
import { FLAG, listOf, NUMBER, objectWith, TEXT } from '../schema.ts';
import type { RecordFormat } from '../state/store.ts';
import { STATE_OF } from '../view/formats/run-record.ts';
import { CONDITIONS_SCHEMA, type Conditions } from './passes.ts';

export interface AgentMemory extends AgentId {
  phases: string[];
  metrics: KnownMetric[];
  /** For a test whose phases are its pages. Absent from what earlier releases stored. */
  pages?: KnownPage[];
  /** The phase and metric names of the last run that passed. */
  lastNames?: string[];
  /** The modules with an emoji or a rare accent that Pandora has under their own names. */
  plainNames?: string[];
  streak?: Streak;
  /** Its test's, for the records of runs that do not get as far as listing it. */
  tags?: string[];
  recording?: RecordingMemory;
  /** What the test last passed with. `true` stands for whatever it runs with next. */
  passedAs?: Conditions | true;
  /** When the test got an agent of its own, because another task had the one that its title leads to. */
  apartSinceMs?: number;
}

/** When a test last recorded what it does not record in every run. */
export interface RecordingMemory {
  /** Playwright's id for the test, by which a job knows it. */
  testId: string;
  /** Within its present incident. */
  tracedAtMs?: number;
  /** For each location, the last run that took its steps' snapshots. */
  snapshots: { location: string; atMs: number; fingerprint: string }[];
}

export interface TaskMemory {
  /** Absent from what the first release stored. */
  name?: string;
  /** Of its last run. */
  beganAtMs: number;
  endedAtMs: number;
  /** Absent for a task that is run by hand or by cron. */
  intervalSeconds?: number;
  /** The active hours that its last records name, and until when those records hold. */
  hours?: string;
  untilMs?: number;
  /** The modules that its last run sent, without their values. */
  sent?: { atMs: number; agents: Agent[] };
  group?: string;
  agents: AgentMemory[];
  /** Whether Playwright has ever listed its tests. Until then, `agents` are a guess from the source. */
  listed: boolean;
  /** What all its files last loaded with. */
  loadedAs?: Conditions;
  /** The locations that were out when its last run ended. */
  outages?: Outage[];
  alerts?: AlertChoice;
  /** It has an agent for its repository, which a first fetch that failed gave it. */
  hasRepositoryAgent?: boolean;
}

export const STREAK_SCHEMA = objectWith(
  {},
  {
    measured: objectWith({ at: NUMBER, since: NUMBER, verdict: { enum: Object.keys(STATE_OF) } }),
    unmeasuredSince: NUMBER,
    unmeasuredAs: TEXT,
  },
);

export const AGENT_SCHEMA = objectWith(
  { name: TEXT, alias: TEXT, phases: listOf(TEXT), metrics: listOf(objectWith({ name: TEXT, numeric: FLAG })) },
  {
    pages: listOf(objectWith({ name: TEXT, place: NUMBER, seen: TEXT })),
    lastNames: listOf(TEXT),
    plainNames: listOf(TEXT),
    streak: STREAK_SCHEMA,
    tags: listOf(TEXT),
    recording: objectWith({ testId: TEXT, snapshots: listOf(objectWith({ location: TEXT, atMs: NUMBER })) }),
    passedAs: { anyOf: [CONDITIONS_SCHEMA, { const: true }] },
    apartSinceMs: NUMBER,
  },
);

export const OUTAGES_SCHEMA = listOf(objectWith({ location: TEXT, reason: TEXT, runsLeft: NUMBER }));

const SENT_SCHEMA = objectWith({
  name: TEXT,
  alias: TEXT,
  modules: listOf(objectWith({ name: TEXT, type: TEXT, marker: TEXT, data: { const: '' } })),
});

/** Stored under the md5 of the task's name. */
export const TASK_MEMORY: RecordFormat<TaskMemory> = {
  folder: 'memory',
  version: 1,
  schema: objectWith(
    { beganAtMs: NUMBER, endedAtMs: NUMBER, agents: listOf(AGENT_SCHEMA), listed: FLAG },
    {
      name: TEXT,
      intervalSeconds: NUMBER,
      hours: TEXT,
      untilMs: NUMBER,
      sent: objectWith({ atMs: NUMBER, agents: listOf(SENT_SCHEMA) }),
      group: TEXT,
      loadedAs: CONDITIONS_SCHEMA,
      outages: OUTAGES_SCHEMA,
      alerts: { type: 'object' },
    },
  ),
};

export function newAgent(id: AgentId): AgentMemory {
  return { ...id, phases: [], metrics: [] };
}

/** An agent of an earlier release has only its phases to tell what its pages are called. */
export function knownPagesOf(agent: AgentMemory | undefined): KnownPage[] {
  const { pages, phases = [], lastNames = [] } = agent ?? {};
  const seen = (name: string): KnownPage['seen'] => (lastNames.includes(name) ? 'last pass' : 'failure');
  return (
    pages ?? phases.filter((name) => name.startsWith('/')).map((name, place) => ({ name, place, seen: seen(name) }))
  );
}
