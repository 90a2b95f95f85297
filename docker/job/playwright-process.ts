import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { killIfAlive, tryOr } from '../common/fallbacks.ts';
import { ARGS_FD, EVENTS_FD, NO_PLAYWRIGHT_EXIT_CODE, type Renewed } from '../playwright/channel.ts';
import { clipStart } from '../protocol/clip.ts';
import type { Frame } from '../protocol/frames.ts';
import { JobFault } from '../protocol/job-fault.ts';
import { JOB } from '../protocol/job-spec.ts';
import type { Reuse } from '../protocol/keeper.ts';
import type { Launch } from './launch.ts';

const OUTPUT_TAIL_LENGTH = 8000;

/** Playwright's runner as a child. It is apart from the job's program because a test file can hang it while loading. */
export class PlaywrightProcess {
  /** The end of what it has printed. */
  output = '';
  /** Set while it waits for another run, after one in which nothing failed. */
  renewed?: Renewed;
  readonly #child: ChildProcess;
  readonly #lines: AsyncIterator<string>;
  readonly #exited: Promise<unknown[]>;

  constructor({ cwd, env }: Launch, reuse?: Reuse) {
    const launcher = join(__dirname, JOB.library, 'launcher.cjs');
    this.#child = spawn(process.execPath, reuse ? [launcher, reuse] : [launcher], {
      cwd,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
    });
    this.#exited = once(this.#child, 'exit');
    this.#lines = createInterface({ input: this.#child.stdio[EVENTS_FD] as Readable })[Symbol.asyncIterator]();
    this.#child.stdio[ARGS_FD]?.on('error', () => {});
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.output = clipStart(this.output + text, OUTPUT_TAIL_LENGTH);
      });
    }
    offerToOomKiller(this.#child.pid);
  }

  /** Runs `playwright test` with `args`, and hands over each of our reporter's frames. */
  async run(args: string[], onFrame: (frame: Frame) => void): Promise<void> {
    if (this.renewed) this.output = '';
    this.renewed = undefined;
    (this.#child.stdio[ARGS_FD] as Writable).write(`${JSON.stringify(args)}\n`);
    let failed = false;
    for (let line = await this.#lines.next(); !line.done; line = await this.#lines.next()) {
      const frame = parseFrame(line.value);
      if (frame?.type === 'renewed') {
        if (!failed) this.renewed = frame;
        return;
      }
      // Playwright counts a test that passes on a retry as a success.
      failed ||= frame?.type === 'result' && ![frame.expectedStatus, 'skipped'].includes(frame.result.status);
      if (frame) onFrame(frame);
    }
    const [code] = await this.#exited;
    if (code === NO_PLAYWRIGHT_EXIT_CODE) {
      throw new JobFault(
        'image',
        '@playwright/test is not installed where the test runs.',
        'Use an image that has it in /pandora/node_modules, or add it to the dependencies of the project.',
      );
    }
  }

  /** As Ctrl-C does: the tests that run are stopped, and still get their results, screenshots and traces. */
  interrupt(): void {
    this.#child.kill('SIGINT');
  }

  /** Ends its process group. A browser has a group of its own, and exits when its pipe closes. */
  kill(): void {
    this.renewed = undefined;
    if (this.#child.pid) killIfAlive(-this.#child.pid);
  }
}

/**
 * When memory runs out the kernel must take the test's processes, and leave this one to say so. Chromium gives its pages
 * 300: with more than that, a greedy page would get Playwright killed, and the tests after it with it.
 */
function offerToOomKiller(pid: number | undefined): void {
  try {
    writeFileSync(`/proc/${pid}/oom_score_adj`, '300');
  } catch {
    // Not Linux.
  }
}

/** The last line of a killed process may be half written. */
function parseFrame(line: string): Frame | Renewed | undefined {
  return tryOr(() => JSON.parse(line) as Frame | Renewed, undefined);
}
