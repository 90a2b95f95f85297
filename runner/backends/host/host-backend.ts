import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { JOB } from '../../../docker/protocol/job-spec.ts';
import { codeOf, Fault } from '../../fault.ts';
import { folderOf, type Job } from '../../plan/job.ts';
import type { Trace } from '../../scope.ts';
import { type JobFile, openFile } from '../../source/job-file.ts';
import type { Backend, Exit, Runtime, Session } from '../backend.ts';
import type { HostPlaywright } from './host-playwright.ts';

/** Runs a job as a child process, with this machine's Node and Playwright. Nothing confines it. */
export class HostBackend implements Backend {
  readonly width: number;
  readonly #playwright: HostPlaywright;
  readonly #trace: Trace;

  /** Only shards go side by side: the servers of two projects could want the same port. */
  constructor(playwright: HostPlaywright, shards: number, trace: Trace) {
    this.width = shards;
    this.#playwright = playwright;
    this.#trace = trace;
  }

  async connect(): Promise<void> {}

  async ping(): Promise<void> {}

  async check(): Promise<void> {}

  async release(): Promise<void> {}

  async [Symbol.asyncDispose](): Promise<void> {}

  /** A project uses what is installed in it already. */
  async install(job: Job): Promise<Runtime> {
    const spec = { ...job.spec, options: { ...job.spec.options, chromium: this.#playwright.chromium } };
    return { job: { ...job, spec, files: [...job.files, ...(job.needs?.modules ?? [])] }, place: 'this machine' };
  }

  async run(job: Job, session: Session): Promise<Exit> {
    const dir = await realpath(await mkdtemp(join(tmpdir(), 'pandora-job-')));
    try {
      const { nonce, deadline } = session;
      const { modules } = this.#playwright;
      const folder = folderOf(job, () => ({ nonce, budgetMs: deadline.remainingMs(), modules }));
      await writeFolder(dir, folder, deadline.signal);
      return await this.#start(dir, session);
    } finally {
      await rm(dir, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  async #start(dir: string, { deadline, onOutput, onErrorOutput }: Session): Promise<Exit> {
    deadline.signal.throwIfAborted();
    this.#trace(`$ node ${JOB.program} ${dir}`);
    const child = spawn('node', [join(dir, JOB.program), dir], { stdio: ['ignore', 'pipe', 'pipe'] });
    child.stdout.on('data', onOutput);
    child.stderr.on('data', onErrorOutput);
    const stop = (): boolean => child.kill('SIGTERM');
    deadline.signal.addEventListener('abort', stop);
    try {
      const [code] = (await once(child, 'close')) as [number | null];
      deadline.signal.throwIfAborted();
      return { code: code ?? undefined };
    } catch (cause) {
      if (codeOf(cause) !== 'ENOENT') throw cause;
      throw new Fault('image', 'There is no node on PATH.', {
        remedy: 'Install Node, or run without --no-container.',
        cause,
      });
    } finally {
      deadline.signal.removeEventListener('abort', stop);
    }
  }
}

/** Makes the files in an empty folder of this machine. */
export async function writeFolder(dir: string, files: Iterable<JobFile>, signal: AbortSignal): Promise<void> {
  for (const file of files) {
    signal.throwIfAborted();
    const path = join(dir, file.path);
    await mkdir('folder' in file ? path : dirname(path), { recursive: true });
    if ('content' in file) await writeFile(path, file.content);
    else if ('link' in file) await symlink(file.link, path);
    else if ('from' in file) await copy(file.from, path);
  }
}

async function copy(from: string, to: string): Promise<void> {
  using file = openFile(from);
  if (file) await writeFile(to, file.chunks(), { mode: file.executable ? 0o777 : 0o666 });
}
