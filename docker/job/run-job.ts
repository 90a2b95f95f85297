import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { frameLines } from '../framing.ts';
import { type Frame, JOB, type JobEnd, type JobSpec } from '../protocol.ts';
import { JobFault } from './job-fault.ts';
import { type Launch, PlaywrightProcess } from './playwright-process.ts';
import { Relay } from './relay.ts';

const HEARTBEAT_MS = 1000;

export interface JobContext {
  output: Writable;
  /** Ends the job at once. */
  stop: AbortSignal;
}

/** Runs the job in `dir`. Its last frame is `end`, whatever happens. */
export async function runJob(dir: string, { output, stop }: JobContext): Promise<void> {
  const spec = takeSpec(dir);
  const send = (frame: Frame): void => {
    for (const line of frameLines(spec.nonce, frame)) output.write(line);
  };
  send({ type: 'hello', node: process.version });

  const relay = new Relay(dir, send);
  const heartbeat = setInterval(() => relay.heartbeat(), HEARTBEAT_MS);
  let playwright: PlaywrightProcess | undefined;
  const work = async (): Promise<Ending> => {
    playwright = new PlaywrightProcess(prepare(dir, spec));
    await playwright.run(spec.args, (frame) => relay.pass(frame));
    await relay.finish();
    return { reason: 'finished' };
  };
  const ending = await Promise.race([work().catch(faulted), cutOff(spec.budgetMs, stop)]);
  clearInterval(heartbeat);
  playwright?.kill();
  send({ type: 'end', ...ending, output: playwright?.output ?? '', starved: relay.starved() });
}

type Ending = Pick<JobEnd, 'reason' | 'fault'>;

/** Reads the spec and deletes it, since it holds the nonce. The time since its delivery comes off the budget. */
function takeSpec(dir: string): JobSpec {
  const path = join(dir, JOB.spec);
  const spec = JSON.parse(readFileSync(path, 'utf8')) as JobSpec;
  const waitedMs = Math.max(0, Date.now() - statSync(path).ctimeMs);
  rmSync(path);
  return { ...spec, budgetMs: spec.budgetMs - waitedMs };
}

/** Gives the test a home and a temporary folder inside the job's own, so that all it leaves goes with that folder. */
function prepare(dir: string, spec: JobSpec): Launch {
  const [HOME, TMPDIR] = [join(dir, 'home'), join(dir, 'tmp')];
  for (const folder of [HOME, TMPDIR, join(dir, JOB.out)]) mkdirSync(folder, { recursive: true });
  rmSync(join(dir, 'node_modules'), { force: true });
  symlinkSync(spec.modules, join(dir, 'node_modules'));
  const env = { PLAYWRIGHT_BROWSERS_PATH: defaultBrowsersPath(), ...process.env, HOME, TMPDIR, ...spec.env };
  return { cwd: join(dir, spec.cwd), env };
}

/** Where Playwright would have looked had we not moved its home. */
function defaultBrowsersPath(): string {
  const cache = process.platform === 'darwin' ? join(homedir(), 'Library/Caches') : join(homedir(), '.cache');
  return join(process.env.XDG_CACHE_HOME ?? cache, 'ms-playwright');
}

function cutOff(budgetMs: number, stop: AbortSignal): Promise<Ending> {
  return new Promise((resolve) => {
    setTimeout(() => resolve({ reason: 'deadline' }), Math.max(0, budgetMs)).unref();
    stop.addEventListener('abort', () => resolve({ reason: 'stopped' }));
  });
}

function faulted(thrown: unknown): Ending {
  return { reason: 'finished', fault: JobFault.describe(thrown) };
}
