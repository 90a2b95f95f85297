/**
 * Needs Playwright to end each of its processes by `process.exit`, and the libraries that it bundles in
 * `playwright-core/lib/utilsBundle`. It checks itself by loading the test runner again: a process that cannot be
 * renewed ends as usual, and the next run gets a new one.
 */
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { APIRequestContext } from '@playwright/test';
import type { Reuse } from '../../../protocol/keeper.ts';
import type { PlaywrightPackage } from '../playwright-package.ts';
import { after, calledByPlaywright } from './calls.ts';
import { Leftovers } from './leftovers.ts';
import { CAN_UNLOAD, Modules } from './modules.ts';
import type { SideEffects } from './side-effects.ts';
import { Snapshot } from './snapshot.ts';

/** Left to itself, V8 lets a heap grow to four times its live size. */
const RUNS_PER_COLLECTION = 10;

/** What one process did in a run. The main process decides from all of them whether another run may follow. */
export interface RunReport {
  /** The task's source files, with their dependencies. */
  loaded: string[];
  /** The paths that it changed. */
  written: string[];
  /** Why this process could not be put back as it was. */
  obstacle?: string;
}

/** Lets one of Playwright's processes serve run after run, each as if the process were new. */
export class Renewal {
  readonly #playwright: PlaywrightPackage;
  readonly #reuse: Reuse;
  readonly #effects: SideEffects;
  readonly #files: readonly string[];
  readonly #modules = new Modules();
  readonly #leftovers = new Leftovers();
  readonly #requests: Promise<APIRequestContext>[] = [];
  readonly #snapshot: Snapshot;
  readonly #cwd = process.cwd();
  #runs = 0;

  /**
   * Call it with the test runner's `files` loaded and our lasting patches in place: this is the state to which the
   * process returns.
   */
  constructor(playwright: PlaywrightPackage, reuse: Reuse, effects: SideEffects, files: readonly string[]) {
    this.#playwright = playwright;
    this.#reuse = reuse;
    this.#effects = effects;
    this.#files = files;
    const core = playwright.require('playwright-core');
    after(core.request, 'newContext', (request: Promise<APIRequestContext>) => this.#requests.push(request));
    effects.watchCalls(core);
    this.#snapshot = new Snapshot(
      [core, core.chromium, core.firefox, core.webkit, core.request, core.selectors],
      [[core._connection ?? {}, 'sendMessageToServer']],
    );
  }

  /** Resolves, in place of the end of the process, when Playwright exits with 0 and `mayStay` agrees. */
  exit(mayStay: () => boolean = () => true): Promise<void> {
    const { exit } = process;
    return new Promise((resolve) => {
      const stay = (code?: number): void =>
        code === 0 && calledByPlaywright(stay) && mayStay() ? resolve() : exit(code);
      process.exit = stay as typeof exit;
    });
  }

  /** Undoes the run and loads the test runner anew. */
  async renew(): Promise<RunReport> {
    const loaded = this.#modules.loaded();
    const obstacle = await this.#undo().catch(
      (thrown: unknown) => `Playwright could not be loaded a second time (${String(thrown).split('\n')[0]})`,
    );
    return { loaded, written: this.#effects.takeWritten(), obstacle };
  }

  async #undo(): Promise<string | undefined> {
    if (!CAN_UNLOAD) return `it needs Node 22.15 or later, and the image has ${process.version}`;
    this.#snapshot.announceExit();
    await Promise.allSettled(this.#requests.splice(0).map(async (request) => (await request).dispose()));
    const obstacle = this.#effects.obstacle ?? this.#modules.unload();
    if (obstacle) return obstacle;
    const stuck = this.#snapshot.restore();
    if (stuck) return `the tests change an object of Node's in a way that cannot be undone (${stuck})`;
    const running = (await this.#leftovers.end()) ?? this.#effects.stillOpen();
    if (running) return `the tests leave something running (${running})`;
    process.chdir(this.#cwd);
    if (++this.#runs % RUNS_PER_COLLECTION === 0) collectGarbage();
    this.#reload();
    return undefined;
  }

  #reload(): void {
    const { require } = this.#playwright;
    require('playwright-core')._instrumentation.removeAllListeners();
    const { program, sourceMapSupport } = require('playwright-core/lib/utilsBundle');
    Object.assign(program, new program.constructor());
    sourceMapSupport?.resetRetrieveHandlers();
    // Otherwise an error in an edited file would be given the line that it had before.
    if (this.#reuse === 'across-edits')
      sourceMapSupport?.install({ emptyCacheBetweenOperations: true, handleUncaughtExceptions: false });
    // Playwright's guard against being loaded twice.
    Reflect.deleteProperty(process, '__pw_initiator__');
    for (const file of this.#files) require(join(dirname(require.resolve('playwright/package.json')), file));
  }
}

/** The flag is taken back at once, since V8 refuses cached code that was made under other flags. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('globalThis.gc') as (() => void) | undefined;
  setFlagsFromString('--no-expose-gc');
  collect?.();
}
