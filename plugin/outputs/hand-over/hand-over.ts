/**
 * The output of a run that `start.ts` has put in the background. Results go through the data server's spool. Agents are
 * created by the Discovery JSON of the one reply, since only that puts them in the task's group whatever the server's
 * `autocreate` settings are.
 */
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { thisOwner } from '../../../runner/owner.ts';
import { EXIT } from '../../exit-code.ts';
import { type Agent, type Report, withWarnings } from '../../report/agent.ts';
import { withRunnerWarning } from '../../report/agents-for.ts';
import { md5, resultsLink, taskId } from '../../report/identity.ts';
import { StateStore } from '../../state/store.ts';
import { readText } from '../../task/read-text.ts';
import type { Task } from '../../task/task.ts';
import { discoveryJson } from '../discovery-json.ts';
import type { Output } from '../output.ts';
import { type Placement, placement } from '../placement.ts';
import {
  HAND_OVER,
  type HandOverRecord,
  isRunning,
  lastResult,
  progressReport,
  UNDELIVERED,
  withoutModules,
} from './last-run.ts';
import { Spool } from './spool.ts';
import { reply } from './start.ts';

export interface HandOverArgs {
  spool: string;
  replyBy: string;
  test: string;
  group: string;
  groupFile?: string;
  interval: string;
}

/** What Pandora may need to create the agents of a reply, before a file for one of them can be let in. */
const CREATING_MS = { base: 1500, each: 30 };

/** Results that have waited for more than this many intervals would be taken for news. */
const FRESH_INTERVALS = 3;

export class HandOver implements Output {
  readonly placement: Placement;
  readonly warnings: string[];
  readonly #args: HandOverArgs;
  readonly #task: Task;
  readonly #key: string;
  readonly #state = new StateStore();
  readonly #stop = new AbortController();
  readonly #spool: Spool;
  readonly #startedAtMs = Math.round(performance.timeOrigin);
  #before?: HandOverRecord;
  #source?: string;
  /** Whether the reply waits for the results, as far as Pandora's timeout allows. */
  #waits = false;
  #listed: Agent[] = [];
  #undelivered: Agent[] = [];
  #probe?: Promise<string | undefined>;
  #timer?: NodeJS.Timeout;
  /** Resolves to the names of the agents that Pandora has been told to create, or to nothing if it never got the reply. */
  #replied?: Promise<Set<string> | undefined>;
  /** When it will have created them. */
  #createdAtMs = 0;

  constructor(args: HandOverArgs, task: Task) {
    ({ placement: this.placement, warnings: this.warnings } = placement(args.group, args.interval, 'json'));
    this.#args = args;
    this.#task = task;
    this.#key = taskId(task.name);
    this.#spool = new Spool(args.spool, this.#key, this.#stop.signal);
    process.on('SIGTERM', () => this.#stop.abort());
  }

  async begin(): Promise<boolean> {
    const [state, key, { settings, fault }] = [this.#state, this.#key, this.#task];
    const before = await state.read(HAND_OVER, key);
    this.#before = before;
    if (before && isRunning(before) && !settings.override_container) {
      const report = { ...progressReport(before.startedAtMs, before), agents: [] };
      await reply({ json: discoveryJson(report, this.placement), code: EXIT.ok });
      return false;
    }
    const { atMs = 0, agents = [] } = (await state.read(UNDELIVERED, key)) ?? {};
    this.#undelivered = agents.filter(
      ({ intervalSeconds = this.placement.intervalSeconds }) =>
        Date.now() - atMs < FRESH_INTERVALS * intervalSeconds * 1000,
    );
    const record = { agents: [], ...before, owner: thisOwner(), startedAtMs: this.#startedAtMs };
    const isRecorded = await state.write(HAND_OVER, key, record);
    this.#source = md5(settings.agent_prefix + (await readFile(this.#args.test, 'latin1').catch(() => '')));
    this.#waits = Number(this.#args.interval) === 0 || before?.spoolFailed === true || !isRecorded;
    if (before?.spoolFailed) this.#probe = this.#spool.probe(this.#leftMs());

    const isKnown = before?.source === this.#source && before.agents.length > 0;
    if (isKnown && !this.#waits && !fault) this.#replyEarly(before.agents);
    else this.#timer = setTimeout(() => this.#replyEarly(this.#listed), this.#leftMs());
    return true;
  }

  listed(agents: Agent[], isComplete: boolean): void {
    this.#listed = agents;
    if (isComplete && !this.#waits) this.#replyEarly(agents);
  }

  async deliver(measured: Report): Promise<boolean> {
    clearTimeout(this.#timer);
    // A run that the server's restart stops, or that gives way to another, is no news of the monitor.
    const agents = measured.agents.filter(({ record }) => !measured.gaveWay && record?.cause !== 'interrupted');
    // A lone agent has no neighbour that it could hide, so it needs no spool while there is a reply to go with.
    const needsSpool = agents.length > 1;
    if (needsSpool && this.#waits && !this.#replied) this.#probe ??= this.#spool.probe(this.#leftMs());
    const trouble = await this.#probe;
    const report = trouble ? warned({ ...measured, agents }, trouble) : { ...measured, agents };

    const goesWithReply = !this.#replied && (trouble !== undefined || !needsSpool);
    this.#replied ??= this.#reply(goesWithReply ? report : { ...report, agents: agents.map(withoutModules) });
    const existing = await this.#replied;
    const unsent = goesWithReply && existing ? [] : report.agents;
    const isCreated = ({ name }: Agent): boolean => existing?.has(name) === true;
    const refused = trouble ? unsent.filter(isCreated) : await this.#sendToSpool(unsent.filter(isCreated));

    const left = [...unsent.filter((agent) => !isCreated(agent)), ...refused];
    if (left.length > 0) await this.#state.write(UNDELIVERED, this.#key, { atMs: Date.now(), agents: left });
    await this.#end(
      agents.length === measured.agents.length ? report : undefined,
      Boolean(trouble) || refused.length > 0,
    );
    return left.length === 0;
  }

  /** `report` is absent for a run that was cut short. */
  async #end(report: Report | undefined, spoolFailed: boolean): Promise<void> {
    const record = await this.#state.read(HAND_OVER, this.#key);
    // With override_container, a later run may have taken this one's place.
    if (record?.owner !== thisOwner()) return;
    const result = report && lastResult(report, this.#source);
    await this.#state.write(HAND_OVER, this.#key, { ...record, ...result, owner: undefined, spoolFailed });
  }

  #replyEarly(agents: Agent[]): void {
    const report = progressReport(this.#startedAtMs, this.#before);
    // The task's state in Pandora's list is that of its last result, unless the test has been edited since.
    const code = this.#before?.last?.hasFault && this.#before?.source === this.#source ? EXIT.failed : EXIT.ok;
    this.#replied ??= this.#reply({ ...report, links: resultsLink(this.#task.name), agents }, code);
  }

  /**
   * Every reply names the agents, which brings back one that was deleted. Pandora stops reading at a disabled agent, so
   * those that are new come first, and the rest in an order that changes from run to run.
   */
  async #reply(report: Report, code = report.hasFault ? EXIT.failed : EXIT.ok): Promise<Set<string> | undefined> {
    const known = new Set(this.#before?.agents.map(({ name }) => name));
    const all = [...this.#undelivered, ...report.agents];
    const turns = new Map(all.map(({ name }) => [name, known.has(name) ? 1 + Math.random() : 0]));
    const agents = all.toSorted((a, b) => Number(turns.get(a.name)) - Number(turns.get(b.name)));
    if (!(await reply({ json: discoveryJson({ ...report, agents }, this.placement), code }))) return undefined;
    this.#createdAtMs = performance.now() + CREATING_MS.base + CREATING_MS.each * agents.length;
    await this.#state.remove(UNDELIVERED, this.#key);
    return new Set([...known, ...turns.keys()]);
  }

  async #sendToSpool(agents: Agent[]): Promise<Agent[]> {
    if (agents.length === 0) return [];
    await sleep(Math.max(0, this.#createdAtMs - performance.now()));
    // The name matters only for an agent that somebody has deleted since the reply.
    const { groupFile } = this.#args;
    const groupName = groupFile && (await readText(groupFile, 'The group file', 1).catch(() => undefined));
    return this.#spool.deliver(agents, { ...this.placement, groupName });
  }

  #leftMs(): number {
    return Math.max(0, Number(this.#args.replyBy) - Date.now());
  }
}

function warned(report: Report, warning: string): Report {
  return withWarnings({ ...report, agents: report.agents.map((agent) => withRunnerWarning(agent, warning)) }, [
    warning,
  ]);
}
