import type { JobOptions } from '../../docker/protocol/job-spec.ts';
import type { Fault } from '../fault.ts';
import { codesUsedIn, type Observer } from '../harvest/observations.ts';
import { observe } from '../observe.ts';
import type { Plan, PlannedJob } from '../plan/plan.ts';
import { doubtsWorker, judge } from '../verdict/judge.ts';
import type { JudgeOptions } from '../verdict/judge-test.ts';
import type { Outage } from '../verdict/verdicts.ts';
import { pingLocations, watchForSilence } from './liveness.ts';
import { jobAt, type Location, type LocationResult, type Locations, observedIn } from './location.ts';
import { gaveWay, inTurn, locationFault, outagesAfter } from './outages.ts';
import { remainder, toConfirm, wasListed } from './remaining-jobs.ts';
import type { LocationResults } from './vote.ts';

export interface LocationRunOptions extends JudgeOptions, Pick<JobOptions, 'usedCodes'> {
  observers?: readonly Observer[];
  /** What else to ask of the jobs at a location. */
  optionsAt?(location: string): Partial<JobOptions>;
  /** What the last run left. */
  outages?: readonly Outage[];
}

/** Runs a plan from as many locations as the policy asks for, and judges what each saw. It never throws. */
export async function runAtLocations(
  plan: Plan,
  { list, policy }: Pick<Locations, 'list' | 'policy'>,
  options: LocationRunOptions,
): Promise<LocationResults> {
  const { outages = [] } = options;
  // A plan that cannot run is no location's fault.
  const run = new LocationRun(plan, plan.fault ? list.slice(0, 1) : list, options);
  if (policy.mode === 'all') await run.runEverywhere();
  else await run.failOver(outages);
  if (policy.mode === 'confirm') await run.confirm();
  await run.noteDeadStandbys();

  const names = plan.fault ? [] : list.flatMap(({ name }) => name || []);
  const { results, withheld } = run;
  return { names, policy, results, withheld, outages: outagesAfter(names, results, outages) };
}

/** Takes one run from location to location, and gathers their results. */
class LocationRun {
  readonly results: LocationResult[] = [];
  withheld: string[] = [];
  readonly #plan: Plan;
  readonly #list: readonly Location[];
  readonly #options: LocationRunOptions;
  /** Absent for a lone location, which is waited for as long as the run lasts. */
  readonly #answers?: Map<Location, Promise<Fault | undefined>>;

  constructor(plan: Plan, list: readonly Location[], options: LocationRunOptions) {
    this.#plan = plan;
    this.#list = list;
    this.#options = options;
    this.#answers = list.length > 1 ? pingLocations(list) : undefined;
  }

  async runEverywhere(): Promise<void> {
    this.results.push(...(await Promise.all(this.#list.map((location) => this.#runAt(location, this.#plan.jobs)))));
  }

  async failOver(outages: readonly Outage[]): Promise<void> {
    const line = inTurn(this.#list, outages);
    let { jobs } = this.#plan;
    for (const location of line) {
      const result = await this.#runAt(location, jobs, location !== line.at(-1));
      const before = this.results.at(-1)?.verdicts.fault;
      this.results.push(result);
      const { fault } = result.verdicts;
      if (!fault || fault.kind === 'deadline' || fault.kind === 'interrupted' || gaveWay(result)) return;
      // Two locations agree that the test is at fault, and the rest need not be asked.
      if (fault.kind === 'script' && fault.message === before?.message) return;
      const left = remainder(this.#plan.jobs, this.results);
      if (locationFault(result)) this.withheld = left.withheld;
      jobs = left.jobs;
      if (jobs.length === 0) return;
    }
  }

  async confirm(): Promise<void> {
    const checks = this.#list.flatMap((location) => {
      const isOut = this.results.some((result) => result.location === location.name && locationFault(result));
      const jobs = isOut ? [] : toConfirm(this.#plan.jobs, this.results, location.name);
      return jobs.length > 0 ? this.#runAt(location, jobs) : [];
    });
    this.results.push(...(await Promise.all(checks)));
  }

  async noteDeadStandbys(): Promise<void> {
    for (const [location, answer] of this.#answers ?? []) {
      const used = this.results.some((result) => result.location === location.name);
      if (!used && (await answer)) this.results.push(await this.#runAt(location, []));
    }
  }

  /** If `hasSuccessor`, another location may have to take over from this one. */
  async #runAt(location: Location, assigned: readonly PlannedJob[], hasSuccessor = false): Promise<LocationResult> {
    const { name, backend, deadline } = location;
    const { observers = [] } = this.#options;
    const given = new Set(assigned.map(({ label }) => label));
    const whole = this.#plan.jobs.every((job) => given.has(job.label) || wasListed(job, this.results));
    const askFirst = hasSuccessor && backend.hand !== undefined;
    // A site takes each one-time code once, wherever it comes from.
    const usedCodes = [...(this.#options.usedCodes ?? []), ...codesUsedIn(observedIn(this.results))];
    const jobs = assigned.map((job) =>
      jobAt(location, job, { ...this.#options.optionsAt?.(name), askFirst, usedCodes }),
    );
    const fault = this.#plan.fault ?? (await this.#answers?.get(location));

    using watch = this.#answers && watchForSilence(location);
    const tell: Observer = (frame, journal, _, job) => {
      for (const observer of [watch?.observe, ...observers]) observer?.(frame, journal, name, job);
    };
    const observations = await observe({ ...this.#plan, jobs, fault }, backend, deadline, [tell]);
    const verdicts = judge(observations, { ...this.#options, location: name });
    if (doubtsWorker(verdicts)) {
      // Only the jobs that had the fault: other projects keep their containers, and so do locations that share the engine.
      const doubted = observations.jobs.filter((job) =>
        doubtsWorker(judge({ jobs: [job], warnings: [] }, this.#options)),
      );
      if (doubted.length > 0) await backend.release(doubted.map(({ planned }) => planned));
    }
    return { location: name, observations, verdicts, whole };
  }
}
