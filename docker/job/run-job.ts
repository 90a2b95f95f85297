import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { SAMPLE_MS } from '../health/cpu-watch.ts';
import { type OpenNetwork, openNetwork } from '../network/network.ts';
import { exactFileArgument } from '../project/path-pattern.ts';
import { type Frame, frameLines, type JobEnd } from '../protocol/frames.ts';
import { JobFault } from '../protocol/job-fault.ts';
import { JOB, type JobSpec } from '../protocol/job-spec.ts';
import { JobClock } from './job-clock.ts';
import { type Launch, prepareLaunch } from './launch.ts';
import { PlaywrightProcess } from './playwright-process.ts';
import { Relay } from './relay.ts';

/** Past the deadline, how long the last frame may wait for a reader that has stalled. */
const LAST_FRAME_MS = 2000;

export interface JobContext {
  output: Writable;
  /** Ends the job at once. */
  stop: AbortSignal;
  /** These two are for a caller that may have them ready, from before the job arrived. */
  network?: (spec: JobSpec) => Promise<OpenNetwork>;
  start?: (launch: Launch) => PlaywrightProcess;
}

/** Runs the job in `dir`. Its last frame is `end`, whatever happens. In a kept container, more jobs may follow. */
export async function runJob(dir: string, { output, stop, network, start }: JobContext): Promise<void> {
  const spec = takeSpec(dir);
  const send = (frame: Frame): void => {
    for (const line of frameLines(spec.nonce, frame)) output.write(line);
  };
  send({ type: 'hello', node: process.version });

  const flushed = (): Promise<void> => new Promise((done) => output.write('', () => done()));
  const tooLate = sleep(Math.max(0, spec.budgetMs) + LAST_FRAME_MS);
  const relay = new Relay(dir, spec, { send, flushed });
  const heartbeat = setInterval(() => relay.heartbeat(), SAMPLE_MS);
  let playwright: PlaywrightProcess | undefined;
  const clock = new JobClock(spec.budgetMs, () => playwright?.interrupt());
  const work = async (): Promise<Ending> => {
    writeFileSync(join(dir, JOB.options), JSON.stringify(spec.options));
    const { env, reachProxy } = await (network?.(spec) ?? openNetwork(dir, spec));
    const proxy = await reachProxy?.();
    const launch = prepareLaunch(dir, { ...spec, env: { ...spec.env, ...env } });
    playwright = start?.(launch) ?? new PlaywrightProcess(launch);
    const files = spec.files?.map((file) => exactFileArgument(join(launch.cwd, file))) ?? [];
    const args = [...files, ...spec.args];
    relay.begin(launch, args, { controlUrl: spec.network?.controlUrl, proxy, clock });
    await playwright.run(args, (frame) => {
      // What counts is where a test was when it was stopped, and not the teardown that follows.
      if (clock.interrupted && frame.type === 'where') return;
      clock.see(frame);
      relay.pass(frame);
    });
    await relay.finish();
    return { reason: clock.interrupted ? 'deadline' : 'finished' };
  };
  const ending = await Promise.race([work().catch(faulted), cutOff(clock, stop)]);
  clearInterval(heartbeat);
  clock.stop();
  if (!playwright?.renewed || ending.reason !== 'finished' || ending.fault) playwright?.kill();
  const printed = playwright?.output ?? '';
  relay.end(printed);
  send({ type: 'end', ...ending, output: printed });
  await Promise.race([flushed(), tooLate]);
}

type Ending = Pick<JobEnd, 'reason' | 'idle' | 'fault'>;

/** Reads the spec and deletes it, since it holds the nonce. The time since its delivery comes off the budget. */
function takeSpec(dir: string): JobSpec {
  const path = join(dir, JOB.spec);
  const spec = JSON.parse(readFileSync(path, 'utf8')) as JobSpec;
  const waitedMs = Math.max(0, Date.now() - statSync(path).ctimeMs);
  rmSync(path);
  return { ...spec, budgetMs: spec.budgetMs - waitedMs };
}

function cutOff(clock: JobClock, stop: AbortSignal): Promise<Ending> {
  return new Promise((resolve) => {
    clock.before(0, () => resolve({ reason: 'deadline', idle: clock.isIdleLimit() }));
    stop.addEventListener('abort', () => resolve({ reason: 'stopped' }));
  });
}

function faulted(thrown: unknown): Ending {
  return { reason: 'finished', fault: JobFault.describe(thrown) };
}

/** Runs the job in `dir` as this process's whole purpose: its frames go to stdout, and a signal ends it. */
export async function serve(dir: string): Promise<never> {
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop.abort());
  // With the runner gone there is nobody to measure for.
  process.stdout.on('error', () => stop.abort());

  await runJob(dir, { output: lineByLine(), stop: stop.signal });
  process.exit(0);
}

/** When the pipe is full, stdout joins waiting lines into one write, and another writer could land inside that. */
export function lineByLine(): Writable {
  return new Writable({ write: (line, _encoding, done) => process.stdout.write(line, () => done()) });
}
