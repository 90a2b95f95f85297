/** Runs that have no record: the first release's, the vendor's plugin's, and those whose record Pandora has purged. */
import { DAY_MS } from '../../formats/periods.ts';
import { overdueAt, type RecordedPhase } from '../../formats/run-record.ts';
import { type Agent, MODULE_STATUS, type Module, type Sample } from './answers.ts';
import type { Run } from './run.ts';
import { percentile } from './statistics.ts';

/** The server stores one run's modules one by one, so their times differ by up to this. */
export const SAME_RUN_MS = 10_000;

/** A run's modules are stored up to this long after it ends: the rest of its task has to finish first. */
export const STORED_WITHIN_MS = 120_000;

export function moduleOf(agent: Agent, kind: string): Module | undefined {
  return agent.modules.find((module) => module.kind === kind && module.at > 0);
}

/** The run that the modules' present values tell of. */
export function latestFromModules(agent: Agent): Run | undefined {
  const [status, runner] = [moduleOf(agent, 'wux:global_status'), moduleOf(agent, 'pw:runner_status')];
  if (runner && Number(runner.value) === 0 && runner.at >= (status?.at ?? 0)) {
    return { at: runner.at, verdict: 'fault', since: sinceOf(runner), error: runner.description, rebuilt: true };
  }
  if (!status) return undefined;

  const current = agent.modules.filter(({ at }) => Math.abs(at - status.at) <= SAME_RUN_MS);
  const presentValue = (module: Module): number | undefined =>
    current.includes(module) ? Number(module.value) : undefined;
  const run = runBuilder(agent)(status.at, Number(status.value), presentValue, presentValue);
  const flaky = run.verdict === 'passed' && status.status === MODULE_STATUS.warning;
  return {
    ...run,
    verdict: flaky ? 'flaky' : run.verdict,
    since: sinceOf(status),
    error: run.verdict === 'failed' || flaky ? status.description : undefined,
    cause: current.find(({ kind }) => kind === 'pw:failure_cause')?.value,
  };
}

/**
 * The runs that numeric history tells of, oldest first. Pandora stores a number only when it changes, so a run is seen
 * by its new time or status, and one that repeats both exactly is missed.
 */
export function runsFromSamples(agent: Agent, samples: readonly Sample[]): Run[] {
  const signs = [moduleOf(agent, 'wux:global_status'), moduleOf(agent, 'wux:global_time')];
  const runner = moduleOf(agent, 'pw:runner_status');
  const build = runBuilder(agent);
  const runs: Run[] = [];
  const values = new Map<number, number>();
  /** For each module, the first of the samples that arrived together with its last. */
  const arrivals = new Map<number, Sample>();
  let first: Sample | undefined;

  const value: Reader = ({ id }) => values.get(id);
  const newValue: Reader = ({ id }) => (arrivals.get(id) === first ? values.get(id) : undefined);
  const endRun = (): void => {
    if (!first) return;
    if (runner && newValue(runner) === 0) return void runs.push({ at: first[1], verdict: 'fault', rebuilt: true });
    const up = signs[0] && value(signs[0]);
    const resumed = runs.at(-1)?.verdict === 'fault' ? [runner] : [];
    if (up === undefined || ![...signs, ...resumed].some((module) => module && newValue(module) !== undefined)) return;
    // After a failure, a time that is not new may be from a run that got further.
    runs.push(build(first[1], up, value, up ? value : newValue));
  };
  for (const sample of samples.toSorted((a, b) => a[1] - b[1])) {
    if (!first || sample[1] - first[1] > SAME_RUN_MS || arrivals.get(sample[0]) === first) {
      endRun();
      first = sample;
    }
    values.set(sample[0], sample[2]);
    arrivals.set(sample[0], first);
  }
  endRun();
  return runs.map((run, index) => ({
    ...run,
    until: rebuiltUntil(run, runs.slice(Math.max(0, index - 3), index + 4), agent),
  }));
}

/**
 * Failures and faults often repeat exactly, so they hold as in Pandora's own figures: for the day after which it would
 * have stored them again. A pass holds by the interval that the runs around it show, since the task's may have changed.
 */
function rebuiltUntil(run: Run, around: readonly Run[], { interval }: Agent): number {
  if (run.verdict !== 'passed') return overdueAt(run, interval) + DAY_MS;
  const gaps = around.slice(1).map(({ at }, index) => (at - (around[index]?.at ?? at)) / 1000);
  return overdueAt(run, (gaps.length >= 3 && percentile(gaps, 50)) || interval);
}

type Reader = (module: Module) => number | undefined;

function runBuilder(agent: Agent): (at: number, up: number, statusOf: Reader, secondsOf: Reader) => Run {
  const [total, steps] = [moduleOf(agent, 'wux:global_time'), phaseModules(agent)];
  return (at, up, statusOf, secondsOf) => {
    const phases: RecordedPhase[] = [];
    let start = 0;
    let broken = false;
    for (const { name, status, time } of steps) {
      const value = statusOf(status);
      if (value === undefined) continue;
      const ms = toMs(time && secondsOf(time));
      const failed = !up && value === 0;
      if (broken && failed && ms === undefined) phases.push({ name, status: 'unreached' });
      else if (!broken || ms !== undefined) phases.push({ name, start, ms, status: failed ? 'failed' : undefined });
      start += ms ?? 0;
      broken ||= failed;
    }
    return { at, verdict: up ? 'passed' : 'failed', ms: toMs(total && secondsOf(total)), phases, rebuilt: true };
  };
}

function toMs(seconds: number | undefined): number | undefined {
  return seconds === undefined ? undefined : Math.round(seconds * 1000);
}

/** In order. A renamed step leaves two modules with one number, of which the newer counts. */
function phaseModules({ modules }: Agent): { name: string; status: Module; time?: Module }[] {
  const statuses = modules.filter(({ kind }) => kind === 'wux:phase_status').sort((a, b) => a.at - b.at);
  const newest = new Map(statuses.map((module) => [module.index ?? 0, module]));
  return [...newest]
    .sort(([a], [b]) => a - b)
    .map(([, status]) => {
      const name = (status.name ?? '').replace(/^Phase (.*) status$/s, '$1');
      return { name, status, time: modules.find((module) => module.name === `Phase ${name} time`) };
    });
}

/** Going unknown is a change of status too, and hides when the state before it began. */
function sinceOf({ status, changed, at }: Module): number {
  return status === MODULE_STATUS.unknown || changed === 0 ? at : Math.min(changed, at);
}
