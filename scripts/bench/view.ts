/** How soon the Transactions page is drawn, on the stand-in console, over a week of five-minute runs. */
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { PAGE_MEASURES } from '../../docker/protocol/page-report.ts';
import { STORE_FOLDER } from '../../plugin/view/formats/kept-runs.ts';
import { overdueAt, RUN_RECORD_MODULE } from '../../plugin/view/formats/run-record.ts';
import { monthOf, TIMELINE_FOLDER, type TimelineFile, withRun } from '../../plugin/view/formats/timeline-file.ts';
import { writeFiles } from '../files.ts';
import { launchBrowser } from '../stand-in/browser.ts';
import { stored } from '../stand-in/data-server.ts';
import { tuple } from '../stand-in/database.ts';
import { agentNameOf, deliveriesOf, type MadeUpRun } from '../stand-in/made-up-runs.ts';
import { type StandIn, startStandIn } from '../stand-in/stand-in.ts';
import { median, quiet } from './meter.ts';
import { printTable } from './rig.ts';

const INTERVAL_MS = 300_000;
const RUNS_A_WEEK = 7 * 288;

const LAST_MONTH = new Date().setUTCDate(0);

const OVERVIEW = 'table.transactions[aria-busy="false"] .strip';
const TRANSACTION = '.chart canvas';
const MEASURED = `&agent=${agentNameOf('transaction 1')}`;
const SCREENS = [
  ['Overview', '', OVERVIEW],
  ['Transaction, 24 hours', MEASURED, TRANSACTION],
  ['Transaction, 7 days', `${MEASURED}&range=7d`, TRANSACTION],
  ['Transaction, 30 days', `${MEASURED}&range=30d`, TRANSACTION],
  ['Report, last month', `&report=${monthOf(LAST_MONTH)}`, '.report[aria-busy="false"] .timeline-bar'],
] as const;

export async function view(rounds: number): Promise<void> {
  await using small = await startStandIn();
  await using large = await startStandIn();
  await fill(small, 200);
  await fill(large, 2000);
  await using browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  console.log('Filled the stand-in consoles. Measuring.');
  await quiet();

  const rows: string[][] = [];
  for (const [name, query, selector] of SCREENS) {
    const cells: string[] = [];
    for (const standIn of [small, large]) {
      const times: number[] = [];
      // Not as the administrator, for whom the console skips its checks of rights.
      while (times.length < rounds) times.push(await drawnMs(page, standIn.loginUrl('manager') + query, selector));
      cells.push(`${Math.round(median(times))} ms (${Math.round(Math.max(...times))})`);
    }
    rows.push([name, ...cells]);
  }
  printTable(['Drawn within, median (slowest)', '200 transactions', '2,000 transactions'], rows);
}

/** From the start of the navigation until the frame after the one that shows `selector`. */
async function drawnMs(page: Page, url: string, selector: string): Promise<number> {
  await page.goto('about:blank');
  await page.goto(url, { waitUntil: 'commit' });
  await page.waitForFunction(
    (wanted) => Boolean(document.getElementById('playwright-transactions')?.shadowRoot?.querySelector(wanted)),
    selector,
  );
  return page.evaluate('new Promise((done) => requestAnimationFrame(() => done(performance.now())))');
}

/** One transaction in twenty is down. The first also has the numbers of a month, which outlast its records. */
async function fill({ store, sql, debugRoot }: StandIn, size: number): Promise<void> {
  const now = Date.now();
  const month = Array.from({ length: 30 * 288 }, (_, index) => runAt(now - (30 * 288 - index) * INTERVAL_MS, index));
  await store(month.flatMap((run) => deliveriesOf({ title: 'transaction 1', recordless: true }, [run])));
  const latest = Array.from({ length: size }, (_, index) =>
    deliveriesOf({ title: `transaction ${index + 1}` }, [runAt(now, index % 20 === 19 ? 0 : 1)]),
  );
  await store(latest.flat());

  for (const [name, file] of timelinesUpTo(now)) {
    const files = latest.flat().map(({ agent_data }) => [`${agent_data.agent_name}.json`, JSON.stringify(file)]);
    writeFiles(join(debugRoot, STORE_FOLDER, TIMELINE_FOLDER + name), Object.fromEntries(files));
  }

  // In order of time, as a server writes them, so that one transaction's rows lie far apart on the disk.
  const [failed, passed] = [0, 1].map((kind) =>
    tuple(JSON.stringify(deliveriesOf({ title: '' }, [runAt(now, kind)])[0]?.record)),
  );
  const at = `${now} - (${RUNS_A_WEEK + 2} - seq) * ${INTERVAL_MS}`;
  await sql(`CREATE TEMPORARY TABLE recorded
      SELECT id_agente_modulo AS id FROM tagente_modulo WHERE nombre = '${stored(RUN_RECORD_MODULE)}';
    INSERT tagente_datos_string
      SELECT STRAIGHT_JOIN id, REPLACE(IF((seq + id) % 100, ${passed}, ${failed}), ${now}, ${at}), (${at}) DIV 1000
      FROM seq_0_to_${RUNS_A_WEEK + 1} JOIN recorded ORDER BY seq;`);
}

/** The runner's files of 100 days, by month. */
function timelinesUpTo(now: number): Map<string, TimelineFile> {
  const files = new Map<string, TimelineFile>();
  for (let index = 100 * 288; index > 0; index--) {
    const { at, verdict = 'passed', error } = runAt(now - index * INTERVAL_MS, index);
    const run = { at, verdict, error, ms: 2100 + 3 * (index % 97), since: at };
    files.set(monthOf(at), withRun(files.get(monthOf(at)), { ...run, until: overdueAt(run, INTERVAL_MS / 1000) }));
  }
  return files;
}

/** One run in a hundred fails. */
function runAt(at: number, index: number): MadeUpRun {
  const phases = ['open home', 'login', 'pay'].map((name, step) => ({
    name,
    start: step * 900,
    ms: 700 + (index % 97),
  }));
  const page = Object.fromEntries(PAGE_MEASURES.map((measure) => [measure, 123.4]));
  return index % 100 ? { at, phases, page } : { at, phases, page, verdict: 'failed', error: 'It broke.\n'.repeat(150) };
}
