import { explain } from '../../runner/fault.ts';
import { looksRemote, shownUrl } from '../../runner/source/git/remote.ts';
import { checkoutOf } from '../../runner/source/source.ts';
import { hasPassed, type Verdicts } from '../../runner/verdict/verdicts.ts';
import type { Run } from '../measure.ts';
import type { AgentMemory, TaskMemory } from '../memory/task-memory.ts';
import { type Schedule, steadyInterval } from '../task/schedule.ts';
import { SETTINGS } from '../task/settings.ts';
import { type Agent, type Report, withWarnings } from './agent.ts';
import { type Agents, agentsFor, faultStatus, runnerStatus } from './agents-for.ts';
import { alertTemplates, noteAlertChoice, readyForAlerts } from './alerts.ts';
import { withFullReport } from './full-report.ts';
import { agentOf, md5, resultsLink, taskId } from './identity.ts';
import { inGroups } from './module-group.ts';
import { validityOf } from './next-run.ts';
import { withoutValues } from './off-hours.ts';
import { nextRecording } from './recording.ts';
import { type Stamp, withRunRecord } from './run-record.ts';
import { withoutTest } from './without-test.ts';

/** What to tell Pandora of a run in the light of those before it, and what to remember for the next. Pure. */
export function reportFor(
  run: Run,
  before: TaskMemory | undefined,
  schedule: Schedule,
): { report: Report; learnt?: TaskMemory } {
  const { task, verdicts, redactor, beganAtMs, endedAtMs } = run;
  const { name, settings } = task;
  const known = knownAgents(run, before);
  const built = agentsFor(verdicts, { settings, redactor, known, concerns: concernsOf(run, before, schedule) });
  const { until, intervalSeconds } = validityOf(endedAtMs, endedAtMs - beganAtMs, schedule, task.hours);
  const stamp: Stamp = {
    ...{ at: endedAtMs, until, began: beganAtMs, task: taskId(name), interval: steadyInterval(schedule) },
    ...{ cron: schedule.cron, hours: task.hours, commit: verdicts.commit },
  };
  const recorded = withRecords(built, run, stamp);
  const ofRepository = repositoryAgent(run, built.agents, before);
  const agents = [
    ...withFullReport(recorded.agents, run, settings),
    ...ofRepository,
    ...retiredAgents(run, built, before, stamp),
  ];

  const templates = alertTemplates(settings);
  const alerts = noteAlertChoice(templates, before?.alerts, { hadAgents: before?.listed === true, nowMs: endedAtMs });
  const ofTask = [...task.warnings, ...schedule.warnings].map((warning) => redactor.text(warning));
  const report: Report = {
    summary: summaryOf(verdicts),
    links: resultsLink(name),
    hasFault: verdicts.fault !== undefined,
    gaveWay: run.gaveWay,
    info: verdicts.fault ? [explain(verdicts.fault)] : [],
    agents: agents.map((agent) => ({ intervalSeconds, ...readyForAlerts(inGroups(agent), templates) })),
  };
  const warnings = [ofTask, alerts.warnings, verdicts.warnings, built.warnings, run.analysis.warnings].flat();

  // Only a run that listed every test shows that one is gone.
  const kept = verdicts.listed ? [] : known;
  // A hand-over does not deliver what a restart cut short, so the records before it are the ones that hold.
  const held = agents.some(({ record }) => record?.cause === 'interrupted')
    ? before
    : { hours: task.hours, untilMs: until, sent: { atMs: endedAtMs, agents: withoutValues(report.agents) } };
  const learnt: TaskMemory = {
    name,
    beganAtMs,
    endedAtMs,
    intervalSeconds: steadyInterval(schedule),
    hours: held?.hours,
    untilMs: held?.untilMs,
    sent: held?.sent,
    group: schedule.group,
    agents: [...new Map([...kept, ...recorded.memories].map((agent) => [agent.name, agent])).values()],
    listed: verdicts.listed || before?.listed === true || verdicts.tests.length > 0,
    loadedAs: verdicts.listed ? run.conditions() : before?.loadedAs,
    outages: verdicts.outages,
    alerts: alerts.choice,
    hasRepositoryAgent: ofRepository.length > 0 || undefined,
  };
  // A run that gave way to another must not overwrite what that one finds.
  return { report: withWarnings(report, warnings), learnt: run.gaveWay ? undefined : learnt };
}

/** What is remembered of the task's agents, those of this run's tests first. */
function knownAgents({ claims }: Run, before: TaskMemory | undefined): AgentMemory[] {
  const claimed = new Map(claims.map(({ agent }) => [agent.name, agent]));
  return [...claimed.values(), ...(before?.listed ? before.agents : []).filter(({ name }) => !claimed.has(name))];
}

/** The agents whose tests were renamed or removed. Each is told once, and then forgotten. */
function retiredAgents(
  { verdicts, claims }: Run,
  built: Agents,
  before: TaskMemory | undefined,
  stamp: Stamp,
): Agent[] {
  // An agent that another task has taken still has its test.
  const present = new Set([...built.known.map(({ name }) => name), ...claims.map(({ taken }) => taken)]);
  const gone = verdicts.listed ? (before?.agents ?? []).filter(({ name }) => !present.has(name)) : [];
  return gone.map((agent) => withoutTest(agent, 'retired', stamp));
}

/** The warnings for an agent's `Runner status` that do not come from its test. */
function concernsOf(run: Run, before: TaskMemory | undefined, schedule: Schedule): (agent: string) => string[] {
  const stale = checkoutOf(run.plan.files)?.stale;
  const ofAll = [
    ...(before ? lateness(run, before, schedule) : []),
    ...(stale ? [run.redactor.text(stale)] : []),
    ...(run.task.damage ?? []),
  ];
  const sharers = new Map(run.claims.map(({ agent, sharedWith }) => [agent.name, sharedWith]));
  return (agent) => {
    const other = sharers.get(agent);
    const remedy = `Give one of the two an ${SETTINGS.agent_prefix.label} (agent_prefix).`;
    return other
      ? [`The same agent gets the results of ${other} on this server, so they mix. ${remedy}`, ...ofAll]
      : ofAll;
  };
}

function lateness({ beganAtMs, endedAtMs }: Run, before: TaskMemory, schedule: Schedule): string[] {
  const [interval, gap] = [steadyInterval(schedule), (endedAtMs - before.endedAtMs) / 1000];
  if (interval === undefined || gap <= 2 * interval) return [];
  const remedy =
    endedAtMs - beganAtMs > interval * 1000
      ? 'The run takes longer than its interval: lengthen that, or split the task.'
      : "The task was paused, or other tasks hold Pandora's Discovery thread: see discovery_threads in pandora_server.conf.";
  return [
    `Runs are ${Math.round(gap)} s apart, more than two intervals of ${interval} s, so modules go unknown between them. ${remedy}`,
  ];
}

/** Gives each agent its `Run record`, and its memory the state that it is in and the text that it passed with. */
function withRecords(built: Agents, run: Run, stamp: Stamp): { agents: Agent[]; memories: AgentMemory[] } {
  const memories = new Map(built.known.map((memory) => [memory.name, memory]));
  const tests = new Map(
    run.verdicts.tests.map((test) => [agentOf(test, run.task.settings.agent_prefix, run.redactor).name, test]),
  );
  const listedTags = new Map(run.claims.map(({ agent, test }) => [agent.name, test.tags]));
  const agents = built.agents.map((agent) => {
    const [findings, memory] = [built.findings.get(agent.name), memories.get(agent.name)];
    if (!findings || !memory) return agent;
    const tags = listedTags.get(agent.name) ?? memory.tags;
    const tagged = { ...stamp, tags: tags?.length ? tags : undefined };
    const recorded = withRunRecord(agent, findings, tagged, memory.streak);
    const isBelieved = hasPassed(findings) || (memory.passedAs === true && run.verdicts.listed);
    const test = tests.get(agent.name);
    const recording = test ? nextRecording(memory, test, run) : memory.recording;
    memories.set(agent.name, {
      ...memory,
      recording,
      tags: tagged.tags,
      streak: recorded.streak,
      ...(isBelieved && { passedAs: run.conditions(test) }),
    });
    return recorded.agent;
  });
  return { agents, memories: [...memories.values()] };
}

/**
 * Until a repository has been fetched its tests are unknown, and a fault has no agent to reach. The task then gets one of
 * its own, and keeps it, since an agent that is left alone never recovers.
 */
function repositoryAgent({ task, verdicts, redactor }: Run, others: readonly Agent[], before?: TaskMemory): Agent[] {
  const { project, agent_prefix } = task.settings;
  // A fault that reaches the tests' agents must not alert twice.
  const fault = others.length === 0 && looksRemote(project) ? verdicts.fault : undefined;
  if (!fault && !before?.hasRepositoryAgent) return [];
  const alias = redactor.name(`Playwright - ${agent_prefix}${shownUrl(project) ?? 'repository'}`);
  return [
    { name: `a${md5(`repository of ${task.name}`)}`, alias, modules: [fault ? faultStatus(fault) : runnerStatus([])] },
  ];
}

function summaryOf({ tests, unmeasured, fault, commit }: Verdicts): Report['summary'] {
  const passed = tests.filter(hasPassed).length;
  const skipped = tests.filter(({ verdict }) => verdict === 'skipped').length;
  return {
    Tests: tests.length + unmeasured.length,
    Passed: passed,
    Failed: tests.length - passed - skipped,
    Skipped: skipped,
    'Not measured': unmeasured.length,
    Warnings: 0,
    ...(commit && { Commit: commit }),
    ...(fault && { Fault: fault.message, Remedy: fault.remedy }),
  };
}
