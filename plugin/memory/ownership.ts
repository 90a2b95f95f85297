/** Which agent a test reports to, when another task has a test of the same title. */
import pMap from 'p-map';
import type { Redactor } from '../../docker/protocol/redactor/redactor.ts';
import type { TestName } from '../../runner/verdict/verdicts.ts';
import { agentOf, discoveryId, isWizardTask, md5, taskId, taskLabel } from '../report/identity.ts';
import { NUMBER, TEXT } from '../schema.ts';
import type { RecordFormat, StateStore } from '../state/store.ts';
import type { Schedule } from '../task/schedule.ts';
import type { Task } from '../task/task.ts';
import { readTaskMemory } from './migrate.ts';
import { type AgentMemory, newAgent, type TaskMemory } from './task-memory.ts';

/** For an agent that one task has to itself: the md5 of that task's name. */
export const OWNER: RecordFormat<string> = { folder: 'owners', version: 1, schema: TEXT };

/** For an agent that tasks may share: each that reports to it, by the md5 of its name, and until when that counts. */
export const CLAIMS: RecordFormat<Record<string, number>> = {
  folder: 'agents',
  version: 1,
  schema: { type: 'object', additionalProperties: NUMBER },
};

/** Playwright's recorder calls every test `test`. In a project, the name of its file comes first. */
const DEFAULT_TITLE = /(?:^| > )test$/;

/** For this long a new task may turn out to replace the owner. After that, its own agent has a history to lose. */
const TAKE_OVER_MS = 86_400_000;

const AT_ONCE = 32;

/** A test under the name that leads to its agent. */
export interface Claim<Name extends TestName = TestName> {
  test: Name;
  /** What is remembered of the agent, which may come from the task that had it before. */
  agent: AgentMemory;
  /** Another task that reports to the same agent, as a sentence calls it. */
  sharedWith?: string;
  /** The agent that its title leads to, if another task owns that. */
  taken?: string;
}

/** The name that gives a test an agent which no other task can have. */
export function apart<Name extends TestName>(test: Name, task: string, redactor: Redactor): Name {
  const title = `${test.title} (${redactor.name(taskLabel(task), 100)})`;
  return { ...test, identity: `${test.identity} @${taskId(task)}`, title };
}

/**
 * A task of the wizard, and a recording in any task, has its agent to itself: the first task keeps it, and a later one
 * gets another. Other tests that are run by hand share their agent, as their command lines ask.
 */
export class Ownership {
  readonly #task: Pick<Task, 'name' | 'settings'>;
  readonly #schedule: Schedule;
  readonly #known: ReadonlyMap<string, AgentMemory>;
  readonly #state: StateStore;
  readonly #key: string;
  readonly #others = new Map<string, Promise<TaskMemory | undefined>>();

  constructor(
    task: Pick<Task, 'name' | 'settings'>,
    schedule: Schedule,
    known: ReadonlyMap<string, AgentMemory>,
    state: StateStore,
  ) {
    this.#task = task;
    this.#schedule = schedule;
    this.#known = known;
    this.#state = state;
    this.#key = md5(task.name);
  }

  claim<Name extends TestName>(tests: readonly Name[], redactor: Redactor): Promise<Claim<Name>[]> {
    return pMap(tests, (test) => this.#claimOne(test, redactor), { concurrency: AT_ONCE });
  }

  async #claimOne<Name extends TestName>(test: Name, redactor: Redactor): Promise<Claim<Name>> {
    const { name, settings } = this.#task;
    const memoryOf = (named: TestName): AgentMemory => {
      const id = agentOf(named, settings.agent_prefix, redactor);
      return { ...(this.#known.get(id.name) ?? newAgent(id)), ...id };
    };
    const agent = memoryOf(test);
    const isRecording = DEFAULT_TITLE.test(test.identity);
    if (!isRecording && !isWizardTask(name))
      return { test, agent, sharedWith: await this.#share(agent.name, redactor) };

    const owner = await this.#ownerOf(agent.name, isRecording);
    if (owner === this.#key) return { test, agent };

    const renamed = apart(test, name, redactor);
    const own = { apartSinceMs: Date.now(), ...memoryOf(renamed) };
    const other = await this.#memoryOf(owner);
    const theirs = other?.agents.find((known) => known.name === agent.name);
    const mayTakeOver = Date.now() - own.apartSinceMs < TAKE_OVER_MS && other?.group === this.#schedule.group;
    if (!other || !mayTakeOver || (theirs && !(await this.#wasDeleted(other, own.apartSinceMs)))) {
      return { test: renamed, agent: own, taken: agent.name };
    }
    await this.#state.write(OWNER, agent.name, this.#key);
    return { test, agent: { ...(theirs ?? agent), alias: agent.alias } };
  }

  /** An agent is the first's to ask, unless only another task that could own it has been reporting to it. */
  async #ownerOf(agent: string, isRecording: boolean): Promise<string> {
    const owner = await this.#state.read(OWNER, agent);
    if (owner) return owner;
    const claimants = Object.keys((await this.#state.read(CLAIMS, agent)) ?? {});
    const last = claimants.includes(this.#key) ? undefined : claimants.at(-1);
    const first = last && (isRecording || isWizardTask((await this.#memoryOf(last))?.name ?? '')) ? last : this.#key;
    return (await this.#state.create(OWNER, agent, first)) ?? first;
  }

  /** Notes that this task reports to the agent, and returns another that does. */
  async #share(agent: string, redactor: Redactor): Promise<string | undefined> {
    const nowMs = Date.now();
    const claims = Object.entries((await this.#state.read(CLAIMS, agent)) ?? {});
    const others = claims.filter(([key, untilMs]) => key !== this.#key && untilMs > nowMs);
    const untilMs = nowMs + 2 * this.#schedule.intervalSeconds * 1000 + performance.now();
    await this.#state.write(CLAIMS, agent, { ...Object.fromEntries(others), [this.#key]: untilMs });

    const owner = await this.#state.read(OWNER, agent);
    const owning = owner ? await this.#memoryOf(owner) : undefined;
    const other = others[0] ? await this.#memoryOf(others[0][0]) : undefined;
    const name = (other ?? (owning && !hasStopped(owning) ? owning : undefined))?.name;
    if (name !== undefined) return redactor.line(taskLabel(name), 200);
    return others[0] && 'another task';
  }

  /**
   * Whether a task was deleted, and has not run since `sinceMs`. The console knows, if it has listed its tasks since
   * this one was made. Otherwise only time can tell.
   */
  async #wasDeleted(other: TaskMemory, sinceMs: number): Promise<boolean> {
    if (other.beganAtMs >= sinceMs) return false;
    const [mine, theirs] = [this.#task.name, other.name ?? ''].map(discoveryId);
    const listed = await this.#schedule.consoleTasks();
    if (!mine || !theirs || !listed.includes(mine) || theirs > Math.max(...listed)) return hasStopped(other);
    return !listed.includes(theirs);
  }

  #memoryOf(key: string): Promise<TaskMemory | undefined> {
    const memory = this.#others.get(key) ?? readTaskMemory(this.#state, key);
    this.#others.set(key, memory);
    return memory;
  }
}

/** Whether a scheduled task has missed two runs. A run may take as long as its last one did. */
function hasStopped({ beganAtMs, endedAtMs, intervalSeconds }: TaskMemory): boolean {
  return intervalSeconds !== undefined && Date.now() - endedAtMs > 2 * intervalSeconds * 1000 + endedAtMs - beganAtMs;
}
