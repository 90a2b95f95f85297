import { type Frame, GLOBAL_SETUP } from '../protocol/frames.ts';
import type { JobClock } from './job-clock.ts';
import type { Launch } from './launch.ts';
import { PlaywrightProcess } from './playwright-process.ts';

/**
 * Playwright lists the tests only after `globalSetup`. When that fails, or has taken a third of the time that was left,
 * a second Playwright lists them, so that each of their agents can be told.
 */
export class BlockedTests {
  readonly #list: () => Promise<void>;
  readonly #clock: JobClock;
  #timer?: NodeJS.Timeout;
  #playwright?: PlaywrightProcess;
  #listing?: Promise<void>;
  #wanted = true;

  constructor(launch: Launch, args: string[], clock: JobClock, send: (frame: Frame) => void) {
    this.#clock = clock;
    this.#list = async () => {
      this.#playwright = new PlaywrightProcess(launch);
      await this.#playwright.run([...args, '--list'], (frame) => {
        if (frame.type !== 'plan' || !this.#wanted) return;
        send(frame);
        this.stop();
      });
    };
  }

  see(frame: Frame): void {
    if (!('id' in frame) || frame.id !== GLOBAL_SETUP) return;
    const start = (): void => {
      this.#listing ??= this.#list().catch(() => {});
    };
    if (frame.type === 'begin') this.#timer = setTimeout(start, this.#clock.leftMs() / 3);
    else if (frame.type === 'result' && frame.result.status === 'passed') this.stop();
    else start();
  }

  async listed(): Promise<void> {
    await this.#listing;
  }

  stop(): void {
    this.#wanted = false;
    clearTimeout(this.#timer);
    this.#playwright?.kill();
  }
}
