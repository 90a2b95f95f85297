/**
 * Needs the `browser` fixture to call `chromium.launch()` with its options in `_defaultLaunchOptions`, and the set of
 * processes that Playwright closes with a worker. Without either, each run launches a browser as usual.
 */
import childProcess, { type ChildProcess } from 'node:child_process';
import type { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, BrowserType, LaunchOptions } from '@playwright/test';
import type { PlaywrightPackage } from '../playwright-package.ts';
import { after, calledByPlaywright } from './calls.ts';
import type { SideEffects } from './side-effects.ts';

/** A browser that takes longer to pass its trial, or to close its contexts, is not worth keeping. */
const ANSWER_MS = 3000;

interface KeptBrowser {
  browser: Browser;
  options: string;
  /** Which of a run's workers launched it. Each has options of its own. */
  worker?: string;
  kill(): void;
}

/** Lends the same Chromium to the `browser` fixture of run after run. The fixture's `close` closes only its contexts. */
export function keepBrowser({ require }: PlaywrightPackage, effects: SideEffects): void {
  const core = require('playwright-core') as { chromium: BrowserType; _defaultLaunchOptions?: LaunchOptions };
  const closedWithWorker = closeSetOf(require);
  const launch = core.chromium.launch.bind(core.chromium);
  let kept: KeptBrowser | undefined;
  let lastStarted: ChildProcess | undefined;
  after(childProcess, 'spawn', (child: ChildProcess) => {
    lastStarted = child;
  });

  const lend = async (own?: LaunchOptions): Promise<Browser> => {
    const [options, worker] = [JSON.stringify(core._defaultLaunchOptions), process.env.TEST_WORKER_INDEX];
    if (own || !calledByPlaywright(lend)) return launch(own);
    if (!options || !closedWithWorker) {
      effects.obstacle ??= 'this version of Playwright does not let its browser stay';
      return launch();
    }
    if (kept?.options === options && (await inTime(tryOut(kept.browser)))) return kept.browser;
    if (kept?.browser.isConnected() && kept.options !== options && kept.worker !== worker) return launch();
    kept?.kill();
    const browser = await outlivingWorker(launch, closedWithWorker);
    const child = lastStarted;
    const kill = (): void => killGroup(child);
    effects.keep(browser);
    closeOnlyContexts(browser, kill);
    kept = { browser, options, worker, kill };
    return browser;
  };
  core.chromium.launch = lend;
}

/** Makes the browser's main process and its network service answer. */
async function tryOut(browser: Browser): Promise<void> {
  const session = await browser.newBrowserCDPSession();
  await session.send('Storage.getCookies');
  await session.detach();
}

/** Also takes off what a test has put on the browser. A test's own `close` is a real one, as in a fresh container. */
function closeOnlyContexts(browser: Browser, kill: () => void): void {
  const closeWhole = browser.close.bind(browser);
  // Playwright's own `close` waits for one of these.
  const ownListeners = (browser as unknown as EventEmitter).listeners('disconnected') as (() => void)[];
  const close: Browser['close'] = async (options) => {
    if (!calledByPlaywright(close)) return closeWhole(options);
    if (!(await inTime(Promise.all(browser.contexts().map((context) => context.close(options)))))) kill();
    browser.removeAllListeners();
    for (const listener of ownListeners) browser.once('disconnected', listener);
    for (const key of Reflect.ownKeys(browser)) if (!members.has(key)) Reflect.deleteProperty(browser, key);
    browser.close = close;
  };
  browser.close = close;
  const members = new Set(Reflect.ownKeys(browser));
}

/** Playwright starts a browser as the leader of a process group. */
function killGroup(child?: ChildProcess): void {
  if (child?.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
}

function inTime(work: Promise<unknown>): Promise<boolean> {
  return Promise.race([work.then(() => true), sleep(ANSWER_MS, false, { ref: false })]).catch(() => false);
}

/** Takes back all by which Playwright would end the browser. It still ends with this process, when its pipe closes. */
async function outlivingWorker(launch: () => Promise<Browser>, closedWithWorker: Set<unknown>): Promise<Browser> {
  const before = new Set([...closedWithWorker, ...process.listeners('exit')]);
  const browser = await launch();
  for (const close of closedWithWorker) if (!before.has(close)) closedWithWorker.delete(close);
  for (const kill of process.listeners('exit')) if (!before.has(kill)) process.off('exit', kill);
  return browser;
}

function closeSetOf(load: NodeJS.Require): Set<unknown> | undefined {
  for (const file of ['coreBundle', 'utils']) {
    try {
      const exported = load(`playwright-core/lib/${file}`);
      const set: unknown = (exported.utils ?? exported).gracefullyCloseSet;
      if (set instanceof Set) return set;
    } catch {
      // It has moved from the second file to the first.
    }
  }
  return undefined;
}
