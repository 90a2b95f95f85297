/**
 * One transaction's time, cut into spans that each have one state. Its present state, "since", availability, incidents
 * and charts are all read from here, so they cannot disagree.
 */
import { closedPeriods } from '../../formats/active-hours.ts';
import { overlapMs, type Period, union } from '../../formats/periods.ts';
import type { Result, Stretch } from '../../formats/timeline-file.ts';
import type { Agent, Pause } from './answers.ts';
import { maintenanceIn } from './downtimes.ts';

/** Only `up` and `down` count towards availability. */
export type State = Result | 'stale' | 'maintenance' | Pause['state'];

export interface Span extends Period {
  state: State;
  /** When the state began, which may be before the span does. */
  since?: number;
  /** The name of a scheduled downtime. */
  name?: string;
}

export interface Timeline extends Period {
  /** They cover the period, with no gap or overlap. */
  spans: Span[];
  /** Oldest first. */
  streaks: Streak[];
}

/** From a measured run until the first with the other result. Runs that measured nothing do not interrupt it. */
export interface Streak {
  result: 'up' | 'down';
  from: number;
  /** Absent if it lasts to the end of the timeline. */
  to?: number;
  /** It ended because the test was removed. */
  retired?: boolean;
  runs: number;
  /** The first line of its first error. */
  error?: string;
}

/** Milliseconds in each state. */
export type Tally = Partial<Record<State, number>>;

export interface Incident extends Streak {
  /** What its time within the timeline was. */
  spent: Tally;
  /** How much of it came before the timeline. */
  earlierMs: number;
}

/** `stretches` are oldest first. Each layer covers those before it. */
export function timelineOf(
  all: readonly Stretch[],
  agent: Pick<Agent, 'downtimes' | 'pauses'>,
  period: Period,
): Timeline {
  const stretches = all.filter(({ from }) => from < period.to);
  const streaks = streaksIn(stretches);
  const [results, closed, paused, retired]: [Span[], Span[], Span[], Span[]] = [[], [], [], []];
  paused.push(...pausesIn(agent.pauses, { last: period.from, until: Infinity }, stretches[0]?.from ?? period.to));
  let [streakIndex, since] = [0, 0];
  for (const [index, stretch] of stretches.entries()) {
    const { result: state, from, last, until, hours } = stretch;
    const [before, next] = [stretches[index - 1], stretches[index + 1]?.from ?? period.to];
    while ((streaks[streakIndex]?.to ?? Infinity) <= from) streakIndex++;
    if (state === 'up' || state === 'down') since = streaks[streakIndex]?.from ?? from;
    else if (before?.result !== state) since = before ? from : Math.min(from, stretch.since ?? from);

    if (state === 'retired') retired.push({ from, to: next, state, since });
    const held = { from: Math.max(from, period.from), to: Math.min(until, next) };
    results.push({ ...held, state, since }, { from: held.to, to: next, state: 'stale', since: last });
    if (hours && held.from < held.to) closed.push(...offHours(hours, from, held));
    // A pause is noted when someone next uses the console, so it counts only where runs did stop.
    if (until < next || index === stretches.length - 1) paused.push(...pausesIn(agent.pauses, stretch, next));
  }
  const maintenance = maintenanceIn(agent.downtimes, period).map(
    (part): Span => ({ ...part, state: 'maintenance', since: part.from }),
  );
  const layers = [results, closed, maintenance, union(paused), retired];
  const spans = layers.reduce(overlaid, [{ ...period, state: 'stale' }]);
  return { ...period, spans, streaks };
}

function offHours(hours: string, firstRun: number, held: Period): Span[] {
  try {
    return closedPeriods(hours, held).map((closed) => {
      return { ...closed, state: 'off-hours', since: closed.from > held.from ? closed.from : firstRun };
    });
  } catch {
    // Whoever can send an agent data can write its hours.
    return [];
  }
}

/** Those between a stretch's last run and the `next`. A silence that ends in a pause was part of it. */
function pausesIn(pauses: readonly Pause[], { last, until }: Pick<Stretch, 'last' | 'until'>, next: number): Span[] {
  return pauses
    .map(({ from, to, state }) => ({ from: Math.max(from, last), to: Math.min(to ?? next, next), state }))
    .filter(({ from, to }) => from < to)
    .map((pause, index) => {
      const from = index === 0 ? Math.min(pause.from, until) : pause.from;
      return { ...pause, from, since: from };
    });
}

/** Both lists are in order, and neither overlaps itself. The result covers what `base` does. */
function overlaid(base: readonly Span[], layer: readonly Span[]): Span[] {
  const spans: Span[] = [];
  const tops = layer.filter(({ from, to }) => from < to);
  let index = 0;
  for (const span of base) {
    for (let from = span.from; from < span.to; ) {
      while ((tops[index]?.to ?? Infinity) <= from) index++;
      const top = tops[index];
      const [shown, end] = top && top.from <= from ? [top, top.to] : [span, top?.from ?? Infinity];
      const [to, last] = [Math.min(end, span.to), spans.at(-1)];
      if (last?.state === shown.state && last.name === shown.name) last.to = to;
      else spans.push({ ...shown, from, to });
      from = to;
    }
  }
  return spans;
}

function streaksIn(stretches: readonly Stretch[]): Streak[] {
  const streaks: Streak[] = [];
  for (const { result, from, since = from, runs, error } of stretches) {
    if (result !== 'up' && result !== 'down' && result !== 'retired') continue;
    let streak = streaks.at(-1);
    if (streak && streak.to === undefined && streak.result !== result) {
      Object.assign(streak, { to: from, retired: result === 'retired' });
    }
    if (result === 'retired') continue;
    if (!streak || streak.to !== undefined) {
      streak = { result, from, runs: 0 };
      streaks.push(streak);
    }
    streak.runs += runs;
    streak.error ??= error;
    // Only the first may have begun before what was loaded.
    if (streaks.length === 1) streak.from = Math.min(streak.from, since);
  }
  return streaks;
}

export function tally({ spans }: Pick<Timeline, 'spans'>, period: Period): Tally {
  const spent: Tally = {};
  for (const span of spans) {
    const ms = overlapMs(span, period);
    if (ms > 0) spent[span.state] = (spent[span.state] ?? 0) + ms;
  }
  return spent;
}

/** The share of the measured time that was up. Undefined if none was measured. */
export function availabilityOf({ up = 0, down = 0 }: Tally): number | undefined {
  return up + down > 0 ? up / (up + down) : undefined;
}

/** Newest first. Failures that fell wholly within maintenance, or before the timeline, are none. */
export function incidentsIn(timeline: Timeline): Incident[] {
  return timeline.streaks
    .filter(({ result }) => result === 'down')
    .map((streak) => ({
      ...streak,
      spent: tally(timeline, { from: streak.from, to: streak.to ?? timeline.to }),
      earlierMs: Math.max(0, timeline.from - streak.from),
    }))
    .filter(({ spent }) => spent.down)
    .reverse();
}
