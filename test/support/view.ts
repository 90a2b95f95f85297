import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from '@playwright/test';
import { PNG } from 'pngjs';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';
import { PACKAGE_NAME } from '../../plugin/view/formats/addresses.ts';
import { KEPT_FILES, KEPT_RECORD_FILE, keptRunFolder, STORE_FOLDER } from '../../plugin/view/formats/kept-runs.ts';
import type { RunRecord } from '../../plugin/view/formats/run-record.ts';
import { VIEW_TOOLS } from '../../scripts/environment/system-tools.ts';
import { writeFiles } from '../../scripts/files.ts';
import { launchBrowser } from '../../scripts/stand-in/browser.ts';
import { agentNameOf, deliveriesOf, type MadeUp, type MadeUpRun } from '../../scripts/stand-in/made-up-runs.ts';
import { type StandIn, startStandIn } from '../../scripts/stand-in/stand-in.ts';
import { lacks } from './tools.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A PNG that a test can know again by its width. */
export const png = (width: number) => PNG.sync.write(new PNG({ width, height: 4 }));
export const picture = (width: number) => `data:image/png;base64, ${png(width).toString('base64')}`;

export const agentQuery = (title: string) => `&agent=${agentNameOf(title)}`;

export function passed(at: number, payMs = 300): MadeUpRun {
  const phases = [
    { name: 'open', start: 0, ms: 100 },
    { name: 'login', start: 100, ms: 200 },
    { name: 'pay', start: 300, ms: payMs },
  ];
  return { at, phases };
}

export function failed(
  at: number,
  error = 'No such button.\nCall log: waiting',
  more: Partial<MadeUpRun> = {},
): MadeUpRun {
  const phases: MadeUpRun['phases'] = [
    { name: 'open', start: 0, ms: 110 },
    { name: 'login', start: 110, ms: 9000, status: 'failed' },
    { name: 'pay', status: 'unreached' },
  ];
  return { at, verdict: 'failed', cause: 'locator', error, phases, ...more };
}

export function fault(at: number): MadeUpRun {
  return { at, verdict: 'fault', cause: 'engine', error: 'Docker does not answer.', remedy: 'Start it.' };
}

let php: string[] | undefined;

/** Has the consoles of this test file run on another PHP than the machine's. */
export function usePhp(command: string[]): void {
  php = command;
}

/** One stand-in console and one browser for a test file. A test fails if PHP logs anything, or the page throws. */
export function useConsole(fill: () => Promise<void>) {
  let standIn: StandIn;
  let browser: Browser;
  const unavailable = [...VIEW_TOOLS, 'chromium-headless-shell' as const].some(lacks);
  beforeAll(async () => {
    if (unavailable) return;
    [standIn, browser] = await Promise.all([startStandIn(php), launchBrowser()]);
    await standIn.sql(
      `INSERT trecon_task (id_rt, name, id_group) VALUES (1, 'Shop', 13), (2, 'Other', 8), (3, 'Real', 13)`,
    );
    await fill();
  });
  beforeEach(({ skip }) => skip(unavailable));
  afterAll(() => Promise.all([browser?.close(), standIn?.[Symbol.asyncDispose]()]));
  afterEach(() => expect(standIn?.phpLog() ?? '').toBe(''));

  return {
    get standIn() {
      return standIn;
    },

    async send(transaction: MadeUp, runs: MadeUpRun[]): Promise<RunRecord[]> {
      const deliveries = deliveriesOf(transaction, runs);
      await standIn.store(deliveries);
      return deliveries.map(({ record }) => record);
    },

    /** Leaves a run's evidence where the runner does, and returns that folder. */
    keep(title: string, record: RunRecord, screenshotWidth: number): string {
      const name = keptRunFolder({ agent: agentNameOf(title), ...record });
      const folder = join(standIn.debugRoot, STORE_FOLDER, record.task, name);
      writeFiles(folder, {
        ...Object.fromEntries(Object.entries(KEPT_FILES).map(([kind, file]) => [file, `the ${kind}`])),
        [KEPT_FILES.screenshot]: png(screenshotWidth),
        [KEPT_FILES['last-good']]: png(screenshotWidth + 1),
        [KEPT_FILES.details]: '{"v":1}',
        [KEPT_RECORD_FILE]: JSON.stringify(record),
      });
      return folder;
    },

    /** The page, as a user. Its clock can be moved on, to bring a refresh about. */
    async open(user: string, query = '', options: BrowserContextOptions = {}): Promise<Page> {
      const context = await browser.newContext({
        viewport: { width: 1300, height: 900 },
        timezoneId: 'UTC',
        ...options,
      });
      const errors: Error[] = [];
      context.on('weberror', (error) => errors.push(error.error()));
      onTestFinished(async () => {
        await context.close();
        expect(errors).toEqual([]);
      });
      await context.clock.install();
      const page = await context.newPage();
      await page.goto(standIn.loginUrl(user) + query);
      return page;
    },

    /** Asks the PHP layer directly, as a user or with no login. */
    async session(user?: string) {
      const login = await fetch(user ? standIn.loginUrl(user) : standIn.url);
      const cookie = login.headers.get('set-cookie')?.split(';')[0] ?? '';
      const token = /token&quot;:&quot;(\w+)/.exec(await login.text())?.[1] ?? '';
      const api = `${standIn.url}ajax.php?page=attachment/discovery/${PACKAGE_NAME}/view/api&action=`;
      const get = (query: string, headers = {}) => fetch(api + query, { headers: { cookie, ...headers } });
      const post = (query: string, sent = token) =>
        fetch(api + query, { method: 'POST', headers: { cookie }, body: new URLSearchParams({ token: sent }) });
      return { token, get, post };
    },
  };
}
