import { nextOpening } from '../../formats/active-hours.ts';
import { dayAndClock } from '../format.ts';
import type { Task } from './answers.ts';
import { type Run, readRecord } from './run.ts';

export interface ForceRunActions {
  /** Does nothing while the server is running the task. `record` is the latest one, and `now` the console's time. */
  force(): Promise<{ forced: boolean; record: string; now: number }>;
  progress(): Promise<{ state: Task['state']; record: string }>;
  say(message: string): void;
  /** Waits a little, and returns for how many milliseconds. */
  pause(): Promise<number>;
}

const SLOW_QUEUE_MS = 45_000;
const GIVE_UP_MS = 30 * 60_000;
/** A task is done as soon as it has handed its run over, so a result may take this long after that. */
const RESULT_MS = 15 * 60_000;
const MAX_DROPPED_REQUESTS = 5;
/** The runner's clock may be behind the console's. */
const CLOCK_MARGIN_MS = 2000;

/** Has the task run once from now on, and returns that run. One that began earlier does not count. */
export async function forceRun(actions: ForceRunActions, mayRepeat = true): Promise<Run> {
  const { force, progress, say, pause } = actions;
  const spent = { idle: 0, queued: 0, running: 0, stopped: 0 };
  const wait = async (state: Task['state']): Promise<void> => {
    spent[state] += await pause();
    if (spent[state] > GIVE_UP_MS) throw new Error('No result came. Check that the Discovery server is running.');
  };

  say('Asking for a run…');
  let order = await force();
  while (!order.forced) {
    say('A run is under way. Yours follows it, if you stay on this page…');
    await wait('running');
    order = await force();
  }

  const before = readRecord(order.record);
  const opening = before?.hours ? nextOpening(before.hours, order.now) : order.now;
  if (opening > order.now)
    throw new Error(`No test runs outside the task's hours, which begin ${dayAndClock(opening)}.`);
  for (let dropped = 0; ; ) {
    const answer = await progress().catch((thrown: unknown) => {
      if (++dropped > MAX_DROPPED_REQUESTS) throw thrown;
    });
    if (answer) dropped = 0;
    const { state = 'running', record = '' } = answer ?? {};
    const run = readRecord(record);
    if (state !== 'queued' && run && run.at !== before?.at) {
      // A start that finds the last run still going does nothing, so it is asked for again.
      const beganEarlier = (run.began ?? Infinity) < order.now - CLOCK_MARGIN_MS;
      return beganEarlier && mayRepeat ? forceRun(actions, false) : run;
    }
    if (state === 'stopped') throw new Error('The task was disabled before it ran.');
    if (spent.idle >= RESULT_MS)
      throw new Error("No result came for this transaction. Read the task's summary in Discovery.");
    const slow = spent.queued >= SLOW_QUEUE_MS ? ' It is busy with other tasks, or not running.' : '';
    const cron = before?.cron ? ` Pandora starts this task only when its cron, ${before.cron}, matches.` : '';
    say(state === 'queued' ? `Waiting for the Discovery server…${slow}` : `Waiting for the result…${cron}`);
    await wait(state);
  }
}
