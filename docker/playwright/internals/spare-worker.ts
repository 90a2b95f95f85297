/**
 * Needs Playwright to start each worker by `child_process.fork` of `workerProcessEntry.js`. If it does otherwise, the
 * spare is never asked for, and the run is only slower.
 */
import childProcess, { type ChildProcess, type ForkOptions } from 'node:child_process';
import { join } from 'node:path';
import type { Reuse } from '../../protocol/keeper.ts';
import type { RunReport } from './reuse/renewal.ts';

/** What turns the spare into one of Playwright's workers. */
export interface WorkerStart {
  entry: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** What a reusable worker sends in place of its exit. */
export interface WorkerStopped {
  report: RunReport;
}

/** Variables that Node or Playwright read as they load. If a config changes one, the spare has loaded the wrong way. */
const READ_AT_LOAD =
  /^(?:NODE_|UV_|LD_|SSL_|OPENSSL|PW|PLAYWRIGHT_(?!TEST_BASE_URL|NO_COPY_PROMPT)|DEBUG|LANG|LC_|XDG_|(?:HOME|TMPDIR|CI|.*_COLOR|.*_PROXY)$)/i;

const OTHER_WAY = 'this version of Playwright starts its workers in another way';

const STDIO = ['ignore', 'pipe', 'pipe', 'ipc'] as const;

/**
 * Starts Playwright's first worker now, so that it loads while the main process does, and hands it over when Playwright
 * forks for one. A request that it does not fit exactly, and each one while it is busy or after a failed test, gets a
 * new process of the same program, which still has the code cache.
 */
export class SpareWorker {
  readonly #env: NodeJS.ProcessEnv = { DEBUG_COLORS: '1', ...process.env, FORCE_COLOR: '1', PLAYWRIGHT_TEST: '1' };
  readonly #reports: RunReport[] = [];
  /** The workers that Playwright has been given, and that have not reported since. */
  readonly #working = new Set<ChildProcess>();
  readonly #first: ChildProcess;
  #idle: ChildProcess[];

  constructor(reuse?: Reuse) {
    const { fork } = childProcess;
    const start = (options?: ForkOptions): ChildProcess =>
      this.#listenTo(fork(join(__dirname, 'spare-worker.cjs'), reuse ? [reuse] : [], options));
    this.#first = start({ env: this.#env, stdio: [...STDIO] });
    this.#idle = [this.#first];

    childProcess.fork = ((entry: string, ...rest: [ForkOptions?]) => {
      if (!String(entry).endsWith('workerProcessEntry.js') || Array.isArray(rest[0])) {
        if (String(entry).includes('/playwright/lib/')) this.#note(OTHER_WAY);
        return fork(entry, ...rest);
      }
      const worker = this.#take(rest[0]) ?? start(rest[0]);
      this.#working.add(worker);
      worker.send({ entry, cwd: process.cwd(), env: rest[0]?.env ?? process.env } satisfies WorkerStart);
      return worker;
    }) as typeof fork;
  }

  /** The first worker's process, if it waits for another run and no worker has ended without a report. */
  get idlePid(): number | undefined {
    return this.#working.size === 0 && this.#first.connected ? this.#first.pid : undefined;
  }

  /** What the workers have said of the run that is over. Only the first worker is offered to the next. */
  takeReports(): RunReport[] {
    this.#idle = [this.#first];
    return this.#reports.splice(0);
  }

  #take({ env = process.env, stdio }: ForkOptions = {}): ChildProcess | undefined {
    const spare = this.#idle.shift();
    if (!spare?.connected) return undefined;
    const changed = Object.keys({ ...this.#env, ...env }).find(
      (name) => READ_AT_LOAD.test(name) && this.#env[name] !== env[name],
    );
    if (changed === undefined && String(stdio) === String(STDIO)) return spare;
    this.#note(changed ? `the project sets ${changed}, which is read when a process starts` : OTHER_WAY);
    spare.kill('SIGKILL');
    return undefined;
  }

  /** A worker that reports looks to Playwright as if it had exited. */
  #listenTo(worker: ChildProcess): ChildProcess {
    return worker
      .on('error', () => {})
      .on('message', ({ report }: Partial<WorkerStopped>) => {
        if (!report) return;
        this.#reports.push(report);
        this.#working.delete(worker);
        if (report.obstacle) return;
        const waitingForExit = worker.rawListeners('exit');
        for (const event of ['exit', 'error', 'message']) worker.removeAllListeners(event);
        for (const stream of [worker.stdout, worker.stderr]) stream?.removeAllListeners('data');
        this.#idle.push(this.#listenTo(worker));
        for (const listener of waitingForExit) listener.call(worker, 0, null);
      });
  }

  #note(obstacle: string): void {
    this.#reports.push({ loaded: [], written: [], obstacle });
  }
}
